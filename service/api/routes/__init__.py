"""The routes, by audience: callers, operators and people with a browser."""
