"""Where candidates come from. Each module holds one `CandidateSource`."""
