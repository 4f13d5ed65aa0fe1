"""The spaces that publishers lose or add around inline tags."""
