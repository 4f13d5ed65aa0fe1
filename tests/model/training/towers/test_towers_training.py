import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose

from model.errors import HyansError
from model.record import Record
from model.text.phrases import table_of, tuples_of
from model.text.tokens import LATEST
from model.towers.bags import bags_of
from model.towers.towers import Towers
from model.training.data.datasets import Dataset, example_of
from model.training.towers.additions import Additions
from model.training.towers.batches import Sampler
from model.training.towers.corpus import read_corpus
from model.training.towers.network import RecordBatch, TowerNetwork
from model.training.towers.optimiser import RowAdagrad
from model.training.towers.settings import TowerSettings
from model.training.towers.train import train_towers
from tests.made_up import made_up_records

# Enough fields that each must be told by its habitat, and none by the lack of the others'.
FIELDS = {
    "reef": "marine biology",
    "glacier": "polar science",
    "dune": "desert ecology",
    "orchard": "fruit farming",
    "street": "urban planning",
    "crater": "planetary geology",
    "river": "water management",
    "forest": "timber production",
}
NEW_FIELDS = {"cave": "karst studies", "marsh": "wetland conservation"}


def dataset(records, name="made-up"):
    return Dataset(name, [example_of(Record(**record), 384) for record in records])


def listing(*keyphrases, name="listing", count=3):
    return dataset([{"title": "Notes from the reef", "keyphrases": keyphrases}] * count, name)


def trained(datasets, headings=(), base=None, recase=str, **settings):
    settings = TowerSettings(**{"size": 32, "hidden_size": 16} | settings)
    return train_towers(datasets, headings, settings, LATEST, lambda _: None, base, recase)


def windows_of(records):
    return [LATEST.tokenise({"title": r["title"], "abstract": r["abstract"]}) for r in records]


def accuracy(towers, fields):
    """The share of new records of these fields whose first suggestion is their absent phrase."""
    records = list(made_up_records(30, seed=9, fields=fields))
    ids, _ = towers.bank.nearest(towers.record_vectors(windows_of(records)), 1)
    suggested = np.array(towers.bank.spellings)[ids[:, 0]]
    return np.mean(suggested == [record["keyphrases"][1] for record in records])


def batch_of(windows, stems):
    """For a word table whose row r is that of `stems[r]`."""
    bags = bags_of(windows)
    rows = np.array([stems.tolist().index(stem) for stem in bags.stems])
    arrays = (rows, bags.features, np.ascontiguousarray(bags.layout.rows))
    return RecordBatch(len(windows), *map(torch.from_numpy, arrays))


@pytest.fixture(scope="module")
def towers():
    return trained([dataset(made_up_records(160, fields=FIELDS))])


@pytest.fixture(scope="module")
def fine_tuned(towers):
    return trained([dataset(made_up_records(80, seed=1, fields=NEW_FIELDS))], base=towers)


def test_the_towers_learn_each_records_absent_phrase(towers):
    assert accuracy(towers, FIELDS) >= 0.9


def test_the_bank_has_each_phrases_stems_and_roots(fine_tuned):
    bank = fine_tuned.bank
    assert tuples_of(bank.table) == [LATEST.phrase_stems(phrase) for phrase in bank.spellings]
    assert tuples_of(bank.roots) == [LATEST.phrase_roots(phrase) for phrase in bank.spellings]


def test_a_seed_decides_the_towers(towers):
    data = [dataset(made_up_records(160, fields=FIELDS))]
    assert trained(data).to_files() == towers.to_files()
    assert trained(data, seed=2).digest != towers.digest


def test_numpy_gives_the_vectors_that_torch_does(towers):
    windows = windows_of(made_up_records(5, fields=FIELDS))
    table = table_of(["notes", "tables of the data", "unheard counts", "counts unheard"])
    stems = np.append(0, np.unique(np.concatenate([window.stems for window in windows])))
    torch.manual_seed(0)
    network = TowerNetwork(torch.randn(len(stems) - 1, 32) / 6, torch.rand(len(stems) - 1), 16)
    with torch.no_grad():
        for weights in network.parameters():
            weights += 0.2 * torch.randn_like(weights)
        in_numpy = network.to_towers(stems[1:], towers.bank)
        records = network.records(batch_of(windows, stems))
        phrases = network.phrases(torch.from_numpy(in_numpy.words.find(table) + 1))
    assert_allclose(in_numpy.record_vectors(windows), records, atol=0.01)  # Words are int8.
    assert_allclose(in_numpy.composed_vectors(table), phrases, atol=0.01)


def test_fine_tuning_reads_records_as_numpy_does(towers):
    windows = windows_of(made_up_records(5, fields=FIELDS))
    stems = np.unique(np.concatenate([window.stems for window in windows]))
    additions = Additions(towers, stems, np.empty(0, np.int64), towers.bank, towers.bank)
    vectors = additions.records(batch_of(windows, stems)).detach()
    assert_allclose(towers.record_vectors(windows), vectors, atol=1e-5)


def test_fine_tuning_suggests_a_librarys_terms_for_its_records(fine_tuned):
    assert accuracy(Towers.from_files(fine_tuned.to_files()), NEW_FIELDS) >= 0.9


def test_fine_tuning_leaves_other_fields_their_phrases(towers, fine_tuned):
    assert accuracy(fine_tuned, FIELDS) >= 0.9
    table = table_of(FIELDS.values())
    assert_allclose(fine_tuned.phrase_vectors(table), towers.phrase_vectors(table), atol=1e-6)
    stems = towers.words.stems
    assert_allclose(fine_tuned.word_vectors(stems), towers.word_vectors(stems))


