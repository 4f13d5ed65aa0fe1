"""From scored candidates to the phrases that a caller gets: ranking, choice and spelling."""
