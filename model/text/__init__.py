"""The one text pipeline: cleaning, tokens, vocabulary and features."""
