"""What a run does besides learning."""

import json

import numpy as np
import pytest
from filelock import FileLock

from export.exporter import export_bundle
from model.errors import HyansError
from model.record import Record
from model.training import finishing
from model.training.checkpoint import BEST_FILE, Checkpoint
from model.training.config import PRESETS, Config, load_config
from model.training.trainer import DivergenceError, Trainer
from service.engine.engine import Engine
from service.engine.options import Options
from tests.export.test_bundles import RELEASED, assert_has_learned_the_made_up_corpus
from tests.made_up import TINY, made_up_records, write_records

VARIANTS = {
    "hyans-h": ("HyANS_h", 40, 40),
    "hyans": ("HyANS", 40, 40),
    "catseq": ("CatSeq", 40, 40),
    "hyan-h": ("HyAN_h", 120, 6),
    "hyan": ("HyAN", 120, 6),
    "copyrnn": ("CopyRNN", 120, 6),
}


def metrics(folder):
    return [json.loads(line) for line in (folder / "metrics.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("preset", [*VARIANTS, "paper", "paper-hyan-h", "paper-catseq"])
def test_each_preset_trains_exports_and_answers(preset, train, tmp_path):
    small = TINY | {"epochs": 1, "learned_ranking": False, "title_only_share": 0}
    model = Checkpoint.open(train(config=Config(**PRESETS[preset] | small))).best_model()
    export_bundle(model, tmp_path / "bundle", "cpu", 1)
    engine = Engine(tmp_path / "bundle", "cpu", 1)
    records = [Record(**record) for record in made_up_records(2)]
    results = engine.predict(records, Options(min_score=0, explain=True))
    expected = VARIANTS[preset.removeprefix("paper").lstrip("-") or "hyans-h"]
    assert (engine.variant, engine.beam_width, model.decoding.depth) == expected
    assert all(result["keyphrases"] for result in results)


def test_the_paper_preset_is_section_5_4_and_has_none_of_our_additions():
    paper = load_config("paper")
    sizes = (paper.embedding_size, paper.hidden_size, paper.input_words, paper.batch_size)
    assert (*sizes, paper.learning_rate) == (100, 150, 50_000, 32, 0.0008)
    assert [key for key, value in paper if value is True] == ["shared_vocabulary"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("epoch = 3", "epoch: Extra"),
        ("epochs = 0", "epochs:"),
        ("= 3", "TOML"),
        ("preset = 1", "one of"),
    ],
)
def test_a_bad_config_is_refused_by_its_cause(content, cause, tmp_path):
    (tmp_path / "c.toml").write_text(content)
    with pytest.raises(HyansError, match=cause):
        load_config(str(tmp_path / "c.toml"))


def test_the_seed_decides_the_weights(train):
    runs = [train("a"), train("b"), train("c", seed=2)]
    first, second, other = (Checkpoint.open(run).index.checksums[BEST_FILE] for run in runs)
    assert first == second != other


def test_the_log_shows_gradients_and_the_boundary(train):
    step, validation = metrics(train())
    assert step["gradient_norm"] > 0
    assert 0 < step["state_norm"] < 0.9
    assert step["at_boundary"] == 0
    assert validation["valid_loss"] > 0


def test_a_run_that_stops_improving_stops_early(train, monkeypatch):
    losses = iter([5.0, 4.0, 4.5, 4.2, 4.1])
    monkeypatch.setattr(Trainer, "validate", lambda *_: {"valid_loss": next(losses)})
    progress = Checkpoint.open(train(epochs=50, patience=2)).index.progress
    assert (progress.step, progress.best_step, progress.finished) == (12, 6, True)


def test_the_mean_of_the_best_and_last_weights_is_kept_if_it_is_better(train, monkeypatch):
    losses = iter([4.0, 4.5, 3.9])
    monkeypatch.setattr(Trainer, "validate", lambda *_: {"valid_loss": next(losses)})
    assert Checkpoint.open(train(epochs=2)).index.progress.best_loss == 3.9


def test_a_run_that_diverges_keeps_its_best_checkpoint(train, tmp_path, monkeypatch):
    monkeypatch.setattr(
        Trainer, "_learning_rate", lambda _, step, steps: 1e-3 if step < 3 else 1e12
    )
    with pytest.raises(DivergenceError, match=r"diverged .* best checkpoint, of step 3, is intact"):
        train(epochs=5)
    weights = Checkpoint.open(tmp_path / "run").best_model().weights
    assert all(np.abs(array).max() < 1000 for array in weights.values())


def test_a_folder_is_not_taken_over_by_another_run(train, tmp_path):
    train()
    with pytest.raises(HyansError, match=r"other settings or data \(seed\)"):
        train(seed=5)
    with FileLock(tmp_path / "run" / ".lock"), pytest.raises(HyansError, match="another"):
        train()


def test_a_model_of_format_1_fine_tunes_under_its_own_rules(train, tmp_path):
    base = Checkpoint.open(RELEASED / "checkpoint-1").best_model()
    config = Config(**PRESETS["fine-tune"] | {"epochs": 1, "subjects": 100})
    tuned = Checkpoint.open(train(config=config, base=base)).best_model()
    assert (tuned.vocabulary.tokeniser.version, tuned.vocabulary.towers) == (1, None)
    export_bundle(tuned, tmp_path / "bundle", "cpu", 1)
    assert_has_learned_the_made_up_corpus(tmp_path / "bundle")


def test_headings_reach_the_phrase_bank_but_not_the_authors_counts(train, tmp_path):
    headings = write_records(tmp_path / "headings.jsonl", 20, fields={"reef": "coastal studies"})
    vocabulary = Checkpoint.open(train(headings=[headings])).vocabulary()
    assert "coastal studies" in vocabulary.towers.bank.spellings
    assert "coastal studies" not in vocabulary.lexicon.spellings
    with pytest.raises(HyansError, match=r"--headings: .*nowhere\.jsonl is not a file"):
        train("other", headings=[tmp_path / "nowhere.jsonl"])


def test_a_run_that_stops_before_its_towers_exports_and_resumes(train, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(finishing, "train_towers", interrupt)
        train()
    export_bundle(Checkpoint.open(tmp_path / "run").best_model(), tmp_path / "bundle", "cpu", 1)
    assert Engine(tmp_path / "bundle", "cpu", 1).parts.towers is None
    resumed, whole = (Checkpoint.open(train(name)).index for name in ("run", "whole"))
    assert (resumed.checksums, resumed.decoding) == (whole.checksums, whole.decoding)


def test_rows_that_cannot_be_used_are_counted_and_placed(train, tmp_path, capsys):
    rows = [*map(json.dumps, made_up_records(20)), "{oops", '{"title": "A", "keyphrases": ["?"]}']
    (tmp_path / "dirty.jsonl").write_text("\n".join(rows))
    train(records=tmp_path / "dirty.jsonl")
    said = capsys.readouterr().err
    assert "dirty.jsonl:21: " in said
    assert "dirty.jsonl:22: none of its keyphrases" in said
    assert "Read 20 training records; 2 rows could not be used" in said
