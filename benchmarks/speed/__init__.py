"""What `python -m benchmarks` and `make check-gpu` measure of serving and predicting."""
