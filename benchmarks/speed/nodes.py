"""`python -m benchmarks.speed.nodes`: how many nodes a bundle's optimised graphs run.

Each costs a CPU about a microsecond before any arithmetic, and a GPU about one kernel launch.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import onnx
import typer

from benchmarks.table import markdown
from export.bundle import DECODER_FILE, ENCODER_FILE
from export.sessions import ort  # type: ignore[attr-defined]  # With its telemetry off.
from service.commands.flags import ModelFlag
from service.engine import BUNDLED_MODEL

# These only read or relabel a shape, or run a subgraph.
_NO_KERNEL = {"If", "Reshape", "Scan", "Shape", "Squeeze", "Unsqueeze"}


def main(model: ModelFlag = None) -> None:
    """Print a Markdown table with a row for each graph, loop and branch."""
    rows: list[list[str]] = []
    for name in (ENCODER_FILE, DECODER_FILE):
        rows += _counts(_optimised((model or BUNDLED_MODEL) / name), f"`{name}`")
    print(markdown(["Graph", "Nodes that compute or copy"], rows))


def _optimised(path: Path) -> onnx.GraphProto:
    with tempfile.TemporaryDirectory() as folder:
        options = ort.SessionOptions()
        # The higher levels fuse nodes for one kind of device.
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(folder, path.name))
        options.log_severity_level = 3
        ort.InferenceSession(path, options, ["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath, load_external_data=False).graph


def _counts(graph: onnx.GraphProto, name: str) -> Iterator[list[str]]:
    yield [name, str(sum(node.op_type not in _NO_KERNEL for node in graph.node))]
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _counts(attribute.g, f"{name}, {node.op_type} {attribute.name}")


if __name__ == "__main__":
    typer.run(main)
