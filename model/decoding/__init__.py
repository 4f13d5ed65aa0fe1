"""From a network's probabilities to scored phrases."""
