"""The ways that only a GPU or a released bundle takes through the backend, run on the CPU."""

import logging
from pathlib import Path

import pytest

from export import onnx_backend, sessions
from export.bundle import open_bundle
from export.exporter import export_bundle
from export.onnx_backend import OnnxBackend, open_backend
from export.parity import check_parity
from model.errors import HyansError
from model.network.torch_backend import TorchBackend
from model.training.start import restored_network
from tests.made_up import untrained


@pytest.fixture(scope="module", params=["new", "format 1"])
def folder(request, tmp_path_factory):
    if request.param == "format 1":
        return Path(__file__).with_name("released") / "bundle-1"
    folder = tmp_path_factory.mktemp("backend") / "bundle"
    export_bundle(untrained(), folder, "cpu", 1)
    return folder


@pytest.mark.parametrize("bound", [False, True])
def test_plain_and_bound_sessions_agree_with_torch(folder, bound):
    model, backend = open_bundle(folder).trained_model(), OnnxBackend(folder, "cpu", 1, bound=bound)
    backend.try_graphs()
    assert check_parity(TorchBackend(restored_network(model, plain=True)), backend, model) < 3e-4


@pytest.fixture(params=["lanes", "previous"], ids=["encoder", "decoder"])
def gpu_that_cannot_run(request, monkeypatch):
    """Sessions for CUDA start, on the CPU, and one of the graphs fails when it is first run."""

    class Failing(sessions.BoundSession):
        def __init__(self, path, device, threads, resident):
            super().__init__(path, "cpu", threads, resident)

        def run(self, inputs):
            if request.param in self.inputs:
                raise RuntimeError("no kernel image is available")
            return super().run(inputs)

    monkeypatch.setattr(onnx_backend, "load_cuda", lambda: None)
    monkeypatch.setattr(onnx_backend, "BoundSession", Failing)


def test_auto_falls_back_and_says_why(folder, gpu_that_cannot_run, caplog):
    with caplog.at_level(logging.INFO, "hyans"):
        assert open_backend(folder, "auto", 1).device == "cpu"
    assert "Running on cpu: the graphs load on cuda but do not run: no kernel image" in caplog.text


def test_cuda_fails_at_the_start_and_says_why(folder, gpu_that_cannot_run):
    with pytest.raises(HyansError, match=r"--device cuda cannot be used: .* no kernel image"):
        open_backend(folder, "cuda", 1)
