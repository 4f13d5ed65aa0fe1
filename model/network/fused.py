"""Builds the kernel of the hyperbolic GRU on first use and gives it to autograd."""

import ctypes
import logging
import os
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

logger = logging.getLogger("hyans")

_SOURCE = Path(__file__).with_name("kernel") / "hgru.cpp"
_FLAGS = (
    *("-std=c++17", "-O2", "-march=native", "-ffp-contract=fast", "-fopenmp", "-fPIC", "-shared"),
    # Enough to drop the slopes that are zero. -ffast-math would also reorder the sums that keep
    # small numbers exact, and could change the arithmetic of the whole process.
    *("-ffinite-math-only", "-fno-signed-zeros", "-fno-trapping-math", "-fno-math-errno"),
)
_GIVEN = ("inputs", "first_state", "weights", "biases", "gains")
_KEPT = (*_GIVEN, "states", "tape")
_ARRAYS = (
    *(*_KEPT, "grad_states", "grad_inputs", "grad_first_state"),
    *("grad_biases", "grad_gains", "grad_products", "reset_states"),
)


class _Pass(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("batch", "steps", "n", "threads")),
        *((name, ctypes.c_float) for name in ("operand_radius", "step_radius")),
        *((name, ctypes.c_void_p) for name in _ARRAYS),
    )


@cache
def kernel() -> ctypes.CDLL | None:
    """The compiled cell, or None where it cannot be built.

    It is built for this very processor, in a second or two, so no copy is kept to go stale.
    """
    compiler = os.environ.get("CXX", "c++")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "hgru.so")
        try:
            subprocess.run(
                [compiler, *_FLAGS, _SOURCE, "-o", path], check=True, capture_output=True
            )
            library = ctypes.CDLL(str(path))
        except (OSError, subprocess.CalledProcessError):
            logger.warning("%s cannot build the fused cell, so training is slower", compiler)
            return None
    library.tape_floats.restype = ctypes.c_long
    return library


def can_run(inputs: Tensor) -> bool:
    return inputs.is_cpu and inputs.dtype == torch.float32 and kernel() is not None


def run(
    inputs: Tensor,  # [batch, steps, 3, n]
    state: Tensor,  # [batch, n]
    weights: Tensor,  # [n, 3, n]
    biases: Tensor,  # [3, n]
    gains: Tensor,  # [2, n]
    radii: tuple[float, float],
) -> Tensor:
    """The states after each step, [batch, steps, n]."""
    states: Tensor = _Recurrence.apply(radii, inputs, state, weights, biases, gains)  # type: ignore[no-untyped-call]
    return states


def _function(name: str) -> Any:
    return getattr(kernel(), name)


def _call(name: str, radii: tuple[float, float], arrays: dict[str, Tensor]) -> None:
    pointers = {key: array.data_ptr() for key, array in arrays.items()}
    arguments = _Pass(*arrays["states"].shape, torch.get_num_threads(), *radii, **pointers)
    _function(name)(ctypes.byref(arguments))


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, radii: tuple[float, float], *given: Tensor) -> Tensor:
        arrays = {name: array.contiguous() for name, array in zip(_GIVEN, given, strict=True)}
        batch, steps, _, n = arrays["inputs"].shape
        arrays["states"] = given[0].new_empty(batch, steps, n)
        arrays["tape"] = given[0].new_empty(_function("tape_floats")(batch, steps, n))
        _call("forward", radii, arrays)
        context.radii = radii
        context.save_for_backward(*arrays.values())
        return arrays["states"]

    @staticmethod
    def backward(context: Any, grad_states: Tensor) -> tuple[Tensor | None, ...]:
        arrays = dict(zip(_KEPT, context.saved_tensors, strict=True))
        batch, _, n = grad_states.shape
        arrays |= {
            "grad_states": grad_states.contiguous(),
            "grad_inputs": torch.empty_like(arrays["inputs"]),
            "grad_first_state": grad_states.new_empty(batch, n),
            "grad_biases": grad_states.new_empty(batch, 3, n),
            "grad_gains": grad_states.new_empty(batch, 2, n),
            "grad_products": torch.empty_like(arrays["inputs"]),
            "reset_states": torch.empty_like(arrays["states"]),
        }
        _call("backward", context.radii, arrays)
        return (
            None,
            arrays["grad_inputs"],
            arrays["grad_first_state"],
            _grad_weights(arrays),
            arrays["grad_biases"].sum(0),
            arrays["grad_gains"].sum(0),
        )


def _grad_weights(arrays: dict[str, Tensor]) -> Tensor:
    """The weights' gradient is one large product over all steps, which torch does best."""
    n = len(arrays["weights"])
    previous = torch.cat([arrays["first_state"][:, None], arrays["states"][:, :-1]], 1)
    grad_gates, grad_candidate = torch.split(arrays["grad_products"].view(-1, 3 * n), 2 * n, 1)
    parts = (
        previous.view(-1, n).T @ grad_gates,
        arrays["reset_states"].view(-1, n).T @ grad_candidate,
    )
    return torch.cat(parts, 1).view(n, 3, n)
