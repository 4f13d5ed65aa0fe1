"""The bundled model, through the engine."""

import ctypes.util
import random
import subprocess
import sys

import pytest

from model.errors import HyansError
from model.evaluation.scoring import score
from model.record import Record
from service.engine.engine import Engine
from service.engine.options import Options
from service.evaluation import predictions_of, read_gold
from tests.needs import needs_shared

RECORD = Record(
    title="Query expansion for cross-language search engines",
    abstract="We study query expansion with word embeddings. Relevance feedback picks the terms, "
    "and a language model ranks the documents. On two test collections, query expansion beats "
    "machine translation of the query.",
)
EVERYTHING = {"min_score": 0, "max_present": 100, "max_absent": 100}


@pytest.fixture(scope="module")
def engine():
    return Engine(device="cpu", threads=1)


def ask(engine, record=RECORD, **options):
    return engine.predict([record], Options(**options))[0]


def texts(result, kind="present"):
    return [phrase["text"] for phrase in result["keyphrases"] if phrase["kind"] == kind]


def test_the_whole_ranking_is_ordered_distinct_and_placed(engine):
    result = ask(engine, **EVERYTHING)
    order = [(-phrase["score"], phrase["key"]) for phrase in result["keyphrases"]]
    assert order == sorted(order)
    assert len({key for _, key in order}) == len(order)
    assert "query expansion" in texts(result)[:2]
    assert "query translation" in texts(result, "absent")
    for phrase in result["keyphrases"]:
        cited = {
            getattr(RECORD, s["field"])[s["start"] : s["end"]].lower() for s in phrase["spans"]
        }
        assert phrase["text"].lower() in cited if phrase["kind"] == "present" else not cited


def test_exclusion_takes_any_inflection_and_comes_before_the_limit(engine):
    first, second = texts(ask(engine, **EVERYTHING))[:2]
    assert texts(ask(engine, max_present=1, exclude=[first.upper() + "S"], min_score=0)) == [second]


def test_limits_and_the_least_score_hold(engine):
    assert not ask(engine, max_present=0, max_absent=0)["keyphrases"]
    whole = ask(engine, **EVERYTHING)["keyphrases"]
    least = whole[3]["score"]
    above = ask(engine, **EVERYTHING | {"min_score": least})["keyphrases"]
    assert above == [phrase for phrase in whole if phrase["score"] >= least]


def test_each_phrase_is_explained_by_five_words(engine):
    for phrase in ask(engine, explain=True, min_score=0)["keyphrases"]:
        weights = [span["weight"] for span in phrase["evidence"]]
        assert len(weights) == 5
        assert weights == sorted(weights, reverse=True)
        assert 0 < sum(weights) <= 1.001


def test_neighbours_and_their_options_change_nothing(engine):
    chance, words = random.Random(0), RECORD.abstract.split()
    records = [Record(abstract=" ".join(chance.choices(words, k=k))) for k in range(1, 500, 41)]
    jobs = [
        engine.prepare(r, Options(beam_width=1 + i % 3, check_language=False))
        for i, r in enumerate(records)
    ]
    assert [texts(r) for r in engine.run(jobs)] == [texts(engine.run([job])[0]) for job in jobs]


@pytest.mark.parametrize("title", ["the", "7", "of the ...", "@ ? 3 14", "x" * 500])
def test_text_without_a_phrase_gets_none(engine, title):
    result = ask(engine, Record(title=title), check_language=False, explain=True, **EVERYTHING)
    assert (result["status"], result["keyphrases"]) == ("ok", [])


def test_a_long_text_is_read_in_windows_and_never_cut_silently(engine):
    later = " We detect malware with support vector machines. Malware detection is hard."
    record = Record(title="Two studies", text=f"{RECORD.abstract} " * 12 + later * 60)
    result = ask(engine, record, **EVERYTHING)
    assert {"query expansion", "malware detection"} <= {text.lower() for text in texts(result)}
    assert max(len(phrase["spans"]) for phrase in result["keyphrases"]) == 20
    assert not result["warnings"]

    hasty = Engine(device="cpu", threads=1, max_windows=1)
    (warning,) = ask(hasty, record)["warnings"]
    assert warning["code"] == "truncated"
    assert "read 384 of 1,214 tokens" in warning["message"]
    assert hasty.fingerprint != engine.fingerprint


def test_a_phrase_in_the_unread_rest_is_present(engine):
    text = f"{RECORD.abstract} " * 12 + "So ends query translation."
    hasty = Engine(device="cpu", threads=1, max_windows=1)
    assert "query translation" in texts(ask(hasty, Record(text=text), **EVERYTHING))


def test_cuda_is_used_or_refused_but_never_faked(caplog):
    if ctypes.util.find_library("cuda"):
        assert Engine(device="cuda").device == "cuda"
        return
    with pytest.raises(HyansError, match="--device cuda cannot be used"):
        Engine(device="cuda")
    with caplog.at_level("INFO", "hyans"):
        assert Engine(device="auto").device == "cpu"
    assert "Running on cpu" in caplog.text


def test_the_engine_does_without_torch():
    code = "import sys, service.engine.engine as e; e.Engine(); sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_bundled_model_holds_its_floor_and_its_calibration(engine):
    records = read_gold(needs_shared("corpus/valid/kp20k.jsonl"))[:400]
    rankings = list(map(predictions_of, engine.predict(records, Options(**EVERYTHING))))
    scores = score(records, rankings, rankings, resamples=0)
    assert scores["present"].metrics["f1@5"].value >= 35
    assert max(kind.calibration_error for kind in scores.values()) <= 0.05


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Water Rights in New Mexico", "New Mexico"),
        ("NEW MEXICO WATER RIGHTS", "New Mexico"),
        ("Witchcraft in Colonial New England", "New England"),
        ("Evacuation during Hurricane Katrina", "Hurricane Katrina"),
        ("The Novels of Jeanette Winterson", "Jeanette Winterson"),
    ],
)
def test_a_name_keeps_the_first_capital_that_keyword_lists_drop(engine, title, name):
    (result,) = engine.predict([Record(title=title)], Options())
    assert name in [phrase["text"] for phrase in result["keyphrases"]]


@pytest.mark.parametrize(
    ("title", "abstract", "meant", "other"),
    [
        (
            "The early universe",
            "Our university maps the universe. The universe grows.",
            "universe",
            "university",
        ),
        ("AIDS in Africa", "We study AIDS and foreign aid. Deaths from AIDS fell.", "AIDS", "aid"),
        ("Funding the WHO", "We ask those who pay and who gain about the WHO.", "WHO", "who"),
        ("Growth of E. coli", "We grow E. coli in milk, where E. coli thrives.", "E. coli", "E."),
    ],
)
def test_a_phrase_is_the_word_that_the_record_means(engine, title, abstract, meant, other):
    record = Record(title=title, abstract=abstract)
    found = {p["text"]: p["spans"] for p in ask(engine, record, **EVERYTHING)["keyphrases"]}
    assert meant in found
    assert not {"who", "E."} & set(found)  # A stop word or an initial is no phrase.
    for text in {meant, other} & set(found):  # Words that look alike never share their spans.
        assert {getattr(record, s["field"])[s["start"] : s["end"]] for s in found[text]} == {text}


def test_exclusion_takes_other_spellings(engine):
    record = Record(title="Query optimisation for databases")
    assert "query optimisation" in texts(ask(engine, record))
    assert "query optimisation" not in texts(ask(engine, record, exclude=["Query Optimization"]))
