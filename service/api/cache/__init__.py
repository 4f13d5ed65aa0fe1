"""Results kept for records that come again, in the process or in Redis."""
