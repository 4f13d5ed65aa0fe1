import tomllib
from pathlib import Path

import pytest

from service.engine.fingerprint import PACKAGES, code_digest


@pytest.fixture
def root(tmp_path):
    for package in PACKAGES:
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_bytes(b"# A package.\n")
    return tmp_path


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_every_package_that_ships_is_hashed():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())
    assert set(project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]) == set(PACKAGES)


@pytest.mark.parametrize("package", PACKAGES)
@pytest.mark.parametrize("name", ["rule.py", "new/folder/rule.py", "new/words.txt", "ranker.json"])
def test_an_edit_counts_wherever_the_file_lies(root, package, name):
    write(root / package / name, "1")
    before = code_digest(root)
    write(root / package / name, "2")
    assert code_digest(root) != before


def test_replicas_of_one_release_agree(root):
    before = code_digest(root)
    write(root / "model/__pycache__/rule.cpython-311.pyc", "compiled here")
    write(root / "model/.DS_Store", "left by a file manager")
    (root / "model/__init__.py").write_bytes(b"# A package.\r\n")
    assert code_digest(root) == before
