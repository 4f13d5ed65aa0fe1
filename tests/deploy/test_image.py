"""The Dockerfile's own install and start commands, in a clean environment and not as root."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.deploy.dockerfile import Image, read_stages
from tests.deploy.programs import run
from tests.needs import needs_program
from tests.servers import Hyans, free_port


def python_for_everyone():
    """A Python in root's home, as pyenv keeps it, is out of the image user's reach."""
    python = Path(sys.executable).resolve()
    hidden = any(not folder.stat().st_mode & 0o001 for folder in python.parents)
    return needs_program("/usr/bin/python3") if hidden and os.geteuid() == 0 else python


@pytest.fixture(scope="module")
def image():
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        (root / "base").mkdir()
        (root / "base/python").symlink_to(python_for_everyone())
        yield Image(root, root / "base").build("cpu")


@pytest.fixture(scope="module")
def scratch(image):
    """The container's home, temporary and working folder: writable, so that a write would show."""
    folder = image.root / "scratch"
    folder.mkdir()
    folder.chmod(0o777)
    return folder


def inside(image, scratch, command, port):
    """The command with the image's variables alone, as the image's user unless we are not root."""
    user, group = image.config["USER"].split(":")
    become = [needs_program("setpriv"), f"--reuid={user}", f"--regid={group}", "--clear-groups"]
    env = image.env | {"HOME": scratch, "TMPDIR": scratch}
    env |= {"HYANS_HOST": "127.0.0.1", "HYANS_PORT": port}
    clean = ["env", "-i", f"--chdir={scratch}", *(f"{name}={value}" for name, value in env.items())]
    return [*(become if os.geteuid() == 0 else []), *clean, *command]


def is_healthy(image, scratch, port):
    check = inside(image, scratch, image.command("HEALTHCHECK"), port)
    return subprocess.run(check, capture_output=True, timeout=30).returncode == 0


def test_the_image_serves_phrases_writes_nothing_and_stops_cleanly(image, scratch, tmp_path):
    port = free_port()
    start = inside(image, scratch, image.command("ENTRYPOINT") + image.command("CMD"), port)
    server = Hyans(start, port, tmp_path, env=None)
    with server.client, server.running():
        result = server.client.post("/keyphrases", json={"title": "Graph neural networks"}).json()
        assert result["keyphrases"]
        assert server.client.get("/").is_success
        assert "\nUid:\t0\t" not in Path(f"/proc/{server.process.pid}/status").read_text()
        assert is_healthy(image, scratch, port)
        assert server.stop() == 0

    assert not is_healthy(image, scratch, port)
    assert list(scratch.iterdir()) == []


def test_the_image_holds_no_torch_and_no_cuda(image):
    installed = run(str(image.root / "opt/hyans/bin/pip"), "freeze").lower()
    assert "onnxruntime" in installed
    assert "torch" not in installed
    assert "nvidia" not in installed
    assert list(image.root.rglob("*providers_cuda*")) == []


def test_the_image_listens_on_the_port_it_exposes(image):
    assert image.env["HYANS_HOST"] == "0.0.0.0"
    assert image.env["HYANS_PORT"] == image.config["EXPOSE"]


def test_the_default_target_is_the_cpu_one():
    assert list(read_stages())[-1] == "cpu"


def test_the_gpu_target_differs_only_in_its_libraries_and_device():
    """Its gigabytes of CUDA wheels are not worth installing where no GPU can try them."""
    stages = read_stages()
    [(_, copied), (_, variables)] = [step for step in stages["gpu"] if step not in stages["cpu"]]
    assert copied.startswith("--from=install-gpu ")
    assert '".[cuda]"' in stages["install-gpu"][-1][1]
    assert "HYANS_DEVICE=cuda" in variables
