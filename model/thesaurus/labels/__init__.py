"""What the labels of a thesaurus say about a record: matches, shared words, links, vectors."""
