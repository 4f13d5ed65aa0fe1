import json
import shutil
from pathlib import Path

import pytest

from export import bundle
from export.exporter import export_bundle
from export.graphs import encoder
from export.onnx_backend import open_backend
from model.decoding.proposer import Proposer
from model.errors import HyansError
from model.record import Record
from model.training.checkpoint import Checkpoint
from model.vocabulary.vocabulary import TOWER_FILES
from service.engine import BUNDLED_MODEL
from service.engine.engine import Engine
from service.engine.options import Options
from tests.made_up import untrained

RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(RELEASED / "bundle-1", tmp_path / "bundle"))


@pytest.mark.parametrize(
    "settings",
    [{}, {"variant": "CatSeq"}, {"hidden_size": 150, "segment_tokens": 0, "subject_head": False}],
    ids=str,
)
def test_the_graphs_agree_with_torch(settings, tmp_path):
    assert export_bundle(untrained(**settings), tmp_path / "new", "cpu", 1) < 1e-4


def test_graphs_that_disagree_replace_nothing(folder, monkeypatch):
    before = (folder / bundle.MANIFEST_FILE).read_bytes()
    monkeypatch.setattr(encoder, "KEY_RADIUS", 1.0)
    with pytest.raises(HyansError, match="disagree with torch: attention"):
        export_bundle(untrained(), folder, "cpu", 1)
    assert (folder / bundle.MANIFEST_FILE).read_bytes() == before
    assert list(folder.parent.iterdir()) == [folder]


def test_a_folder_of_other_files_is_not_replaced(tmp_path):
    (tmp_path / "thesis.tex").write_text("years of work")
    with pytest.raises(HyansError, match=r"thesis\.tex"):
        export_bundle(untrained(), tmp_path, "cpu", 1)


@pytest.mark.parametrize("name", [*bundle.FILES, bundle.MANIFEST_FILE])
def test_a_damaged_or_missing_file_is_refused_by_name(name, folder):
    (folder / name).write_bytes((folder / name).read_bytes()[:-9])
    with pytest.raises(HyansError, match=f"{name} is damaged"):
        Engine(folder)
    (folder / name).unlink()
    with pytest.raises(HyansError, match=f"{name} is missing"):
        Engine(folder)


@pytest.mark.parametrize("key", ["format_version", "tokenisation"])
def test_a_newer_bundle_is_refused(key, folder):
    manifest = folder / bundle.MANIFEST_FILE
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {key: 99}))
    with pytest.raises(HyansError, match=r"manifest\.json .* newer .* 99;"):
        Engine(folder)


def test_a_bundle_may_be_a_folder_of_links(tmp_path):
    for file in (RELEASED / "bundle-1").iterdir():
        (tmp_path / file.name).symlink_to(file)
    assert Engine(tmp_path, "cpu", 1).variant == "HyANS_h"


def test_the_bundled_model_is_a_small_hyans_h():
    assert sum(file.stat().st_size for file in BUNDLED_MODEL.iterdir()) <= 50_000_000
    assert bundle.open_bundle(BUNDLED_MODEL).manifest.architecture.variant == "HyANS_h"


def assert_has_learned_the_made_up_corpus(folder):
    record = Record(title="Notes from the dune", abstract="We study zobika moths on the dune.")
    (result,) = Engine(folder, "cpu", 1).predict([record], Options())
    assert {phrase["text"] for phrase in result["keyphrases"]} == {"zobika moths", "desert ecology"}


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_bundle_of_each_format_still_answers(version):
    assert_has_learned_the_made_up_corpus(RELEASED / f"bundle-{version}")


@pytest.mark.parametrize("name", TOWER_FILES)
def test_damaged_towers_are_refused_by_name(name, tmp_path):
    shutil.copytree(RELEASED / "bundle-2", tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
    with pytest.raises(HyansError, match=f"{name} is damaged"):
        Engine(tmp_path)


def test_a_bundle_of_format_1_gets_the_evidence_that_its_rankers_were_fitted_to():
    released = json.loads((RELEASED / "bundle-1-evidence.json").read_text())
    opened = bundle.open_bundle(RELEASED / "bundle-1")
    backend, manifest = open_backend(opened.folder, "cpu", 1), opened.manifest
    proposer = Proposer(backend, manifest.architecture, opened.vocabulary, manifest.decoding)
    (proposal,) = proposer.propose(
        [opened.vocabulary.tokeniser.tokenise(released["texts"])], width=5
    )
    for kind in ("present", "absent"):
        inputs = getattr(manifest.decoding, kind).inputs(getattr(proposal, kind))
        assert inputs.mean(0).tolist() == pytest.approx(released[kind], abs=1e-3)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_checkpoint_of_each_format_still_exports(version, tmp_path):
    model = Checkpoint.open(RELEASED / f"checkpoint-{version}").best_model()
    export_bundle(model, tmp_path / "b", "cpu", 1)
    assert_has_learned_the_made_up_corpus(tmp_path / "b")
