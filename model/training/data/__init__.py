"""From labelled records to a vocabulary and to batches."""
