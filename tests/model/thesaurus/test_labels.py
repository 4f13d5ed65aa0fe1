"""Which words of a text name a concept."""

import numpy as np
import pytest

from model.record import Record
from model.text.tokens import LATEST, tokeniser
from model.thesaurus.concepts import Concept
from model.thesaurus.document import Document
from model.thesaurus.index import ModelParts, ThesaurusIndex
from model.thesaurus.ranking.ranker import shipped_rankers
from model.thesaurus.thesaurus import Thesaurus
from tests.model.thesaurus import made_up


def examine(concepts, record, model=LATEST):
    index = ThesaurusIndex.of(concepts, ModelParts(model, None))
    document = Document.without_phrases(record, model)
    (ranking,) = Thesaurus(index, None, shipped_rankers(), {}, "").rank([document])
    return document, ranking


def naming(label, text, model=LATEST, others=("Opera",)):
    """Gives the stretches of the text that name the label."""
    concepts = [Concept(one, one) for one in (label, *others)]
    document, ranking = examine(concepts, Record(title=text), model)
    mentions = [m for one in ranking.best(10, 0) if one.name.uri == label for m in one.mentions]
    places = [document.tokens.place(*mention) for mention in mentions]
    return [document.texts[field][start:end] for field, start, end in places]


@pytest.mark.parametrize(
    ("label", "text", "expected"),
    [
        (
            "Labour markets",
            "The labor-market and Labour Markets",
            ["labor-market", "Labour Markets"],
        ),
        ("Child, Preschool", "Sleep in preschool children", ["preschool children"]),
        ("Leukemia, Myeloid, Acute", "On acute myeloid leukemia", ["acute myeloid leukemia"]),
        (
            "Safety, health and welfare",
            "On safety, health and welfare",
            ["safety, health and welfare"],
        ),
        ("Mercury (Planet)", "Craters of Mercury", ["Mercury"]),
        ("Austen, Jane, 1775-1817", "Irony in Jane Austen's novels", ["Jane Austen's"]),
        ("Magnetic resonance imaging (MRI)", "An MRI study", ["MRI"]),
        ("Georgia (USA)", "Farms in the USA", []),
        ("Family farms--Canada", "Canada and its family farms", ["Canada", "family farms"]),
        ("Family farms--Canada", "Family farms of Japan", []),
        ("Family farms--Canada", "The family and farms of Canada", []),
        ("Family farms -- Canada.", "Family farms in Canada", ["Family farms", "Canada"]),
        ("Canada--History--20th century", "A history of 1920s Canada", ["history", "Canada"]),
        ("Canada--History--19th century", "A history of 1920s Canada", []),
        ("Canada--History--1914-1945", "A history of Canada", []),
        ("Peru--Art--To 1500", "Twelfth-century art of Peru", ["art", "Peru"]),
        ("Canada--Politics--1945-", "Politics in Canada, 1968", ["Politics", "Canada"]),
        ("Doe, Jane, 1939---Diaries", "The diaries of Jane Doe", ["diaries", "Jane Doe"]),
        ("Austen, Jane, 1775-1817. Emma", "Emma, by Jane Austen", ["Emma", "Jane Austen"]),
        ("Coral reefs.", "Coral reefs die", ["Coral reefs"]),
        ("Vitamin A", "Vitamin D, and then vitamin A", ["vitamin A"]),
        ("After school programs", "School programs", []),
        ("School libraries", "A library school", []),
        ("Communism", "Community and communication", []),
        ("Children’s literature", "On children's literature", ["children's literature"]),
        ("A", "On a hill", []),
    ],
)
def test_a_label_is_found_as_running_text_words_it(label, text, expected):
    assert naming(label, text) == expected


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("acronym", ["AIDS", "BASIC"])
def test_an_acronym_is_not_the_word_that_it_spells(version, acronym):
    text = f"On {acronym.lower()} and {acronym.title()} and {acronym} today"
    assert naming(acronym, text, tokeniser(version)) == [acronym]


