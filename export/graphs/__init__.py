"""The network as ONNX graphs: a second statement of it, folded for speed and checked by parity."""
