"""The command, the HTTP API and bulk runs."""