def test_a_heading_with_the_right_subdivision_comes_first():
    labels = ["Family farms--Japan", "Family farms--Canada", "Railroads--Canada", "Opera--History"]
    parts = made_up.model(None)
    index = ThesaurusIndex.of([Concept(label, label) for label in labels], parts)
    record = Record(title="Family farms since 1950", abstract="We survey family farms in Canada.")
    thesaurus = Thesaurus(index, None, shipped_rankers(), {}, "")
    assert made_up.labels_for(thesaurus, record)[0] == "Family farms--Canada"


def test_a_main_heading_counts_where_its_subdivision_is_not_worded():
    labels = ["Salmon--Effect of temperature on", "Salmon", "Opera"]
    _, ranking = examine([Concept(one, one) for one in labels], Record(title="Salmon temperature"))
    evidence = ranking.findings.evidence
    rows = {concept: row for row, concept in enumerate(ranking.findings.concepts.tolist())}
    assert evidence["heading_word_share"][rows[0]] == pytest.approx(1)
    assert 0 < evidence["subdivision_word_share"][rows[0]] < 1
    assert evidence["is_subdivided"][rows[1]] == 0


def test_a_record_gets_the_same_evidence_alone_as_in_a_batch():
    parts = made_up.model()
    index = made_up.learned(30, parts).index
    documents = made_up.documents(made_up.indexed_records(5))
    for document, together in zip(documents, index.examine(documents, parts.towers), strict=True):
        (alone,) = index.examine([document], parts.towers)
        assert alone.concepts.tolist() == together.concepts.tolist()
        for name, column in alone.evidence.items():
            np.testing.assert_allclose(together.evidence[name], column, atol=1e-4, err_msg=name)


def test_a_thesaurus_in_capitals_is_not_one_of_acronyms():
    assert naming("WAR", "After the war", others=["MINIMUM WAGE"]) == ["war"]


def test_no_label_runs_from_one_field_into_the_next():
    _, ranking = examine([Concept("a", "Coral reefs")], Record(title="Coral", abstract="Reefs die"))
    assert [suggestion.mentions for suggestion in ranking.best(10, 0)] == [[]]


def test_evidence_tells_nested_loose_and_linked_concepts_apart():
    concepts = [
        Concept("higher", "Higher education", broader=["society"]),
        Concept("education", "Education"),
        Concept("training", "Teacher training"),
        Concept("society", "Society", broader=["higher"]),  # A cycle, as some files have.
    ]
    _, ranking = examine(concepts, Record(abstract="Higher education and training of teachers"))
    evidence = ranking.findings.evidence
    assert ranking.findings.concepts.tolist() == [0, 1, 2, 3]
    assert evidence["is_named"].tolist() == [True, True, False, False]
    assert (evidence["count_alone"] > 0).tolist() == [True, False, False, False]
    assert (evidence["loose_count"] > 0).tolist() == [True, True, True, False]
    assert (evidence["narrower_named"] > 0).tolist() == [False, False, False, True]


@pytest.mark.parametrize("seed", [None, 0])
@pytest.mark.parametrize("labels", [["?"], ["--", "Other", "(x)"], ["word " * 300, "日本"]])
@pytest.mark.parametrize("text", ["of the", "word " * 20, "日本"])
def test_odd_labels_and_texts_give_finite_scores(seed, labels, text):
    concepts, parts = [Concept(label, label) for label in labels], made_up.model(seed)
    records = [Record(title=text, subjects=(labels[0],))]
    plain = ThesaurusIndex.of(concepts, parts)
    for index in (plain, plain.with_records(records, concepts, parts)):
        thesaurus = Thesaurus(index, parts.towers, shipped_rankers(), {}, "")
        (ranking,) = thesaurus.rank(made_up.documents(records))
        assert np.isfinite(ranking.scores).all()
