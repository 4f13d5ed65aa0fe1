"""Builds hgru.cpp on first use and gives it to autograd."""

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
from torch.nn.functional import pad

logger = logging.getLogger("hyans")

LANES, _TILE = 8, 16  # The kernel's batch and size are multiples of these.
_ARRAYS = (
    *("inputs", "states", "gate_weight", "candidate_weight", "biases", "gains"),
    *("gate_weight_t", "candidate_weight_t", "of_inputs", "of_states", "of_recurrent"),
    *("reset_states", "of_biases", "of_gains"),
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

    It is built for this very processor, in a few seconds, so no copy is kept to go stale.
    """
    compiler = [os.environ.get("CXX", "c++"), "-fopenmp", "-fPIC"]
    # Linking with -ffast-math would change the arithmetic of the whole process.
    optimised = ["-std=c++17", "-O3", "-march=native", "-ffast-math", "-c"]
    with tempfile.TemporaryDirectory() as folder:
        commands = (
            [*compiler, *optimised, str(Path(__file__).with_name("hgru.cpp"))],
            [*compiler, "-shared", "hgru.o", "-o", "hgru.so", "-lm"],
        )
        try:
            for command in commands:
                subprocess.run(command, cwd=folder, check=True, capture_output=True)
            return ctypes.CDLL(str(Path(folder, "hgru.so")))
        except (OSError, subprocess.CalledProcessError):
            logger.warning("%s cannot build the fused cell, so training is slower", compiler[0])
            return None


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
    """The states after each step, [batch, steps, n]. Padded dimensions stay at zero."""
    batch, n = state.shape
    rows, columns = -batch % LANES, -n % _TILE
    if rows or columns:
        inputs = pad(inputs, (0, columns, 0, 0, 0, 0, 0, rows))
        state = pad(state, (0, columns, 0, rows))
        weights = pad(weights, (0, columns, 0, 0, 0, columns))
        biases, gains = pad(biases, (0, columns)), pad(gains, (0, columns))
    states: Tensor = _Recurrence.apply(inputs, state, weights, biases, gains, radii)  # type: ignore[no-untyped-call]
    return states[:batch, :, :n] if rows or columns else states


def _call(name: str, radii: tuple[float, float], arrays: dict[str, Tensor]) -> None:
    batch, steps, _, n = arrays["inputs"].shape
    pointers = {key: array.data_ptr() for key, array in arrays.items()}
    arguments = _Pass(batch, steps, n, torch.get_num_threads(), *radii, **pointers)
    getattr(kernel(), name)(ctypes.byref(arguments))


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        inputs: Tensor,
        state: Tensor,
        weights: Tensor,
        biases: Tensor,
        gains: Tensor,
        radii: tuple[float, float],
    ) -> Tensor:
        states = state.new_empty(len(state), inputs.shape[1] + 1, state.shape[1])
        states[:, 0] = state
        given = (inputs, states, weights[:, :2].flatten(1), weights[:, 2], biases, gains)
        arrays = {name: array.contiguous() for name, array in zip(_ARRAYS, given, strict=False)}
        _call("forward", radii, arrays)
        context.radii = radii
        context.save_for_backward(*arrays.values())
        return states[:, 1:]

    @staticmethod
    def backward(context: Any, of_outputs: Tensor) -> tuple[Tensor | None, ...]:
        arrays = dict(zip(_ARRAYS, context.saved_tensors, strict=False))
        batch, _, n = of_outputs.shape
        arrays |= {
            "gate_weight_t": arrays["gate_weight"].T.contiguous(),
            "candidate_weight_t": arrays["candidate_weight"].T.contiguous(),
            "of_inputs": torch.empty_like(arrays["inputs"]),
            "of_states": pad(of_outputs, (0, 0, 1, 0)).contiguous(),
            "of_recurrent": torch.empty_like(arrays["inputs"]),
            "reset_states": of_outputs.new_empty(of_outputs.shape),
            "of_biases": of_outputs.new_zeros(batch, 3, n),
            "of_gains": of_outputs.new_zeros(batch, 2, n),
        }
        _call("backward", context.radii, arrays)
        of_recurrent = arrays["of_recurrent"].view(-1, 3 * n)
        of_gate_weight = arrays["states"][:, :-1].reshape(-1, n).T @ of_recurrent[:, : 2 * n]
        of_candidate_weight = arrays["reset_states"].view(-1, n).T @ of_recurrent[:, 2 * n :]
        return (
            arrays["of_inputs"],
            arrays["of_states"][:, 0],
            torch.cat([of_gate_weight, of_candidate_weight], 1).view(n, 3, n),
            arrays["of_biases"].sum(0),
            arrays["of_gains"].sum(0),
            None,
        )
