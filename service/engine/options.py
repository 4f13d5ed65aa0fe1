"""What a caller may ask of the model, over HTTP and in bulk alike."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from model.architecture import MAX_BEAM_WIDTH as MAX_BEAM_WIDTH


class Options(BaseModel):
    """How many phrases and subjects to return, and in what form."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)

    max_present: int = Field(10, ge=0, le=100, description="Most present phrases to return.")
    max_absent: int = Field(5, ge=0, le=100, description="Most absent phrases to return.")
    min_present: int = Field(
        1,
        ge=0,
        le=100,
        description="With `min_score` null, fills the model's own choice up to this many present "
        "phrases, where the text has them. Never above `max_present`.",
    )
    min_score: float | None = Field(
        None,
        ge=0,
        le=1,
        description="Null lets the model decide how many phrases and subjects the record has. "
        "A number returns all candidates at or above it; 0 gives the whole ranking.",
    )
    thesaurus: str | None = Field(
        None,
        max_length=200,
        description="The name of a loaded thesaurus. The result then has `subjects` from it.",
    )
    max_subjects: int = Field(10, ge=0, le=100, description="Most subjects to return.")
    beam_width: int | None = Field(
        None, ge=1, le=MAX_BEAM_WIDTH, description="Null takes the model's own width."
    )
    exclude: list[Annotated[str, Field(max_length=200)]] = Field(
        default_factory=list,
        max_length=1000,
        description="Phrases never to return, in any inflection or case.",
    )
    offset_unit: Literal["codepoint", "utf16"] = Field(
        "codepoint", description="What spans count: `utf16` suits Java and JavaScript."
    )
    check_language: bool = Field(
        True, description="False runs the model on text judged not to be English."
    )
    explain: bool = Field(
        False,
        description="Adds to each phrase up to five words of the record that speak most for it, "
        "each with its share.",
    )
