from model.record import Record
from model.text.words import phrase_hash
from model.training.config import Config
from model.training.data.counting import build_vocabulary
from model.training.data.datasets import Dataset, example_of
from tests.latest import phrase_stems, tokenise


def dataset(name, *keyphrases):
    return Dataset(name, [example_of(Record(title="A study", keyphrases=keyphrases), 384)] * 2)


def spelling(vocabulary, phrase):
    return vocabulary.lexicon.spellings[
        vocabulary.lexicon.hashes.tolist().index(phrase_hash(phrase_stems(phrase)))
    ]


def test_headings_are_split_or_counted_but_never_mangled():
    given = ("Agriculture -- Kenya", "Education, Higher", "a b, c d, e f", "E. coli", "cats (CATs)")
    example = dataset("headings", *given).examples[0]
    assert example.labels == ["Agriculture", "Kenya", "a b", "c d", "e f", "E. coli", "cats"]
    assert example.lost_labels == 1


def test_fine_tuning_keeps_ids_and_takes_the_new_spelling_of_a_phrase():
    config = Config(towers=False)
    base = build_vocabulary([dataset("old", "colour")], config)
    tuned = build_vocabulary([dataset("new", "colors", "peat")], config, base)
    assert spelling(tuned, "colour") == "colors"
    assert tuned.inputs[: len(base.inputs)] == base.inputs
    assert tuned.subjects.tolist() == [phrase_hash(phrase_stems(p)) for p in ("color", "peat")]


def test_a_file_of_no_weight_teaches_nothing():
    datasets = [dataset("kept", "reefs"), dataset("dropped", "peat")]
    assert build_vocabulary(datasets, Config(file_weights={"dropped": 0})).lexicon.spellings == [
        "reefs"
    ]


def test_the_papers_vocabulary_copies_numbers_instead_of_hiding_them():
    vocabulary = build_vocabulary([dataset("a", "COVID-19")], Config(shared_vocabulary=True))
    assert len(set(vocabulary.identities(tokenise({"title": "19 802.11 19"})))) == 2
