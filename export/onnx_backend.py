"""A bundle's graphs on ONNX Runtime, behind decoding's backend protocol."""

import ctypes
import logging
import os
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from export.bundle import DECODER_FILE, ENCODER_FILE, ROWS_FILE
from model.arrays import Floats, Ints
from model.decoding.backend import Encoding, Step
from model.errors import HyansError
from model.inputs.source import SourceBatch

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is on by default, and read at the first import.

import onnxruntime as ort

logger = logging.getLogger("hyans")

_CUDA = "CUDAExecutionProvider"
_MEMORY = ("keys", "values", "sharpness", "mask")
_ON_DEVICE = {*_MEMORY, "state", "next_state", "attention", "picked"}


class _Memory(NamedTuple):
    encoded: dict[str, ort.OrtValue]
    symbols: Ints
    firsts: Ints


class OnnxBackend:
    """Memory and state are bound on the device, in one code path that the CPU runs too."""

    def __init__(self, folder: Path, device: str, threads: int) -> None:
        self.device = device
        self._encoder = _Graph(folder / ENCODER_FILE, device, threads)
        self._decoder = _Graph(folder / DECODER_FILE, device, threads)
        self._rows = _Graph(folder / ROWS_FILE, device, threads=1)

    def encode(self, sources: SourceBatch) -> Encoding:
        outputs = self._encoder.run(sources._asdict())
        memory = _Memory({name: outputs[name] for name in _MEMORY}, sources.symbols, sources.firsts)
        heads = map(outputs.get, ("span_logits", "subject_logits", "subject_ids"))
        return Encoding(memory, outputs["state"], *heads)

    def step(
        self, memory: _Memory, state: Any, parents: Ints, previous: Ints, top: int, copy_only: bool
    ) -> Step:
        inputs = memory.encoded | {"symbols": memory.symbols, "firsts": memory.firsts}
        inputs |= {"state": state, "parents": parents, "previous": previous}
        inputs |= {"top": np.array([top]), "copy_only": np.array(copy_only)}
        return Step(*self._decoder.run(inputs).values())

    def narrow(self, memory: _Memory, rows: Ints) -> _Memory:
        encoded = {
            name: self._rows.run({"all": part, "rows": rows})["picked"]
            for name, part in memory.encoded.items()
        }
        return _Memory(encoded, memory.symbols[rows], memory.firsts[rows])

    def fetch(self, attention: ort.OrtValue) -> Floats:
        return np.array(attention.numpy())


def open_backend(folder: Path, device: str, threads: int) -> OnnxBackend:
    """`cuda` fails rather than fall back; `auto` says what it chose."""
    if device == "cpu":
        return OnnxBackend(folder, "cpu", threads)
    try:
        _load_cuda()
        backend, reason = OnnxBackend(folder, "cuda", threads), "a GPU is usable"
    except HyansError as error:
        if device == "cuda":
            raise HyansError(f"--device cuda cannot be used: {error}") from error
        backend, reason = OnnxBackend(folder, "cpu", threads), str(error)
    logger.info("Running on %s: %s", backend.device, reason)
    return backend


def _load_cuda() -> None:
    """The GPU wheel claims CUDA on any machine, so ask the driver."""
    if _CUDA not in ort.get_available_providers():
        raise HyansError("this ONNX Runtime has no CUDA provider")
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError as error:
        raise HyansError("no NVIDIA driver was found") from error
    with redirect_stdout(sys.stderr):  # It prints, and stdout may be carrying results.
        ort.preload_dlls()


class _Graph:
    def __init__(self, path: Path, device: str, threads: int) -> None:
        self._session = _session(path, device, threads)
        self._inputs = [port.name for port in self._session.get_inputs()]
        self._homes = {
            port.name: device if port.name in _ON_DEVICE else "cpu"
            for port in self._session.get_outputs()
        }

    def run(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Outputs that the host reads come as arrays, and the others as values on the device."""
        binding = self._session.io_binding()
        for name in self._inputs:
            if isinstance(value := inputs[name], np.ndarray):
                binding.bind_cpu_input(name, value)
            else:
                binding.bind_ortvalue_input(name, value)
        for name, home in self._homes.items():
            binding.bind_output(name, home)
        self._session.run_with_iobinding(binding)
        return {
            name: value if name in _ON_DEVICE else value.numpy()
            for name, value in zip(self._homes, binding.get_outputs(), strict=True)
        }


def _session(path: Path, device: str, threads: int) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # It would keep a plan for every shape that it meets.
    options.enable_cpu_mem_arena = False  # malloc is quicker for many small tensors.
    provider = _CUDA if device == "cuda" else "CPUExecutionProvider"
    # TF32 would round products coarsely enough to change phrases.
    settings = {"use_tf32": "0"} if device == "cuda" else {}
    try:
        session = ort.InferenceSession(path, options, [(provider, settings)], enable_fallback=False)
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise HyansError(f"ONNX Runtime cannot load {path} on {device}: {error}") from error
    if provider not in session.get_providers():  # It starts on the CPU, silently.
        raise HyansError(
            'the CUDA provider did not start; `pip install ".[cuda]"` has its libraries'
        )
    return session
