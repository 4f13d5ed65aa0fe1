"""What the readers of all formats share, from a file's bytes to the choice of its fields."""
