import pytest

from model.evaluation.normaliser import is_valid_prediction, normalise


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Graph Neural Networks", "graph neural network"),
        ("real-time", "real time"),
        ("low\u2010frequency fields", "low frequenc field"),
        ("3D models of 1999", "3d model of <digit>"),
        ("type 2 diabetes", "type 2 diabet"),
        ("ieee <digit> . <digit>", "ieee <digit> . <digit>"),
        ("IEEE 802.11", "ieee <digit> . <digit>"),
        ("C++ (language)", "c + + ( languag )"),
        ("Schro\u0308dinger", "schr\u00f6dinger"),
    ],
)
def test_normal_forms(text, expected):
    assert normalise(text) == expected


def test_stems_are_not_stemmed_again():
    assert normalise("databases") == "databas"
    assert normalise("databas") == "databa"
    assert normalise("databas", stemmed=True) == "databas"


@pytest.mark.parametrize("text", ["<unk> networks", "cats, dogs", "802.11", "", " - "])
def test_predictions_that_the_protocols_drop(text):
    assert not is_valid_prediction(normalise(text))
