"""What is learned from indexed records, and that a record cannot see its own subjects."""

from dataclasses import replace

import numpy as np
import pytest

from model.arrays import Lists
from model.record import Record
from model.thesaurus.index import ThesaurusIndex
from model.thesaurus.learning import learn
from model.thesaurus.ranking.fitting import JudgedRecord, fit, new_ranker, with_best_cut
from model.thesaurus.ranking.ranker import shipped_rankers
from model.thesaurus.records import regression
from model.thesaurus.records.terms import Weighted
from model.thesaurus.thesaurus import Thesaurus
from tests.model.thesaurus import made_up

REEFS = Record(title="Coral reefs and divers", abstract="We study the fish and algae of a lagoon.")


@pytest.mark.parametrize("seed", [None, 0])
@pytest.mark.parametrize("count", [12, 60])
def test_a_subject_that_no_text_names_is_learned(seed, count):
    parts = made_up.model(seed)
    learned = made_up.learned(count, parts)
    thesaurus = Thesaurus(learned.index, parts.towers, shipped_rankers(), learned.rankers, "")
    assert set(made_up.labels_for(thesaurus, REEFS)[:2]) == {"Coral reefs", "Marine biology"}
    assert made_up.labels_for(thesaurus, made_up.OFF_TOPIC) == []
    assert (learned.held_out_f1 is None) == (count == 12)


def test_the_towers_find_a_concept_that_shares_no_word_with_the_record():
    parts = made_up.model()
    thesaurus = Thesaurus(
        ThesaurusIndex.of(made_up.concepts(), parts), parts.towers, shipped_rankers(), {}, ""
    )
    best = made_up.labels_for(thesaurus, Record(title="Mosquitoes, fever and parasites"), 0)
    assert set(best[:2]) == {"Malaria", "Tropical medicine"}


def test_the_evidence_for_a_record_left_out_does_not_depend_on_its_subjects():
    parts, concepts, records = made_up.model(), made_up.concepts(), made_up.indexed_records(30)
    other = replace(records[0], subjects=(made_up.uri("Malaria"), made_up.uri("Coral reefs")))
    found = []
    for first in (records[0], other):
        index = ThesaurusIndex.of(concepts, parts).with_records(
            [first, *records[1:]], concepts, parts
        )
        found += index.examine(made_up.documents([first]), parts.towers, left_out=[0])
    assert found[0].concepts.tolist() == found[1].concepts.tolist()
    for name, column in found[0].evidence.items():
        if name != "regression_rank":  # Rounding to int8 reorders predictions that are about 0.
            np.testing.assert_allclose(column, found[1].evidence[name], atol=0.05, err_msg=name)


def test_the_regression_leaves_a_record_out_as_fitting_without_it_would():
    generator = np.random.default_rng(0)
    records = [Weighted(np.arange(6), generator.random(6, np.float32)) for _ in range(20)]
    subjects = generator.integers(3, size=20)

    def fitted(start):
        lists = Lists(np.arange(21 - start), subjects[start:])
        return regression.fit_regression(records[start:], lists, np.ones(6), np.array([3, 2, 1]))

    left_out = fitted(0).predict_without(records[0], 0, subjects[:1])
    np.testing.assert_allclose(left_out, fitted(1).predict(records[0]), atol=0.02)


def test_copies_of_a_record_do_not_flatter_the_held_out_score():
    parts, records = made_up.model(), made_up.indexed_records(8)
    index = ThesaurusIndex.of(made_up.concepts(), parts)
    learned = learn(
        made_up.concepts(), index, records * 5, parts, made_up.documents, shipped_rankers()
    )
    assert len(learned.records) == 8


def test_a_fitted_ranker_gives_probabilities():
    generator = np.random.default_rng(0)
    table = generator.random((20_000, 2), np.float32)
    chances = table[:, 0] * table[:, 1]
    examples = [JudgedRecord(table, generator.random(len(table)) < chances, 1)]
    ranker = fit(new_ranker(["a", "b"], (64, 32)), examples, steps=600, rate=0.01, decay=0.05)
    assert np.abs(ranker.scores(table) - chances).mean() < 0.03


def test_the_cut_parts_right_subjects_from_wrong_ones():
    ranker = new_ranker(["logit"], ())
    ranker = replace(
        ranker, weights=[np.ones((1, 1), np.float32)], biases=[np.zeros(1, np.float32)]
    )
    example = JudgedRecord(np.array([[-0.5], [-1.0]], np.float32), np.array([True, False]), 1)
    assert 0.27 < with_best_cut(ranker, [example]).cut < 0.38
