"""When an output is continued, and when it is left alone."""

from collections import Counter
from dataclasses import replace

import pytest

from model.errors import HyansError
from service.bulk.inputs import Inputs, ReadingSettings
from service.bulk.outcomes import OutputChunk
from service.bulk.output import open_output
from service.bulk.state import State, state_path
from service.bulk.writers import result_writer

FRESH = State("digest", {"max-present": 10, "shard": "0/1"})
ROW = b'{"id":1}\n'
CHUNK = OutputChunk(ROW, Counter(ok=1), "model")


def opened(path, fresh=FRESH):
    return open_output(path, result_writer(path), fresh)


@pytest.fixture
def begun(tmp_path):
    path = tmp_path / "out.jsonl"
    with opened(path) as output:
        output.append(CHUNK)
    return path


def assert_refused(path, cause, fresh=FRESH):
    before = path.read_bytes()
    with pytest.raises(HyansError, match=cause), opened(path, fresh):
        pass
    assert path.read_bytes() == before


def test_what_follows_the_counted_rows_is_cut_off(begun):
    begun.write_bytes(ROW + b'{"id":2}\n{"id":3,"sta')
    with opened(begun) as output:
        assert output.state.records == 1
        output.append(CHUNK)
    assert begun.read_bytes() == ROW * 2


def test_a_csv_file_has_one_header(tmp_path):
    path = tmp_path / "out.csv"
    for _ in range(2):
        with opened(path) as output:
            output.append(CHUNK)
    assert path.read_bytes() == result_writer(path).header + ROW * 2


def test_changed_inputs_and_options_are_refused(begun):
    assert_refused(begun, "input files have changed", replace(FRESH, inputs="other"))
    assert_refused(
        begun, r"\(--shard\)", replace(FRESH, settings=FRESH.settings | {"shard": "1/2"})
    )
    assert_refused(begun, "pipe", None)


def test_inputs_are_compared_by_content(tmp_path):
    def digest_of(content):
        (tmp_path / "in.txt").write_text(content)
        return Inputs([str(tmp_path / "in.txt")], ReadingSettings()).digest()

    assert digest_of("wheat") == digest_of("wheat") != digest_of("wheel")


@pytest.mark.parametrize("content", [b"my own notes, and more of them", b'{"id":2}\n', b"{"])
def test_a_replaced_output_is_left_alone(begun, content):
    begun.write_bytes(content)
    assert_refused(begun, "has been changed")


def test_a_finished_output_is_never_cut(begun):
    with opened(begun) as output:
        output.finish()
    begun.write_bytes(ROW + b"my own line\n")
    assert_refused(begun, "has been changed")


def test_a_file_without_a_state_is_left_alone(begun):
    state_path(begun).unlink()
    assert_refused(begun, "exists")


def test_deleting_the_output_starts_again(begun):
    begun.unlink()
    with opened(begun, replace(FRESH, inputs="other")) as output:
        assert output.state.records == 0


def test_a_second_run_is_locked_out(begun):
    with opened(begun):
        assert_refused(begun, "locked")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("notes", "not from hyans"), ('{"format": "hyans-resume", "version": 99}', "newer")],
)
def test_a_state_that_cannot_be_read_is_named(begun, content, cause):
    state_path(begun).write_text(content)
    assert_refused(begun, cause)
