"""XML records of several schemas, bare or inside OAI-PMH, SRU or METS."""
