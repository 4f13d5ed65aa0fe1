"""Records in, results out, on ONNX Runtime."""
