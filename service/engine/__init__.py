"""Records in, results out, on ONNX Runtime."""

from pathlib import Path

BUNDLED_MODEL = Path(__file__).with_name("bundled")
