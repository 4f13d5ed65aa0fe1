"""The learned folder as a stored format."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

from model.errors import HyansError
from model.text.tokens import tokeniser
from model.thesaurus.folder import format as folder_format
from model.thesaurus.folder.arrays import pack
from model.thesaurus.folder.format import LearnedFolder, check_writable, write_folder
from model.thesaurus.index import ModelParts, ThesaurusIndex
from model.thesaurus.loading import load_thesaurus
from tests.model.thesaurus import made_up
from tests.model.thesaurus.test_learning import REEFS

# Written by the first release that had the format, from 40 made-up records. Never write it again.
RELEASED = Path(__file__).with_name("released") / "learned-1"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "learned")


def scores(thesaurus):
    return next(thesaurus.rank(made_up.documents([REEFS]))).scores.tolist()


def test_a_folder_loads_as_it_was_written(tmp_path):
    parts, notices = made_up.model(), []
    learned = made_up.learned(30, parts)
    write_folder(tmp_path, learned, parts)
    stored = LearnedFolder.open(tmp_path)
    assert (stored.concepts(), stored.records()) == (learned.concepts, learned.records)
    assert pack(stored.index()) == pack(learned.index)
    assert load_thesaurus(tmp_path, parts, notices.append).size == len(learned.concepts)
    assert notices == []


def test_a_folder_without_records_is_the_same_as_its_file(tmp_path):
    parts = made_up.model()
    write_folder(tmp_path / "folder", made_up.learned(0, parts), parts)
    paths = (tmp_path / "folder", made_up.write_thesaurus(tmp_path / "thesaurus.ttl"))
    prepared, read = (load_thesaurus(path, parts, print) for path in paths)
    assert (prepared.fingerprint, scores(prepared)) == (read.fingerprint, scores(read))


@pytest.mark.parametrize("seed", [0, 1, None], ids=["its model", "other towers", "no towers"])
def test_the_released_folder_serves_any_model(seed):
    notices = []
    thesaurus = load_thesaurus(RELEASED, made_up.model(seed), notices.append)
    assert set(made_up.labels_for(thesaurus, REEFS)) == {"Coral reefs", "Marine biology"}
    assert seed == 0 or "hyans learn" in notices[0]


def test_the_released_folder_serves_the_first_tokenisation():
    assert load_thesaurus(RELEASED, ModelParts(tokeniser(1), None), print).size == 11


def test_an_index_that_would_differ_has_another_key():
    """If this fails, raise INDEX_VERSION."""
    stored, parts = LearnedFolder.open(RELEASED), made_up.model()
    concepts = stored.concepts()
    index = ThesaurusIndex.of(concepts, parts).with_records(stored.records(), concepts, parts)
    if parts.index_key == stored.manifest.index_key:
        old, new = (safetensors.numpy.load(pack(one)) for one in (stored.index(), index))
        assert old.keys() == new.keys()
        for name, array in old.items():
            tolerance = 1 if array.dtype == np.int8 else 1e-3
            np.testing.assert_allclose(new[name], array, atol=tolerance, rtol=0, err_msg=name)


@pytest.mark.parametrize("part", ["concepts", "records", "rankers", "index"])
def test_damage_to_any_part_is_found(tmp_path, part):
    write_folder(tmp_path, made_up.learned(8, made_up.model()), made_up.model())
    (path,) = tmp_path.glob(f"{part}-*")
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(HyansError, match=f"{path.name} is damaged"):
        load_thesaurus(tmp_path, made_up.model(), print)


def test_a_newer_format_is_neither_read_nor_overwritten(folder):
    path = folder / "thesaurus.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 99}))
    for use in (LearnedFolder.open, check_writable):
        with pytest.raises(HyansError, match="of a newer hyans"):
            use(folder)


def test_a_write_that_is_cut_short_leaves_the_earlier_folder(folder, monkeypatch):
    parts, write = made_up.model(), folder_format.write_atomically

    def failing_at_the_end(path, content):
        if path.name == "thesaurus.json":
            raise OSError("No space left on device")
        write(path, content)

    before = scores(load_thesaurus(folder, parts, print))
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(folder_format, "write_atomically", failing_at_the_end)
        write_folder(folder, made_up.learned(8, parts), parts)
    assert scores(load_thesaurus(folder, parts, print)) == before

    write_folder(folder, made_up.learned(4, parts), parts)
    assert len(LearnedFolder.open(folder).records()) == 4
    assert len(list(folder.iterdir())) == 5


def test_a_folder_of_other_files_is_not_written_to(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(HyansError, match="holds other files"):
        check_writable(tmp_path)
