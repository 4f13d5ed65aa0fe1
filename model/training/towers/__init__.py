"""Training of the record and phrase towers, and the making of their phrase bank."""
