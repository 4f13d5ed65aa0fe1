import numpy as np
import pytest

from model.evaluation.calibration import expected_calibration_error
from model.evaluation.matching import Gold, Prediction, Verdict
from model.evaluation.protocol import Protocol
from model.evaluation.scoring import score
from model.record import Record

TREES = Record(
    title="Pruning apple trees",
    abstract="Winter pruning raises the yield of orchards.",
    keyphrases=("apple tree", "pruning", "Pruning", "horticulture"),
)
BEES = Record(title="Honey bees dance", keyphrases=("honey bees",))


def phrases(*texts):
    return [Prediction(text) for text in texts]


def values(scores):
    return {name: estimate.value for name, estimate in scores.metrics.items()}


def f1(precision, recall):
    return 200 * precision * recall / (precision + recall)


# Present: wrong, right, right against 2 gold; and right against 1. Absent: right against 1; none.
RANKINGS = [phrases("yield", "horticulture", "apple trees", "pruning"), phrases("honey bee")]
CUTS = [phrases("yield", "apple trees"), phrases("honey bee")]


def test_chan_pads_to_k_and_takes_f1_of_the_means():
    scores = score([TREES, BEES], RANKINGS, CUTS, Protocol.CHAN)
    assert values(scores["present"]) == pytest.approx(
        {"f1@5": f1(0.3, 1), "f1@10": f1(0.15, 1), "f1@m": 75, "f1@o": 75, "r@50": 100}
    )
    assert values(scores["absent"]) == pytest.approx(
        {"f1@5": f1(0.1, 0.5), "f1@10": f1(0.05, 0.5), "f1@m": 0, "f1@o": 50, "r@50": 50}
    )


def test_meng_does_not_pad_and_leaves_out_records_without_gold():
    scores = score([TREES, BEES], RANKINGS, CUTS, Protocol.MENG)
    assert values(scores["present"]) == pytest.approx(
        {"f1@5": 90, "f1@10": 90, "f1@m": 75, "f1@o": 75, "r@50": 100}
    )
    assert values(scores["absent"]) == pytest.approx(
        {"f1@5": 100, "f1@10": 100, "f1@m": 0, "f1@o": 100, "r@50": 100}
    )


def test_meng_has_no_score_when_no_record_has_gold_of_a_kind():
    assert score([BEES], RANKINGS[1:], CUTS[1:], Protocol.MENG)["absent"].metrics == {}


def test_the_top_k_is_taken_after_filtering_and_splitting():
    noise = phrases("yield", "yields", "a, b", "<unk>", "soil", "frost", "rain", "wind", "orchards")
    judged = Gold(TREES).judge([*noise, *phrases("pruning")], [])
    assert [verdict.correct for verdict in judged["present"].ranking] == [False, False, True]


@pytest.mark.parametrize(
    ("key", "kind"),
    [
        ("appl tree", "present"),
        ("orchard", "present"),
        ("app", "absent"),
        ("tree winter", "absent"),
    ],
)
def test_a_present_phrase_is_whole_words_within_one_field(key, kind):
    assert Gold(TREES).kind(key) == kind


def test_the_interval_is_that_of_a_proportion_when_records_are_right_or_wrong():
    rankings = [phrases("honey bees"), phrases("dance")] * 200
    first, again = (score([BEES] * 400, rankings, rankings)["present"] for _ in range(2))
    half_width = 100 * 1.96 * (0.25 / 400) ** 0.5
    assert first.metrics["r@50"] == pytest.approx((50, 50 - half_width, 50 + half_width), abs=0.6)
    assert first == again


def test_calibration_error_weighs_bins_by_their_size():
    verdicts = [Verdict(True, 1.0), Verdict(False, 0.9), Verdict(False, 0.0), Verdict(False, 0.25)]
    assert expected_calibration_error(verdicts) == pytest.approx(0.5 * 0.45 + 0.25 * 0.25)


def test_true_probabilities_are_calibrated():
    scores, chance = np.random.default_rng(1).random((2, 20_000))
    assert expected_calibration_error(list(map(Verdict, chance < scores, scores))) < 0.015


def test_calibration_is_measured_on_ranking_and_cut_apart():
    ranking = [Prediction("honey bees", 0.8), Prediction("dance", 0.4)]
    scores = score([BEES], [ranking], [ranking[:1]])
    assert scores["present"].calibration_error == pytest.approx(0.3)
    assert scores["present"].cut_calibration_error == pytest.approx(0.2)
    assert scores["absent"].calibration_error is None
