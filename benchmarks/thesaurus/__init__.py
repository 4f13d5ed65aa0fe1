"""Subjects from a thesaurus: the shipped rankers, their accuracy beside Annif, and their cost."""
