"""The fitting of the ranker of acceptance, on made-up records and verdicts."""

import csv

import numpy as np
import orjson
import pytest
from typer.testing import CliRunner

from benchmarks.acceptance.__main__ import app
from benchmarks.acceptance.fitting import fit
from benchmarks.acceptance.verdicts import VERDICTS_FILE, record_key, verdicts_on
from model.decoding.acceptance import Acceptance, shipped_acceptance
from model.decoding.candidates import Candidates
from model.errors import HyansError
from model.record import Record
from service.engine.engine import Engine
from service.engine.options import Options

TOPICS = ["breast cancer", "deep neural networks", "new beetle species", "public key encryption"]
RECORDS = [
    Record(None, f"A {kind} of {topic}", f"We give a {kind} of {topic}, and discuss open problems.")
    for topic in TOPICS
    for kind in ("review", "survey", "study")
]


def write_verdicts(file, rows):
    lines = [f"{record_key(record)}\t{letter}\t{phrase}" for record, letter, phrase in rows]
    file.write_text("\n".join(["record\tverdict\tphrase", *lines]), encoding="utf-8")
    return file


def test_a_title_alone_has_verdicts_of_its_own(tmp_path):
    whole, title = RECORDS[0], Record(None, RECORDS[0].title)
    file = write_verdicts(tmp_path / "v.tsv", [(whole, "A", '"omics"'), (title, "W", "crabs")])
    assert verdicts_on(RECORDS, file) == {whole: {'"omics"': "A"}, title: {"crabs": "W"}}


def test_a_missing_record_is_refused(tmp_path):
    file = write_verdicts(tmp_path / "v.tsv", [(record, "A", "oncology") for record in RECORDS[:3]])
    with pytest.raises(HyansError, match="lack 2 of the records"):
        verdicts_on(RECORDS[:1], file)


def test_the_shipped_verdicts_are_one_letter_for_each_phrase_of_a_record():
    with VERDICTS_FILE.open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert {row["verdict"] for row in rows} == {"A", "D", "W"}
    assert len({(row["record"], row["phrase"]) for row in rows}) == len(rows)


def test_a_fitted_ranker_reads_evidence_on_its_own_scale():
    random = np.random.default_rng(0)
    evidence = random.normal([0, 500, 0], [1, 20, 1], (4000, 3)).astype(np.float32)
    chances = 1 / (1 + np.exp((evidence[:, 1] - 510) / 20))
    candidates = Candidates([()] * 4000, evidence, ("logit", "large", "is_name"))
    ranker = fit(candidates, random.random(4000) < chances)
    assert ranker.evidence == ("logit", "large")
    assert np.abs(ranker.scores(candidates) - chances).mean() < 0.03


def test_the_command_fits_a_ranker_on_the_shipped_ones_evidence(tmp_path):
    results = Engine(device="cpu", threads=1).predict(RECORDS, Options(min_score=0.04))
    rows = [
        (record, "AD"[number % 2], phrase["text"])
        for record, result in zip(RECORDS, results, strict=True)
        for number, phrase in enumerate(result["keyphrases"])
        if phrase["kind"] == "absent"
    ]
    records, out = tmp_path / "records.jsonl", tmp_path / "acceptance.json"
    records.write_bytes(b"\n".join(orjson.dumps(record.fields()) for record in RECORDS))
    verdicts = write_verdicts(tmp_path / "verdicts.tsv", rows)

    run = CliRunner().invoke(app, [str(records), "--verdicts", str(verdicts), "--out", str(out)])

    accepted = 100 * sum(letter == "A" for _, letter, _ in rows) / len(rows)
    assert f"| -1 | {len(rows)} | {accepted:.1f} | 0.0 |" in run.stdout
    fitted, shipped = Acceptance.model_validate_json(out.read_bytes()), shipped_acceptance()
    assert set(fitted.landmarks) <= {phrase for *_, phrase in rows}
    assert (
        fitted.ranker.evidence[: -len(fitted.landmarks)]
        == shipped.ranker.evidence[: -len(shipped.landmarks)]
    )
