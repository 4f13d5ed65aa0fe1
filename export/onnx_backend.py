"""A bundle's graphs on ONNX Runtime, behind decoding's backend protocol."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from export.bundle import DECODER_FILE, ENCODER_FILE, ROWS_FILE
from export.sessions import BoundSession, Session, Tensor, load_cuda, to_host
from model.arrays import Flags, Floats, Ints
from model.decoding.backend import Encoding, Step
from model.errors import HyansError
from model.inputs.source import SourceBatch
from model.vocabulary.vocabulary import CONTROLS, END

logger = logging.getLogger("hyans")

_ENCODED = ("keys", "values", "sharpness", "mask")
_RESIDENT = {*_ENCODED, "state", "next_state", "attention", "picked"}


class _Memory(NamedTuple):
    inputs: dict[str, Tensor]  # What every step reads, on the device.
    symbols: Ints  # [batch, tokens]
    firsts: Ints  # [batch, tokens]


class OnnxBackend:
    """Runs the graphs. With `bound`, as on a GPU, memory and state never leave the device."""

    def __init__(self, folder: Path, device: str, threads: int, *, bound: bool = False) -> None:
        def load(name: str, threads: int) -> Session:
            if bound:
                return BoundSession(folder / name, device, threads, _RESIDENT)
            return Session(folder / name, device, threads)

        self.device = device
        self._encoder = load(ENCODER_FILE, threads)
        self._decoder = load(DECODER_FILE, threads)
        self._rows = load(ROWS_FILE, threads=1)

    def encode(self, sources: SourceBatch) -> Encoding:
        outputs = self._encoder.run(sources._asdict())
        memory = self._memory(outputs, sources.symbols, sources.firsts)
        heads = map(outputs.get, ("span_logits", "subject_logits", "subject_ids"))
        return Encoding(memory, outputs["state"], *heads)

    def step(
        self,
        memory: _Memory,
        state: Tensor,
        parents: Ints,
        previous: Ints,
        top: int,
        copy_only: bool | Flags,
    ) -> Step:
        copies = np.full(parents.shape[1], copy_only)
        inputs = memory.inputs | {"state": state, "parents": parents, "previous": previous}
        if "copy_only" in self._decoder.inputs:
            return self._step_of_format_1(inputs, top, copies)
        (generating,) = (~copies).nonzero()
        inputs["generating"], inputs["generates"] = generating, np.array(len(generating) > 0)
        inputs["top_copied"] = np.array([min(top, memory.symbols.shape[1])])
        inputs["top_generated"] = np.array([top])
        outputs = self._decoder.run(inputs)
        probabilities, symbols = outputs["copied_probabilities"], outputs["copied_symbols"]
        if len(generating):
            probabilities = _spliced(probabilities, outputs["generated_probabilities"], generating)
            symbols = _spliced(symbols, outputs["generated_symbols"], generating)
        controls, words = probabilities[..., :CONTROLS], probabilities[..., CONTROLS:]
        return Step(outputs["next_state"], controls, words, symbols, outputs["attention"])

    def narrow(self, memory: _Memory, rows: Ints) -> _Memory:
        encoded = {
            name: self._rows.run({"all": memory.inputs[name], "rows": rows})["picked"]
            for name in _ENCODED
        }
        return self._memory(encoded, memory.symbols[rows], memory.firsts[rows])

    def fetch(self, attention: Tensor) -> Floats:
        return to_host(attention)

    def try_graphs(self) -> None:
        """Runs every graph on made-up inputs, since a session may start and yet fail to run.

        That happens when cuDNN, which is loaded late, is missing, or the GPU has no kernels.
        """
        size = 2  # Of every dimension that the graphs leave open.
        inputs = {
            name: np.ones(
                [length if isinstance(length, int) else size for length in port.shape],
                np.float32 if port.type == "tensor(float)" else np.int64,
            )
            for name, port in self._encoder.inputs.items()
        }
        zeros, ends = np.zeros((size, size), np.int64), np.full((size, size), END)
        try:
            outputs = self._encoder.run(inputs)
            memory = self.narrow(self._memory(outputs, zeros + CONTROLS, zeros), np.arange(size))
            for copy_only in (True, False):
                step = self.step(memory, outputs["state"], zeros, ends, size, copy_only)
                self.fetch(step.attention)
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise HyansError(f"the graphs load on {self.device} but do not run: {error}") from error

    def _memory(self, encoded: Mapping[str, Tensor], symbols: Ints, firsts: Ints) -> _Memory:
        inputs = {name: encoded[name] for name in _ENCODED}
        inputs["symbols"] = self._decoder.to_device(symbols)
        inputs["firsts"] = self._decoder.to_device(firsts)
        return _Memory(inputs, symbols, firsts)

    def _step_of_format_1(self, inputs: dict[str, Tensor], top: int, copies: Flags) -> Step:
        """Takes a step with a graph that either copies or generates, so a mixed beam runs twice."""

        def run(columns: Ints) -> Step:
            beam = {name: inputs[name].take(columns, axis=1) for name in ("parents", "previous")}
            settings = {"top": np.array([top]), "copy_only": np.array(copies[columns[0]])}
            return Step(*self._decoder.run(inputs | beam | settings).values())

        (copying,), (generating,) = copies.nonzero(), (~copies).nonzero()
        if not (len(copying) and len(generating)):
            return run(np.arange(len(copies)))
        parts = []
        for copied, generated in zip(run(copying), run(generating), strict=True):
            blank = np.zeros((len(inputs["parents"]), len(copies), 0))
            part = _spliced(blank, to_host(copied), copying)
            parts.append(_spliced(part, to_host(generated), generating))
        return Step(*parts)


def _spliced(beam: Tensor, some: Tensor, columns: Ints) -> Tensor:
    """Replaces some columns of [batch, beam, m] with [batch, columns, n], where n ≥ m."""
    if beam.shape[2] == some.shape[2]:  # As it is unless the text is shorter than the beam.
        beam[:, columns] = some
        return beam
    result = np.zeros((*beam.shape[:2], some.shape[2]), some.dtype)
    result[..., : beam.shape[2]] = beam
    result[:, columns] = some
    return result


def open_backend(folder: Path, device: str, threads: int) -> OnnxBackend:
    """Opens a bundle's graphs. `cuda` fails rather than fall back; `auto` says what it chose."""
    if device == "cpu":
        return OnnxBackend(folder, "cpu", threads)
    try:
        load_cuda()
        backend, reason = OnnxBackend(folder, "cuda", threads, bound=True), "a GPU is usable"
        backend.try_graphs()
    except HyansError as error:
        if device == "cuda":
            raise HyansError(f"--device cuda cannot be used: {error}") from error
        backend, reason = OnnxBackend(folder, "cpu", threads), str(error)
    logger.info("Running on %s: %s", backend.device, reason)
    return backend
