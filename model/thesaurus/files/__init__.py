"""Readers of thesauri as they are published, and of records that were indexed with them."""
