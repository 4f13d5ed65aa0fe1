"""From tokens to the arrays that the network reads."""
