"""The folder that `hyans learn` writes."""
