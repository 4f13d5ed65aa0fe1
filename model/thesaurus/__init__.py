"""Subjects from a library's thesaurus: its concepts, their evidence, ranking and learning."""
