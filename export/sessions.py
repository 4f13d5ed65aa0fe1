"""Loads and runs one graph on ONNX Runtime, on the CPU or on a GPU."""

import ctypes
import os
import sys
from collections.abc import Collection, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model.errors import HyansError

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is on by default, and read at the first import.

import onnxruntime as ort

# For each device, ONNX Runtime's execution provider and its settings.
PROVIDERS: dict[str, tuple[str, dict[str, str]]] = {
    "cpu": ("CPUExecutionProvider", {}),
    # TF32 would round products coarsely enough to change phrases.
    "cuda": ("CUDAExecutionProvider", {"use_tf32": "0"}),
}

Tensor = Any  # A NumPy array, or an OrtValue on the device.


class Session:
    """A loaded graph that takes and gives NumPy arrays, which is quickest on the CPU."""

    def __init__(self, path: Path, device: str, threads: int) -> None:
        self._session = _load(path, device, threads)
        self.inputs = {port.name: port for port in self._session.get_inputs()}
        self._outputs = [port.name for port in self._session.get_outputs()]

    def run(self, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Runs the graph on those of the `inputs` that it takes."""
        feed = {name: inputs[name] for name in self.inputs}
        return dict(zip(self._outputs, self._session.run(self._outputs, feed), strict=True))

    def to_device(self, array: NDArray[Any]) -> Tensor:
        """Places an array that many runs will read where they need not copy it."""
        return array


class BoundSession(Session):
    """A loaded graph whose `resident` outputs stay on the device, for the next run to read."""

    def __init__(self, path: Path, device: str, threads: int, resident: Collection[str]) -> None:
        super().__init__(path, device, threads)
        self._device, self._resident = device, resident

    def run(self, inputs: Mapping[str, Tensor]) -> dict[str, Tensor]:
        binding = self._session.io_binding()
        for name in self.inputs:
            if isinstance(value := inputs[name], np.ndarray):
                binding.bind_cpu_input(name, value)
            else:
                binding.bind_ortvalue_input(name, value)
        for name in self._outputs:
            binding.bind_output(name, self._device if name in self._resident else "cpu")
        self._session.run_with_iobinding(binding)
        return {
            name: value if name in self._resident else value.numpy()
            for name, value in zip(self._outputs, binding.get_outputs(), strict=True)
        }

    def to_device(self, array: NDArray[Any]) -> Tensor:
        return ort.OrtValue.ortvalue_from_numpy(array, self._device)


def to_host(tensor: Tensor) -> NDArray[Any]:
    return tensor if isinstance(tensor, np.ndarray) else np.array(tensor.numpy())


def load_cuda() -> None:
    """Loads CUDA's libraries. The GPU wheel claims CUDA on any machine, so this asks the driver."""
    if "CUDAExecutionProvider" not in ort.get_available_providers():
        raise HyansError("this ONNX Runtime has no CUDA provider")
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError as error:
        raise HyansError("no NVIDIA driver was found") from error
    with redirect_stdout(sys.stderr):  # It prints, and stdout may be carrying results.
        ort.preload_dlls()


def _load(path: Path, device: str, threads: int) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # It would keep a plan for every shape that it meets.
    options.enable_cpu_mem_arena = False  # malloc is quicker for many small tensors.
    provider, settings = PROVIDERS[device]
    try:
        session = ort.InferenceSession(path, options, [(provider, settings)], enable_fallback=False)
    except Exception as error:  # ONNX Runtime's errors share no base class.
        raise HyansError(f"ONNX Runtime cannot load {path} on {device}: {error}") from error
    if provider not in session.get_providers():  # It starts on the CPU, silently.
        raise HyansError(
            'the CUDA provider did not start; `pip install ".[cuda]"` has its libraries'
        )
    return session
