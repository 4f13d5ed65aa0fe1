"""From a trained model to a verified bundle."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from export import bundle
from export.graphs.decoder import decoder_graph, rows_graph
from export.graphs.encoder import encoder_graph
from export.onnx_backend import open_backend
from export.parity import check_parity
from model.errors import HyansError
from model.network.torch_backend import TorchBackend
from model.trained import TrainedModel, Weights
from model.training.start import restored_network
from model.vocabulary.vocabulary import TOWER_FILES

_SCRATCH = ".export-"
_OWN_FILES = (*bundle.FILES, *TOWER_FILES, bundle.MANIFEST_FILE)  # The manifest is moved last.
_LARGE = 100_000  # Arrays with this many numbers are stored in half precision.


def export_bundle(
    model: TrainedModel, folder: Path, device: str, threads: int, *, halve: bool = True
) -> float:
    """Returns the greatest difference from torch. The folder changes only if all went well."""
    folder = folder.resolve()
    _refuse_foreign_files(folder)
    model = replace(model, weights=_halved(model.weights)) if halve else model
    weights, stored = bundle.pack_weights(model.weights)
    files = {
        bundle.WEIGHTS_FILE: weights,
        bundle.ENCODER_FILE: encoder_graph(model.architecture, stored),
        bundle.DECODER_FILE: decoder_graph(model.architecture, stored),
        bundle.ROWS_FILE: rows_graph(),
    }
    folder.parent.mkdir(parents=True, exist_ok=True)
    home = folder if folder.exists() else folder.parent  # The folder may be a mount point.
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=home) as scratch:
        draft = Path(scratch, "new")
        bundle.write_bundle(draft, model, files)
        reference = TorchBackend(restored_network(model, plain=True))
        difference = check_parity(reference, open_backend(draft, device, threads), model)
        folder.mkdir(exist_ok=True)
        for name in _OWN_FILES:
            if (draft / name).exists():
                (draft / name).replace(folder / name)
            else:  # The bundle that this one replaces may have had towers.
                (folder / name).unlink(missing_ok=True)
    return difference


def _refuse_foreign_files(folder: Path) -> None:
    names = {path.name for path in folder.iterdir()} if folder.exists() else set()
    if foreign := sorted(name for name in names - {*_OWN_FILES} if not name.startswith(_SCRATCH)):
        raise HyansError(f"--out {folder} holds {foreign[0]}, which is no part of a bundle")


def _halved(weights: Weights) -> Weights:
    return {
        name: array.astype(np.float16)
        if array.dtype.kind == "f" and array.size >= _LARGE
        else array
        for name, array in weights.items()
    }
