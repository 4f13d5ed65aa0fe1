"""The published scores of catSeqTG-2RF1 (Chan et al. 2019), from its authors' own outputs."""

from statistics import mean

import pytest

from tests.model.evaluation.command import scores
from tests.needs import needs_shared

SEEDS = (1234, 5678, 9527)
COLUMNS = [(kind, metric) for kind in ("present", "absent") for metric in ("f1@5", "f1@m")]
PUBLISHED = {
    "inspec": [25.3, 30.1, 1.2, 2.1],
    "krapivin": [30.0, 36.9, 3.0, 5.3],
    "semeval": [28.7, 32.9, 2.1, 3.0],
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_row_is_reproduced(name):
    folder = needs_shared("corpus/reference")
    gold = folder / f"{name}.gold.jsonl"
    flags = ["--stemmed-gold"] if name == "semeval" else []
    runs = [scores(gold, "--predictions", folder / f"{name}.seed{s}.jsonl", *flags) for s in SEEDS]
    row = [mean(run[kind][metric] for run in runs) for kind, metric in COLUMNS]
    assert row == pytest.approx(PUBLISHED[name], abs=0.1)
