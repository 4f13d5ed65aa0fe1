"""From admitted records to their results: costs, limits, batches and the model's thread."""
