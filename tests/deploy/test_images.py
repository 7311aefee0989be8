import tomllib

import pytest
import yaml
from tests.deploy.chart import CHART, ROOT, container_of, pod_of, render, run
from tests.deploy.images import Image, stages


def test_hadolint_accepts_the_dockerfile():
    done = run("hadolint", "Dockerfile")
    assert done.returncode == 0, done.stdout


def test_hadolint_would_reject_a_root_user():
    as_root = (ROOT / "Dockerfile").read_text().replace("USER 10001:10001", "USER root")
    done = run("hadolint", "-", stdin=as_root)
    assert done.returncode and "DL3002" in done.stdout


def test_the_default_target_is_cpu():
    assert list(stages())[-1] == "cpu"


@pytest.mark.parametrize(
    ("target", "runtime"), [("cpu", "onnxruntime"), ("cuda", "onnxruntime-gpu")]
)
def test_a_serving_image_has_one_runtime_and_no_torch(target, runtime):
    heavy = ("onnxruntime", "torch", "transformers")
    assert [name for name in Image(target).packages() if name.startswith(heavy)] == [runtime]


def test_only_the_cuda_image_has_cudas_libraries():
    assert {"nvidia-cuda-runtime", "nvidia-cudnn-cu13"} <= Image("cuda").packages().keys()
    assert not [name for name in Image("cpu").packages() if name.startswith("nvidia")]


def test_the_cuda_image_looks_for_the_driver_where_gke_mounts_it():
    assert "/usr/local/nvidia/lib64" in Image("cuda").env["LD_LIBRARY_PATH"].split(":")


@pytest.mark.parametrize("target", ["cpu", "cuda", "export"])
def test_onnx_runtimes_telemetry_is_off(target):
    assert Image(target).env["ORT_DISABLE_TELEMETRY"] == "1"


def test_the_build_context_holds_what_the_dockerfile_copies():
    kept = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if "!" in line}
    copies = [copy for stage in stages().values() for copy in stage["COPY"]]
    sources = {source for copy in copies for source in copy.split()[:-1]} | {"requirements"}
    assert sources == kept
    assert [source for source in sources if not (ROOT / source).exists()] == []


@pytest.mark.parametrize("target", ["cpu", "cuda", "export"])
def test_the_chart_runs_as_the_images_own_user(target):
    context = pod_of(render())["spec"]["securityContext"]
    assert Image(target).last("USER") == f"{context['runAsUser']}:{context['runAsGroup']}"


def test_the_chart_asks_for_this_version_of_the_image():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version
    assert container_of(render())["image"] == f"judou:{version}"
