"""What decoding asks of a network, whether torch or ONNX Runtime runs it."""

from typing import Any, NamedTuple, Protocol

from model.arrays import Flags, Floats, Ints
from model.inputs.source import SourceBatch

TOP_SUBJECTS = 48  # How many phrases the fixed head of a model without towers proposes.

# Memory and state stay on the backend's device; decoding only hands them back.
Handle = Any


class Encoding(NamedTuple):
    """What the encoder gives for a batch. The outputs of a head that it lacks are None."""

    memory: Handle
    state: Handle  # [batch, 1, hidden]
    span_logits: Floats | None  # [batch, spans]
    subject_logits: Floats | None  # [batch, TOP_SUBJECTS], best first
    subject_ids: Ints | None


class Step(NamedTuple):
    """What one step of the decoder gives for each hypothesis."""

    state: Handle  # [batch, beam, hidden]
    controls: Floats  # [batch, beam, CONTROLS]: the probabilities of the control symbols
    probabilities: Floats  # [batch, beam, top]: those of the likeliest words; 0 fills the rest
    symbols: Ints  # [batch, beam, top]
    attention: Handle  # [batch, beam, tokens]


class Backend(Protocol):
    """A network that can encode a batch and decode it step by step."""

    @property
    def device(self) -> str:
        """Where the network runs: "cpu" or "cuda"."""

    def encode(self, sources: SourceBatch) -> Encoding: ...

    def step(
        self,
        memory: Handle,
        state: Handle,
        parents: Ints,
        previous: Ints,
        top: int,
        copy_only: bool | Flags,
    ) -> Step:
        """Advances each hypothesis, [batch, beam], by its `previous` symbol.

        `parents` are rows of `state` with its first two dimensions flattened. `copy_only` says,
        for the whole beam or for each of its columns, that words may only be copied from the text.
        """

    def narrow(self, memory: Handle, rows: Ints) -> Handle:
        """Gives the memory of some of the records."""

    def fetch(self, attention: Handle) -> Floats:
        """Brings a step's attention from the device."""
