"""`hyans evaluate` on the bundled model."""

import subprocess
import sys

import pytest

from service.engine.engine import Engine
from service.engine.options import Options
from service.evaluation import read_gold
from tests.model.evaluation.command import evaluate, scores, write_rows
from tests.model.evaluation.test_command import GOLD


@pytest.fixture
def gold(tmp_path):
    return write_rows(tmp_path / "gold.jsonl", GOLD)


@pytest.mark.parametrize("width", [None, 2])
def test_the_cut_gives_f1_at_m_and_the_whole_ranking_the_rest(gold, tmp_path, width):
    def scores_of_results(**options):
        results = engine.predict(read_gold(gold), Options(beam_width=width, **options))
        return scores(gold, "--predictions", write_rows(tmp_path / "results.jsonl", results))

    engine = Engine(device="cpu")
    cut, whole = (
        scores_of_results(),
        scores_of_results(min_score=0, max_present=100, max_absent=100),
    )
    direct = scores(gold, "--device", "cpu", *(["--beam-width", width] if width else []))

    assert direct["present"]["r@50"] > 50
    assert direct["present"] == whole["present"] | {m: cut["present"][m] for m in ("f1@m", "ece@m")}
    assert direct["absent"]["f1@5"] == whole["absent"]["f1@5"]


def test_records_that_the_model_skips_are_reported(tmp_path):
    french = {
        "title": "Les réseaux de capteurs sans fil et leur consommation d'énergie",
        "abstract": "Nous étudions dans cet article comment réduire la consommation des réseaux.",
        "keyphrases": ["réseaux de capteurs"],
    }
    result = evaluate(write_rows(tmp_path / "gold.jsonl", [*GOLD, french]))
    assert "skipped by the model, so scoring 0: 1 of 3 records" in result.stderr


def test_starting_the_command_imports_nothing_heavy():
    program = "import sys, service.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "service.commands.evaluate" in loaded
    assert not {"nltk", "torch", "transformers"} & set(loaded)


def test_min_present_fills_the_cut_and_leaves_the_ranking(gold):
    usual, filled = scores(gold)["present"], scores(gold, "--min-present", 100)["present"]
    assert filled["f1@5"] == usual["f1@5"]
    assert filled["f1@m"] != usual["f1@m"]


def test_gold_is_read_in_the_encoding_that_is_named(tmp_path):
    gold = tmp_path / "gold.csv"
    gold.write_bytes("id,title,keywords\n1,Trams in Łódź,Łódź\n".encode("latin2"))
    given = write_rows(tmp_path / "given.jsonl", [{"id": 1, "keyphrases": ["Łódź"]}])
    assert scores(gold, "--predictions", given, "--encoding", "latin2")["present"]["f1@m"] == 100
