"""The encoder-decoder of the paper and its Euclidean twin."""
