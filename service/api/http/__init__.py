"""Between the socket and a route: connections, the key, limits, validation and errors."""
