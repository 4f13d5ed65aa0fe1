"""The soak benchmark, at a size that shows only that it works."""

import json

from benchmarks import soak
from tests.resilience.load import record
from tests.servers import hyans_server


def test_a_short_file_still_gives_distinct_records(tmp_path, capsys):
    file = tmp_path / "records.json"
    file.write_text(json.dumps([record(1), record(2)]))
    with hyans_server() as server:
        statuses = soak.soak(server, soak.distinct_bodies(soak.read_sample([file], 25)), 25, 4)

    assert statuses == {200: 25}
    assert "Cache misses: 25." in capsys.readouterr().out
