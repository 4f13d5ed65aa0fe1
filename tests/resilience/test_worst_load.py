"""The benchmark of the worst admitted load, at a size that shows only that it works."""

import pytest

from benchmarks import worst_load
from service.api.scheduling.cost import CostModel
from tests.resilience.load import assert_back_to_normal, record
from tests.servers import hyans_server


def test_the_benchmark_fills_the_limit_and_every_admitted_request_is_answered():
    kinds = worst_load.load_kinds(record(1)["abstract"], has_thesaurus=False)
    (numbers,) = (kind for kind in kinds if kind.name.startswith("numbers"))
    with hyans_server(max_work_in_flight=300) as server:
        figures = worst_load.measure(server, CostModel(5, 384, 16), numbers)
        assert_back_to_normal(server)
    assert figures.work == pytest.approx(300, abs=10)
    assert figures.failures == 0
    assert 0 < figures.peak_megabytes < worst_load.memory_limit_megabytes()
