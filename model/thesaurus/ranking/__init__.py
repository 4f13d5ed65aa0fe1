"""From the evidence for a concept to the probability that an indexer would assign it."""
