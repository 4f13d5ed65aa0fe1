import sys

import pytest

from service.cli import main


@pytest.fixture
def hyans(monkeypatch, capfd, tmp_path):
    """Runs `hyans predict` in this process, which saves starting Python.

    Gives the exit status, stdout and stderr.
    """

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["hyans", "predict", "--threads=1", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capfd.readouterr()

    monkeypatch.chdir(tmp_path)
    return run