def test_fine_tuning_on_known_phrases_adds_to_their_counts(towers):
    tuned = trained([dataset(made_up_records(160, fields=FIELDS))], base=towers)
    assert tuned.bank.spellings == towers.bank.spellings
    assert_allclose(tuned.bank.counts.by_authors, 2 * towers.bank.counts.by_authors)
    assert accuracy(tuned, FIELDS) >= 0.9


def test_fine_tuning_with_no_recurring_phrase_changes_nothing(towers):
    assert trained([listing("floods", count=1)], base=towers) is towers


def pointed_to(towers, word=None, phrase=None):
    """The phrases that go with a word or with a phrase, strongest first."""
    if word:
        associations, cues = towers.by_word, towers.words.find(table_of([word])[:, -1])
    else:
        associations, cues = towers.by_phrase, towers.bank.find(table_of([phrase]))
    _, ids, strengths = associations.follow(cues)
    return [towers.bank.spellings[i] for i in ids[strengths > 0.01]]


def test_a_word_points_to_the_phrases_of_its_records(towers):
    stored = Towers.from_files(towers.to_files())
    assert {word: pointed_to(stored, word)[0] for word in FIELDS} == FIELDS


def test_a_word_of_every_record_points_to_nothing(towers):
    assert pointed_to(towers, "notes") == []


def test_a_phrase_points_to_those_listed_with_it_but_not_to_itself():
    listings = [listing("floods", "water", count=20), listing("waves", "energy", count=20)]
    towers = trained(listings, epochs=1)
    assert pointed_to(towers, phrase="floods") == ["water"]


def test_fine_tuning_adds_associations_and_keeps_those_of_other_fields(fine_tuned):
    fields = FIELDS | NEW_FIELDS
    assert {word: pointed_to(fine_tuned, word)[0] for word in fields} == fields


def test_the_bank_counts_authors_and_headings_apart():
    authors, headings = [listing("reef", "floods")], [listing("floods", name="catalogue", count=4)]
    bank = trained(authors, headings, file_weights={"catalogue": 0.5}, epochs=1).bank
    counts = np.array(bank.counts).T[bank.find(table_of(["reef", "floods"]))]
    assert counts.tolist() == [[3, 0, 0, 3], [3, 4, 3, 5]]


def test_the_bank_holds_only_recurring_english_subjects():
    authors = [
        listing("floods", "etc", "écologie", "marées", "floosd", "history of", "food–safety"),
        listing("waves", count=1),
        listing("ignored", name="off"),
    ]
    headings = [listing("floods", "saunas", name="local")]
    settings = {"unbanked_files": ["local"], "file_weights": {"off": 0}, "epochs": 1}
    assert trained(authors, headings, **settings).bank.spellings == ["floods"]


def test_a_full_bank_keeps_the_phrases_most_often_absent():
    authors = [listing("reef", count=5), listing("floods", count=4), listing("waves")]
    assert set(trained(authors, bank_size=2, epochs=1).bank.spellings) == {"floods", "waves"}
    assert len(trained(authors, bank_size=0, epochs=1).bank) == 0


def test_capitals_come_from_records_that_use_lower_case_too():
    authors = [
        listing("Tidal Power", "Red Sea", "Ocean Waves", count=5),
        listing("tidal power", "Red Sea", count=2),
        listing("tidal power", "Ocean Waves", count=1),  # One record may have slipped.
    ]
    spellings = trained(authors, recase=str.lower, epochs=1).bank.spellings
    assert set(spellings) == {"tidal power", "Red Sea", "ocean waves"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"min_count": 9}, "too few records"), ({"file_weights": {"listing": 0}}, "weight 0")],
)
def test_a_corpus_that_can_teach_nothing_is_refused(settings, message):
    with pytest.raises(HyansError, match=message):
        trained([listing("floods")], **settings)


@pytest.mark.parametrize(
    ("share", "expected"),
    [("title_only_share", ["Coral", "reefs"]), ("untitled_share", ["reefs", "Fish"])],
)
def test_a_record_is_shown_without_one_field_only_if_it_has_the_other(share, expected):
    records = [
        {"title": "Coral reefs", "abstract": "Fish of reefs", "keyphrases": ["floods"]},
        {"title": "Ice", "keyphrases": ["floods"]},
        {"abstract": "Snow", "keyphrases": ["floods"]},
    ]
    corpus = read_corpus([dataset(records)], [], LATEST, 384)
    shares = {"title_only_share": 0, "untitled_share": 0, share: 1}
    sampler = Sampler(corpus, np.arange(len(corpus.stems)), TowerSettings(word_dropout=0, **shares))
    words = sampler.records(np.arange(3)).words
    assert [corpus.word_spellings[word] for word in words] == [*expected, "Ice", "Snow"]


def test_a_row_with_a_small_gradient_hardly_moves():
    table = torch.zeros(3, 2, requires_grad=True)
    rows = torch.nn.functional.embedding(torch.tensor([0, 1]), table, sparse=True)
    (rows[:, 0] * torch.tensor([0.1, 100])).sum().backward()
    RowAdagrad(table, rate=1).step(1)
    assert table[:, 0].tolist() == pytest.approx([0, -1, 0], abs=0.02)
