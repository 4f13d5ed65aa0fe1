"""The fitting and scoring behind docs/thesauri.md, on made-up data."""

from benchmarks.thesaurus import accuracy, shipped
from benchmarks.thesaurus.datasets import IndexedCollection, RememberingModel
from model.thesaurus.ranking.ranker import shipped_rankers
from tests.model.thesaurus import made_up


def test_rankers_are_fitted_on_the_shipped_ones_evidence_and_scored(tmp_path):
    records = made_up.indexed_records(60)
    made_up.write_thesaurus(tmp_path / "thesaurus.ttl")
    made_up.write_records(tmp_path / "train.jsonl", records[:48])
    dataset, model = (
        IndexedCollection(tmp_path),
        RememberingModel(made_up.model(), made_up.documents),
    )

    cases = shipped.gather_cases([dataset], [], model, size=24)
    rankers = shipped.fit_rankers(list(cases.values()), list(shipped_rankers()), steps=150)
    for name, ranker in shipped_rankers().items():
        assert rankers[name].inputs == ranker.inputs

    for _, thesaurus in accuracy.learned_thesauri(dataset, [0, 24], model, rankers):
        assert accuracy.score(thesaurus, records[48:], model).metrics["f1@m"] > 90
