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


def test_the_cuda_image_looks_for_the_driver_where_gke_mounts_it():
    assert "/usr/local/nvidia/lib64" in Image("cuda").env["LD_LIBRARY_PATH"].split(":")


@pytest.mark.parametrize("target", ["cpu", "cuda", "export"])
def test_onnx_runtimes_telemetry_is_off(target):
    assert Image(target).env["ORT_DISABLE_TELEMETRY"] == "1"


@pytest.mark.parametrize("target", ["cpu", "cuda", "export"])
def test_the_chart_runs_as_the_images_own_user(target):
    context = pod_of(render())["spec"]["securityContext"]
    assert Image(target).last("USER") == f"{context['runAsUser']}:{context['runAsGroup']}"


def test_the_chart_asks_for_this_version_of_the_image():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == version
    assert container_of(render())["image"] == f"judou:{version}"
