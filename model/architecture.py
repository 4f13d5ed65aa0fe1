"""Which network a model is: the paper's variant, its sizes, and which of our additions it has."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Variant = Literal["HyANS_h", "HyANS", "HyAN_h", "HyAN", "CatSeq", "CopyRNN"]

MAX_BEAM_WIDTH = 120  # That of the paper's One2One variants.


class Architecture(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    variant: Variant = "HyANS_h"
    embedding_size: int = Field(128, ge=2)
    hidden_size: int = Field(160, ge=2, multiple_of=2)  # Half for each direction of the encoder.
    attention_size: int = Field(64, ge=2)
    window_tokens: int = Field(384, ge=16)

    # Soft bounds on tangent norms, which keep the cell's points off the boundary.
    operand_radius: float = Field(0.8, gt=0)
    step_radius: float = Field(1.2, gt=0)

    # Our additions to the paper.
    segment_tokens: int = Field(48, ge=0)
    token_features: bool = True
    span_head: bool = True
    subject_head: bool = True  # Whether the model has a phrase bank.
    towers: bool = True  # False scores the bank with a fixed head, as format 1 did.
    split_decoding: bool = True

    @property
    def hyperbolic(self) -> bool:
        return self.variant.startswith("Hy")

    @property
    def hierarchy_aware(self) -> bool:
        return self.variant.endswith("_h")

    @property
    def has_towers(self) -> bool:
        return self.subject_head and self.towers

    @property
    def has_fixed_head(self) -> bool:
        return self.subject_head and not self.towers

    @property
    def one2seq(self) -> bool:
        return self.variant in ("HyANS_h", "HyANS", "CatSeq")
