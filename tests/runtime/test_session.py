"""The choice of device and graph. CUDA is played by a stand-in that computes on the CPU."""

import subprocess
import sys
from dataclasses import dataclass, field

import numpy as np
import onnxruntime
import pytest
from tests.runtime.bundles import INPUT_NAMES, write_punctuator

from judou.errors import DeviceError
from judou.runtime import session
from judou.runtime.bundle import open_bundle
from judou.runtime.session import Session

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
INPUTS = dict.fromkeys(INPUT_NAMES, np.array([[2, 4, 5, 3]], np.int64))


@dataclass
class Installation:
    has_cuda: bool = True
    cuda: str = "works"
    options: list = field(default_factory=list)
    outputs_bound_to: list = field(default_factory=list)


@pytest.fixture
def installation(monkeypatch):
    installed = Installation()

    class Binding(onnxruntime.IOBinding):
        def bind_output(self, name, device):
            installed.outputs_bound_to.append(device)
            super().bind_output(name, "cpu")

    class StandIn(onnxruntime.InferenceSession):
        def __init__(self, file, options, providers, **rest):
            self.on_cuda = providers[0] != CPU and installed.cuda != "falls back"
            if self.on_cuda and installed.cuda == "raises":
                raise RuntimeError("no CUDA-capable device")
            installed.options.append(options)
            super().__init__(file, options, [CPU], **rest)

        def get_providers(self):
            return [CUDA, CPU] if self.on_cuda else [CPU]

        def io_binding(self):
            return Binding(self)

    monkeypatch.setattr(onnxruntime, "InferenceSession", StandIn)
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: None)
    monkeypatch.setattr(
        onnxruntime, "get_available_providers", lambda: [CUDA] * installed.has_cuda + [CPU]
    )
    return installed


@pytest.fixture
def bundle(tmp_path):
    return lambda *precisions: open_bundle(write_punctuator(tmp_path / "1", precisions=precisions))


@pytest.mark.parametrize(
    ("asked", "precisions", "chosen"),
    [
        ("cuda", ["fp32", "fp16", "int8"], ("cuda", "fp16")),
        ("auto", ["fp32", "fp16", "int8"], ("cuda", "fp16")),
        ("cpu", ["fp32", "fp16", "int8"], ("cpu", "int8")),
        ("cuda", ["fp32", "int8"], ("cuda", "fp32")),
        ("cpu", ["fp32", "fp16"], ("cpu", "fp32")),
        ("auto", ["int8"], ("cpu", "int8")),
    ],
)
def test_the_fastest_graph_for_the_device_runs(installation, bundle, asked, precisions, chosen):
    opened = Session(bundle(*precisions), asked, 1)
    assert (opened.device, opened.precision) == chosen
    assert opened.run(INPUTS)["marks"].argmax(axis=-1).tolist() == [[0, 2, 3, 0]]
    assert installation.outputs_bound_to == (["cuda"] if opened.device == "cuda" else [])


@pytest.mark.parametrize(
    ("fault", "cause"), [("falls back", "could not start CUDA"), ("raises", "no CUDA-capable")]
)
def test_cuda_that_does_not_start_fails_or_warns(installation, bundle, caplog, fault, cause):
    installation.cuda, both = fault, bundle("fp32", "fp16")
    with pytest.raises(DeviceError, match=f"(?s){cause}.*JUDOU_DEVICE=cpu"):
        Session(both, "cuda", 1)
    fallback = Session(both, "auto", 1)
    assert (fallback.device, fallback.precision) == ("cpu", "fp32")
    assert cause in caplog.text


def test_a_build_without_cuda_names_the_package_to_install(installation, bundle, caplog):
    installation.has_cuda, plain = False, bundle("fp32")
    with pytest.raises(DeviceError, match="install 'onnxruntime-gpu"):
        Session(plain, "cuda", 1)
    assert (Session(plain, "auto", 1).device, caplog.text) == ("cpu", "")


def test_libraries_that_fail_to_load_are_named_on_standard_error(
    installation, bundle, monkeypatch, capsys
):
    monkeypatch.setattr(onnxruntime, "preload_dlls", lambda: print("Failed to load libcudnn"))
    Session(bundle("fp32"), "cuda", 1)
    assert capsys.readouterr() == ("", "Failed to load libcudnn\n")


def test_a_bundle_with_no_graph_for_cuda(installation, bundle):
    with pytest.raises(DeviceError, match="lists no graph that runs on cuda"):
        Session(bundle("int8"), "cuda", 1)


def test_both_packages_at_once_are_refused(bundle, tmp_path, monkeypatch):
    for name in ("onnxruntime", "onnxruntime_gpu"):
        (record := tmp_path / f"{name}-1.0.dist-info").mkdir()
        (record / "METADATA").write_text(f"Name: {name}\nVersion: 1.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    session._check_installation.cache_clear()
    with pytest.raises(DeviceError, match="uninstall both"):
        Session(bundle("fp32"), "cpu", 1)


def test_threads_are_counted_out_and_do_not_spin(installation, bundle):
    Session(bundle("fp32"), "cpu", 2)
    (options,) = installation.options
    assert options.intra_op_num_threads == 2
    assert options.get_session_config_entry("session.intra_op.allow_spinning") == "0"


SHOW_TELEMETRY_AT_IMPORT = """
import os, sys

class Watcher:
    def find_spec(name, *_):
        if name == "onnxruntime":
            sys.exit(os.environ.get("ORT_DISABLE_TELEMETRY", "unset"))

sys.meta_path.insert(0, Watcher)
import {package}, onnxruntime
"""


@pytest.mark.parametrize("package", ["judou", "judou_export"])
def test_telemetry_is_off_before_onnx_runtime_is_imported(package, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    program = SHOW_TELEMETRY_AT_IMPORT.format(package=package)
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).stderr == b"1\n"
