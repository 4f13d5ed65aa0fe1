"""Replays the Dockerfile without Docker, in a folder that stands for the image's root."""

import json
import os
import re
import shlex
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from tests.deploy.programs import ROOT, run


def read_stages():
    """The (keyword, arguments) of each stage, beginning with those that it inherits."""
    text = re.sub(r"^#.*\n|\\\n", "", (ROOT / "Dockerfile").read_text(), flags=re.MULTILINE)
    stages = {}
    for keyword, arguments in re.findall(r"^(\w+) (.*)$", text, re.MULTILINE):
        if keyword == "FROM":
            parent, name = arguments.split(" AS ")
            stage = stages[name] = list(stages.get(parent, []))
        else:
            stage.append((keyword, arguments))
    return stages


@dataclass
class Image:
    root: Path
    python_folder: Path  # Holds the `python` that stands for the base image's.
    env: dict[str, str] = field(default_factory=dict)
    config: dict[str, str] = field(default_factory=dict)  # USER, CMD and the like.

    def build(self, target):
        self.workdir = self.root
        self.env["PATH"] = os.pathsep.join([str(self.python_folder), os.defpath])
        steps = {"ENV": self._set_env, "WORKDIR": self._enter, "COPY": self._copy, "RUN": self._run}
        for keyword, arguments in read_stages()[target]:
            if keyword in steps:
                steps[keyword](arguments)
            else:
                self.config[keyword] = arguments
        return self

    def command(self, keyword):
        return json.loads(self.config[keyword][self.config[keyword].index("[") :])

    def _rooted(self, text):
        return re.sub(r"/(opt|src)\b", lambda path: f"{self.root}{path[0]}", text)

    def _set_env(self, arguments):
        for pair in shlex.split(self._rooted(arguments)):
            name, value = pair.split("=", 1)
            self.env[name] = value.replace("$PATH", self.env["PATH"])

    def _enter(self, path):
        self.workdir = Path(self._rooted(path))
        self.workdir.mkdir()

    def _run(self, script):
        if not script.startswith("useradd "):  # That would change this computer.
            env = os.environ | self.env  # pip may need this computer's index and certificates.
            run("sh", "-c", self._rooted(script), cwd=self.workdir, env=env, umask=0o022)

    def _copy(self, arguments):
        *sources, destination = arguments.split()
        if sources[0].startswith("--from="):
            assert sources[1:] == [destination], "a virtual environment cannot be moved"
            self._take_from_stage(sources[0].removeprefix("--from="))
            return
        for source in sources:
            assert f"!{source}" in (ROOT / ".dockerignore").read_text().splitlines()
            if (ROOT / source).is_dir():
                shutil.copytree(ROOT / source, self.workdir / destination)
            else:
                shutil.copy(ROOT / source, self.workdir / destination)

    def _take_from_stage(self, name):
        stage = Image(self.root, self.python_folder).build(name)
        shutil.rmtree(stage.workdir)
