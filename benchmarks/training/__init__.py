"""Experiments that train a model, or that measure training."""
