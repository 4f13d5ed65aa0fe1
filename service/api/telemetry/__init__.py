"""What operators see of the server: metrics and logs."""
