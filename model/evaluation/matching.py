"""Which of a record's predictions are right, for present and absent phrases apart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from model.evaluation.normaliser import is_valid_prediction, normalise
from model.record import Record

Kind = Literal["present", "absent"]
KINDS: tuple[Kind, ...] = ("present", "absent")


class Prediction(NamedTuple):
    text: str
    score: float | None = None


class Verdict(NamedTuple):
    correct: bool
    score: float | None


@dataclass(frozen=True, slots=True)
class Judgement:
    """The fate of one record's predictions of one kind, best first."""

    gold: int
    ranking: list[Verdict]
    cut: list[Verdict]


class Gold:
    """A labelled record as the protocols see it."""

    def __init__(self, record: Record, *, stemmed: bool = False) -> None:
        # The line break keeps a phrase from running on from one field into the next.
        self._source = "\n".join(f" {normalise(field)} " for field in record.fields().values())
        self.phrases = {
            key: phrase
            for phrase in record.keyphrases
            if (key := normalise(phrase, stemmed=stemmed))
        }

    def kind(self, normalised: str) -> Kind:
        return "present" if f" {normalised} " in self._source else "absent"

    def judge(
        self, ranking: Sequence[Prediction], cut: Sequence[Prediction]
    ) -> dict[Kind, Judgement]:
        kinds = [self.kind(key) for key in self.phrases]
        ranked, kept = self._verdicts(ranking), self._verdicts(cut)
        return {kind: Judgement(kinds.count(kind), ranked[kind], kept[kind]) for kind in KINDS}

    def _verdicts(self, predictions: Sequence[Prediction]) -> dict[Kind, list[Verdict]]:
        verdicts: dict[Kind, list[Verdict]] = {kind: [] for kind in KINDS}
        for key, prediction in distinct(predictions).items():
            verdicts[self.kind(key)].append(Verdict(key in self.phrases, prediction.score))
        return verdicts


def distinct(predictions: Iterable[Prediction]) -> dict[str, Prediction]:
    """The valid predictions by their normal form; of duplicates, the first."""
    kept: dict[str, Prediction] = {}
    for prediction in predictions:
        if is_valid_prediction(key := normalise(prediction.text)):
            kept.setdefault(key, prediction)
    return kept
