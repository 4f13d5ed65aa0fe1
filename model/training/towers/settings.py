"""The settings of the towers' training."""

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat


class TowerSettings(BaseModel):
    """`Config` sets those that users may change."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    seed: int = Field(1, ge=0, lt=2**32)
    window_tokens: int = Field(384, ge=1)  # How much of a record is read.

    size: int = Field(128, ge=1)  # Of every vector.
    hidden_size: int = Field(256, ge=1)
    word_vectors: str | None = None  # The sentence encoder that the words start from.
    # When fine-tuning, the next three bound what is added.
    words: int = Field(64_000, ge=1)
    bank_size: int = Field(50_000, ge=0)
    min_count: int = Field(2, ge=1)  # Records, for a word to get a vector or a phrase to be banked.

    # How often an epoch shows each record of a file, by the file's name. Other files have 1.
    file_weights: dict[str, NonNegativeFloat] = Field(default_factory=dict)
    # Files whose labels teach words, but put no phrase in the bank and raise none in it.
    unbanked_files: tuple[str, ...] = ()

    title_only_share: float = Field(0.15, ge=0, le=1)
    untitled_share: float = Field(0.1, ge=0, le=1)
    word_dropout: float = Field(0.1, ge=0, lt=1)
    own_dropout: float = Field(0.3, ge=0, lt=1)  # How often a phrase is known by its words alone.
    present_weight: float = Field(0.5, gt=0)  # In the loss, of a label that its record's text has.
    temperature: float = Field(0.06, gt=0)

    epochs: int = Field(8, ge=1)
    batch_size: int = Field(512, ge=2)
    learning_rate: float = Field(3e-3, gt=0)  # Of the layers.
    word_rate: float = Field(0.25, gt=0)
    own_rate: float = Field(0.15, gt=0)  # Of the phrases' own vectors.
