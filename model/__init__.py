"""What HyANS is and how it learns."""
