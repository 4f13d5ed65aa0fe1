"""How well hyans suggests subjects with no indexed records, with a few, and with all."""

from collections.abc import Iterator, Sequence

from benchmarks.thesaurus.datasets import IndexedCollection, RememberingModel
from model.evaluation.matching import Prediction
from model.evaluation.subjects import RANKED, SubjectScores, score_subjects
from model.record import Record
from model.thesaurus.index import ThesaurusIndex
from model.thesaurus.learning import Learned, learn
from model.thesaurus.ranking.ranker import SubjectRanker
from model.thesaurus.thesaurus import Ranking, Thesaurus


def learned_thesauri(
    dataset: IndexedCollection,
    sizes: Sequence[int],
    model: RememberingModel,
    rankers: dict[str, SubjectRanker],
) -> Iterator[tuple[Learned, Thesaurus]]:
    """Does as `hyans learn` does for the first records of `train`, so many each time."""
    index = ThesaurusIndex.of(dataset.concepts, model.parts)
    for size in sizes:
        records = dataset.records("train")[:size]
        learned = learn(dataset.concepts, index, records, model.parts, model.read, rankers)
        yield learned, Thesaurus(learned.index, model.parts.towers, rankers, learned.rankers, "")


def score(
    thesaurus: Thesaurus, records: Sequence[Record], model: RememberingModel
) -> SubjectScores:
    """Gives what `hyans evaluate` would, without running the network on a record again."""
    documents = model.read(records)
    ranked = thesaurus.rank([document for document in documents if document])
    rankings = [next(ranked) if document else None for document in documents]
    return score_subjects(
        [record.subjects for record in records],
        [_predictions(ranking, 0) for ranking in rankings],
        [_predictions(ranking, None) for ranking in rankings],
    )


def _predictions(ranking: Ranking | None, least_score: float | None) -> list[Prediction]:
    best = ranking.best(RANKED, least_score) if ranking else []
    return [Prediction(suggestion.name.uri, suggestion.score) for suggestion in best]
