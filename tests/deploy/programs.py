"""Running the programs that read the deployment files."""

import os
import subprocess
from functools import cache
from pathlib import Path

import yaml

from tests.needs import needs_program

ROOT = Path(__file__).resolve().parents[2]


def run(program, *arguments, **options):
    """What the program printed. It must succeed."""
    command = [needs_program(program), *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    assert done.returncode == 0, f"{' '.join(command)}\n{done.stdout}{done.stderr}"
    return done.stdout


def read_yaml(relative):
    return yaml.safe_load((ROOT / relative).read_text())


def kustomize(folder):
    """The objects that `kubectl apply -k` would send, by "Kind/name"."""
    objects = yaml.safe_load_all(_rendered(ROOT / "deploy/kubernetes" / folder))
    return {f"{each['kind']}/{each['metadata']['name']}": each for each in objects}


@cache
def _rendered(folder):
    return run("kubectl", "--kubeconfig", os.devnull, "kustomize", folder)
