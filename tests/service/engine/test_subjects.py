"""Subjects in the results of the bundled model, and `hyans learn` and `evaluate` round them."""

import subprocess
import sys
from pathlib import Path

import pytest

from model.record import Record
from service.engine.engine import Engine
from service.engine.options import Options
from service.engine.subjects import UnknownThesaurusError
from tests.model.evaluation.command import scores
from tests.model.thesaurus import made_up
from tests.model.thesaurus.test_folder import RELEASED

WAGES = Record(
    title="😀 The <i>minimum wage</i> and employment",
    abstract="We estimate how a higher minimum wage changes the employment of low-paid workers. "
    "Minimum wages raise earnings, with little loss of jobs.",
)
FRENCH = Record(title="Les récifs coralliens et les poissons qui y vivent dans la mer des Antilles")


@pytest.fixture(scope="module")
def thesaurus(tmp_path_factory):
    return made_up.write_thesaurus(tmp_path_factory.mktemp("thesaurus") / "thesaurus.ttl")


@pytest.fixture(scope="module")
def engine(thesaurus):
    return Engine(device="cpu", threads=1, thesauri={"file": thesaurus, "learned": RELEASED})


def subjects(engine, record, **options):
    return engine.predict([record], Options(**{"thesaurus": "file"} | options))[0]["subjects"]


@pytest.mark.parametrize("name", ["file", "learned"])
def test_a_named_concept_comes_with_its_places(engine, name):
    found = {subject["label"]: subject for subject in subjects(engine, WAGES, thesaurus=name)}
    wage = found["Minimum wage"]
    assert (wage["uri"], wage["notation"]) == (made_up.uri("Minimum wage"), None)
    assert [getattr(WAGES, s["field"])[s["start"] : s["end"]] for s in wage["spans"]] == [
        "minimum wage",
        "minimum wage",
        "Minimum wages",
    ]
    assert found.keys() <= {"Minimum wage", "Labour economics"}


@pytest.mark.parametrize("name", ["file", "learned"])
def test_a_record_about_nothing_in_the_thesaurus_gets_no_subject(engine, name):
    assert subjects(engine, made_up.OFF_TOPIC, thesaurus=name) == []


def test_options_apply_to_subjects(engine):
    everything = subjects(engine, WAGES, min_score=0)
    assert everything == sorted(everything, key=lambda subject: -subject["score"])
    assert [subject["spans"] for subject in everything[1:]] == [[]] * (len(everything) - 1)
    assert subjects(engine, WAGES, min_score=0, max_subjects=1) == everything[:1]
    assert subjects(engine, WAGES, min_score=everything[0]["score"]) == everything[:1]
    assert subjects(engine, WAGES, max_subjects=0) == []
    utf16 = subjects(engine, WAGES, offset_unit="utf16")[0]["spans"][0]
    assert utf16["start"] == everything[0]["spans"][0]["start"] + 1


def test_each_job_of_a_batch_gets_what_it_asked_for(engine):
    asked = [
        (WAGES, None),
        (FRENCH, "file"),
        (WAGES, "learned"),
        (Record(), "file"),
        (WAGES, "file"),
    ]
    results = engine.run(
        [engine.prepare(record, Options(thesaurus=name)) for record, name in asked]
    )
    assert "subjects" not in results[0]
    assert [result["status"] for result in results] == ["ok", "skipped", "ok", "error", "ok"]
    for result, (record, name) in zip(results[1:], asked[1:], strict=True):
        alone = subjects(engine, record, thesaurus=name)
        assert [s["uri"] for s in result["subjects"]] == [s["uri"] for s in alone]


def test_an_unknown_name_lists_the_known_ones(engine):
    with pytest.raises(UnknownThesaurusError, match="'mesh'; the loaded ones are file, learned"):
        engine.prepare(WAGES, Options(thesaurus="mesh"))


def test_a_bundle_of_the_first_release_gives_subjects_from_labels(thesaurus):
    bundle = Path(__file__).parents[2] / "export" / "released" / "bundle-1"
    engine = Engine(bundle, "cpu", 1, thesauri={"file": thesaurus, "learned": RELEASED})
    assert subjects(engine, WAGES, min_score=0)[0]["label"] == "Minimum wage"
    assert len(subjects(engine, WAGES, thesaurus="learned", min_score=0)) >= 2


def test_learning_needs_no_library_of_training_and_betters_the_scores(thesaurus, tmp_path):
    def hyans(*arguments):
        blocked = "import sys; sys.modules.update(torch=None, sklearn=None, scipy=None, nltk=None)"
        command = [sys.executable, "-c", f"{blocked}; from service.cli import main; main()"]
        return subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True)

    records, out = made_up.indexed_records(60), tmp_path / "learned"
    first, second, gold = (
        made_up.write_records(tmp_path / f"{start}.jsonl", records[start : start + 20])
        for start in (0, 20, 40)
    )
    (tmp_path / "odd.tsv").write_text("A text\t<urn:unknown>\n")
    done = hyans("learn", thesaurus, "--from", first, tmp_path / "odd.tsv", "--out", out)
    assert "'<urn:unknown>' (1)" in done.stderr
    assert "Running the model: 20 of 20" in done.stderr

    done = hyans("learn", out, "--from", second, "--out", out)
    assert "concepts: 11; records: 40\nHeld-out F1@5: " in done.stdout
    before, after = (scores(gold, "--thesaurus", path)["subjects"] for path in (thesaurus, out))
    assert after["f1@m"] > 90
    assert after["ece"] < before["ece"]
