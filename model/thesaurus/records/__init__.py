"""What a library's indexed records say about a new one."""
