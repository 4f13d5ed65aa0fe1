"""The commands, as processes: from records to answers over HTTP, and through crashes."""

import json
import os
import subprocess
import sys

import pytest

from export.bundle import open_bundle
from export.onnx_backend import open_backend
from model.decoding.proposer import Proposer
from model.record import Record
from model.training.checkpoint import BEST_FILE, INDEX_FILE, Checkpoint
from service.engine.engine import Engine
from service.engine.options import Options
from tests.latest import phrase_stems, tokenise
from tests.made_up import TINY, made_up_records, write_records
from tests.servers import HYANS, free_port, hyans_server, wait_until

NO_COMPILER = os.environ | {"CXX": "no-such-compiler"}


def train_command(folder, records=64, fields=None, **settings):
    folder.mkdir(exist_ok=True)
    data = {"fields": fields} if fields else {}
    files = [write_records(folder / f"{n}.jsonl", records // 2, n, **data) for n in (1, 2, 3)]
    (folder / "config.toml").write_text("".join(f"{k} = {v}\n" for k, v in settings.items()))
    data_flags = ["--train", *files[:2], "--valid", files[2], "--config", folder / "config.toml"]
    return [
        *HYANS,
        "train",
        *data_flags,
        "--out",
        folder / "run",
        "--device",
        "cpu",
        "--threads",
        "1",
    ]


def run(command, env=None):
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stderr
    return done.stderr


def phrases(result):
    return {(phrase["text"], phrase["kind"]) for phrase in result["keyphrases"]}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learned")
    run(train_command(folder, 400, **TINY, epochs=8, learning_rate=0.02, title_only_share=0))
    run([*HYANS, "export", folder / "run", "--out", folder / "bundle"])
    return folder / "bundle"


def test_a_trained_model_copies_unknown_words_and_adds_absent_phrases_over_http(bundle):
    records = list(made_up_records(20, seed=99))
    labels = [record.pop("keyphrases") for record in records]
    with hyans_server("--model", bundle) as server:
        results = server.client.post("/keyphrases/batch", json={"records": records}).json()
    expected = [{(topic, "present"), (field, "absent")} for topic, field in labels]
    assert list(map(phrases, results["results"])) == expected


def test_the_decoder_itself_copies_a_word_that_is_in_no_vocabulary(bundle):
    opened, backend = open_bundle(bundle), open_backend(bundle, "cpu", 1)
    manifest = opened.manifest
    proposer = Proposer(backend, manifest.architecture, opened.vocabulary, manifest.decoding)
    texts = {"title": "Notes from the reef", "abstract": "We study xyzzy worms on the reef."}
    (proposal,) = proposer.propose([tokenise(texts)], width=5)
    likeliest = proposal.present.named("decoder_mass").argmax()
    assert proposal.present.stems[likeliest] == phrase_stems("xyzzy worms")
    assert "xyzzy" not in (bundle / "vocabulary.json").read_text()


def test_fine_tuning_a_bundle_learns_new_subject_words(bundle, tmp_path):
    fields = {"fjord": "Nordic hydrography", "reef": "marine biology"}
    run(
        [
            *train_command(tmp_path, 200, fields, learning_rate=0.02, subject_rate_factor=1),
            "--init",
            bundle,
        ]
    )
    run([*HYANS, "export", tmp_path / "run", "--out", tmp_path / "bundle"])
    record = Record(title="Notes from the fjord", abstract="We study zobika moths on the fjord.")
    (result,) = Engine(tmp_path / "bundle", "cpu", 1).predict([record], Options())
    assert {text.lower() for text, _ in phrases(result)} == {"zobika moths", "nordic hydrography"}


def test_a_killed_run_resumes_to_the_very_same_weights_even_without_a_compiler(tmp_path):
    settings = TINY | {"epochs": 3, "batch_size": 16, "checkpoint_seconds": 0}
    whole, killed = (train_command(tmp_path / name, **settings) for name in ("whole", "killed"))
    assert "cannot build the fused cell" in run(whole, NO_COMPILER)
    index = tmp_path / "killed" / "run" / INDEX_FILE
    with subprocess.Popen(killed, env=NO_COMPILER, stderr=subprocess.DEVNULL) as process:
        wait_until(
            lambda: index.exists() and json.loads(index.read_text())["progress"]["step"] > 1,
            "steps",
        )
        process.kill()
    assert "Resuming at step" in run(killed, NO_COMPILER)
    first, second = (Checkpoint.open(tmp_path / name / "run").index for name in ("whole", "killed"))
    assert first.checksums[BEST_FILE] == second.checksums[BEST_FILE]
    assert first.decoding == second.decoding


def test_two_processes_under_torchrun_share_the_steps(tmp_path):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2", "--no-python"]
    loopback = ["--master-addr=127.0.0.1", f"--master-port={free_port()}"]
    command = train_command(tmp_path, **TINY, epochs=3, batch_size=8, title_only_share=0)
    run([*torchrun, *loopback, *command], NO_COMPILER)
    index = Checkpoint.open(tmp_path / "run").index
    assert (index.origin["processes"], index.progress.step) == (2, 3 * 64 // 8 // 2)
    assert index.progress.best_step == index.progress.step
