"""The logic of `make check-gpu`, with the CPU on both sides, and the count of nodes."""

import re

import pytest

from benchmarks.speed import gpu, nodes
from model.errors import HyansError
from service.commands.flags import Device
from service.engine.engine import Engine


def result(**scores):
    return {"keyphrases": [{"text": text, "score": score} for text, score in scores.items()]}


def test_records_agree_if_their_phrases_do_in_any_order():
    expected = [result(a=0.5, b=0.499), result(a=0.5, b=0.2), result()]
    actual = [result(b=0.501, a=0.5), result(a=0.5), result()]
    assert gpu.agreement_of(expected, actual) == (2, 3, pytest.approx(0.002))


def test_the_cpu_agrees_with_itself_on_made_up_records(capsys):
    gpu.main(records=10, device=Device.CPU)
    report = capsys.readouterr().out
    assert "| The CPU again |" in report
    assert "| 10 of 10 |" in report
    assert re.search(r"\| A lone record, median \| [\d.,]+ ms \| [\d.,]+ ms \| [\d.]+x \|", report)


def test_a_device_that_gives_other_phrases_fails_the_check(monkeypatch, capsys):
    class Forgetful(Engine):
        def predict(self, records, options):
            results = super().predict(records, options)
            return [one | {"keyphrases": one["keyphrases"][1:]} for one in results]

    kinds = iter([Engine, Forgetful])
    monkeypatch.setattr(gpu, "Engine", lambda *given, **named: next(kinds)(*given, **named))
    with pytest.raises(HyansError, match="10 records got other phrases"):
        gpu.main(records=10, device=Device.CPU)
    assert "| 0 of 10 |" in capsys.readouterr().out


def test_the_nodes_of_the_encoders_loop_are_counted_apart(capsys):
    nodes.main()
    assert re.search(r"\| `encoder.onnx`, Scan body \| \d{3} \|", capsys.readouterr().out)
