"""The settings of a training run, and the presets that name common ones."""

import tomllib
from pathlib import Path
from typing import Any, get_args

from pydantic import Field, NonNegativeFloat, ValidationError

from model.architecture import MAX_BEAM_WIDTH, Architecture, Variant
from model.decoding.settings import Decoding
from model.errors import HyansError


class Config(Architecture):
    """The defaults are a HyANS_h with all our additions. docs/training.md explains each key."""

    seed: int = Field(1, ge=0, lt=2**32)

    input_words: int = Field(45_000, ge=1)
    output_words: int = Field(5_000, ge=1)
    subjects: int = Field(50_000, ge=0)  # The size of the phrase bank.
    min_count: int = Field(2, ge=1)
    shared_vocabulary: bool = False
    word_vectors: str | None = None

    file_weights: dict[str, NonNegativeFloat] = Field(default_factory=dict)
    title_only_share: float = Field(0.12, ge=0, le=1)
    untitled_share: float = Field(0.08, ge=0, le=1)
    word_masking: float = Field(0.08, ge=0, lt=1)
    hint_masking: float = Field(0.15, ge=0, lt=1)
    dropout: float = Field(0.1, ge=0, lt=1)

    epochs: int = Field(6, ge=1)
    batch_size: int = Field(32, ge=1)
    learning_rate: float = Field(5e-3, gt=0)
    word_rate_factor: float = Field(1, gt=0)
    subject_rate_factor: float = Field(1, gt=0)
    warmup_share: float = Field(0.03, ge=0, lt=1)
    linear_decay: bool = True
    weight_decay: float = Field(0.03, ge=0)
    patience: int = Field(3, ge=1)
    checkpoint_seconds: float = Field(180, ge=0)

    tower_size: int = Field(128, ge=2)
    tower_epochs: int = Field(8, ge=1)
    tower_file_weights: dict[str, NonNegativeFloat] = Field(default_factory=dict)
    unbanked_files: tuple[str, ...] = ()

    beam_width: int | None = Field(5, ge=1, le=MAX_BEAM_WIDTH)
    depth: int | None = Field(24, ge=1)
    give_up_ratio: float = Field(1.0, ge=0)
    known_absent_only: bool = True
    least_cosine: float = Field(-1, ge=-1, le=1)
    learned_ranking: bool = True

    @property
    def architecture(self) -> Architecture:
        return Architecture(**self.model_dump(include=set(Architecture.model_fields)))

    @property
    def decoding(self) -> Decoding:
        """Before calibration. Where the config is silent, the beams are those of section 5.4."""
        width, depth = (40, 40) if self.one2seq else (120, 6)
        return Decoding(
            beam_width=self.beam_width or width,
            depth=self.depth or depth,
            give_up_ratio=self.give_up_ratio,
            known_absent_only=self.known_absent_only,
            least_cosine=self.least_cosine,
        )


_PAPER_BEAMS = {"beam_width": None, "depth": None, "give_up_ratio": 0.001}
_PAPER: dict[str, Any] = _PAPER_BEAMS | {
    "embedding_size": 100,
    "hidden_size": 150,
    "attention_size": 150,
    "input_words": 50_000,
    "min_count": 1,
    "shared_vocabulary": True,
    "batch_size": 32,
    "learning_rate": 8e-4,
    "epochs": 100,  # Early stopping ends the run.
    "linear_decay": False,
    **dict.fromkeys(["warmup_share", "title_only_share", "word_masking", "hint_masking"], 0),
    "untitled_share": 0,
    "dropout": 0,
    "segment_tokens": 0,
    **dict.fromkeys(["token_features", "span_head", "subject_head", "towers"], False),
    **dict.fromkeys(["split_decoding", "known_absent_only", "learned_ranking"], False),
}
_VARIANTS = {variant.lower().replace("_", "-"): variant for variant in get_args(Variant)}

PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "bundled": {
        "word_vectors": "sentence-transformers/all-MiniLM-L6-v2",
        "file_weights": {
            "acm": 0.55,
            "openreview": 0.1,
            "covid": 0.4,
            "theses": 1.1,
            **dict.fromkeys(["biomed", "kpbiomed", "sciences", "social"], 1.3),
            **dict.fromkeys(["kp20k", "krapivin"], 1.6),
        },
        # Most of the authors' records are on computing, which would leak into every field.
        "tower_file_weights": {
            "acm": 0.35,
            "openreview": 0.12,
            "covid": 0.3,
            "finna-titles": 0.5,
            **dict.fromkeys(["biomed", "kp20k", "kpbiomed", "krapivin"], 1.5),
            **dict.fromkeys(["sciences", "social", "theses"], 1.5),
        },
        # Its headings are much about Finland, and some are a homonym of the subject meant.
        "unbanked_files": ("finna-titles",),
        "least_cosine": 0.52,
        "give_up_ratio": 20.0,
        "input_words": 55_000,
        "output_words": 4_000,
        "segment_tokens": 16,
        "title_only_share": 0.1,
        "word_masking": 0.1,
        "dropout": 0.15,
        # At the full rate, the few records that hold a rare word overwrite its pretrained vector.
        "word_rate_factor": 0.25,
        "batch_size": 64,
        "epochs": 4,
    },
    "fine-tune": {
        "epochs": 8,
        "batch_size": 8,
        "learning_rate": 1e-4,
        "subject_rate_factor": 20,
        "patience": 2,
    },
    "paper": _PAPER,
    **{name: _PAPER_BEAMS | {"variant": variant} for name, variant in _VARIANTS.items()},
    **{f"paper-{name}": _PAPER | {"variant": variant} for name, variant in _VARIANTS.items()},
}


def load_config(name: str, *, fine_tuning: bool = False) -> Config:
    """A preset by its name, or a TOML file, which may start from one with `preset = "..."`."""
    if (preset := _preset(name)) is not None:
        return Config(**preset)
    if not Path(name).is_file():
        raise HyansError(f"--config {name} is neither a file nor one of {', '.join(PRESETS)}")
    base = "fine-tune" if fine_tuning else "default"
    try:
        keys = tomllib.loads(Path(name).read_text("utf-8-sig"))
        if (preset := _preset(str(keys.pop("preset", base)))) is None:
            raise HyansError(f"{name}: preset must be one of {', '.join(PRESETS)}")
        return Config(**preset | keys)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise HyansError(f"{name} is not TOML in UTF-8: {error}") from error
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise HyansError(f"{name}: {'; '.join(faults)}") from error


def _preset(name: str) -> dict[str, Any] | None:
    return PRESETS.get(name.lower().replace("_", "-"))
