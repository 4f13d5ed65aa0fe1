"""Configuration, batches, the training loop and checkpoints."""
