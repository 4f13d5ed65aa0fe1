"""JSON Lines and JSON documents, in the shapes of several services."""
