"""Rendering the chart, and finding the programs that the deployment tests run."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import pytest
import yaml

ROOT = Path(__file__).parents[2]
CHART = ROOT / "helm/judou"
GPU = CHART / "values-gpu.yaml"
EVERYTHING = ROOT / "scripts/everything-on.yaml"
VARIANTS = {
    "cpu": [],
    "gpu": [GPU],
    "everything": [EVERYTHING],
    "gpu-everything": [EVERYTHING, GPU],
}

Manifest = dict[str, Any]


class RenderError(Exception):
    """Helm refused the values."""


def program(name: str) -> str:
    """Skip the test if the program is missing."""
    path = os.pathsep.join([os.environ["PATH"], sysconfig.get_path("scripts")])
    return shutil.which(name, path=path) or pytest.skip(f"{name} is not on PATH; see .ci/tools")


def run(name: str, *args: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
    command = [program(name), *map(str, args)]
    return subprocess.run(command, input=stdin, cwd=ROOT, capture_output=True, encoding="utf-8")


def render_text(
    *files: Path, release: str = "judou", namespace: str = "voice", **values: Any
) -> str:
    options = [f"--values={file}" for file in (*files, "-")]
    stdin = json.dumps(values, ensure_ascii=False)
    done = run(
        "helm", "template", release, CHART, f"--namespace={namespace}", *options, stdin=stdin
    )
    if done.returncode:
        raise RenderError(done.stderr)
    return done.stdout


def render(*files: Path, **values: Any) -> list[Manifest]:
    return list(yaml.safe_load_all(render_text(*files, **values)))


def only(manifests: list[Manifest], kind: str) -> Manifest:
    (found,) = (manifest for manifest in manifests if manifest["kind"] == kind)
    return found


def pod_of(manifests: list[Manifest], kind: str = "Deployment") -> Manifest:
    manifest = only(manifests, kind)
    return manifest if kind == "Pod" else manifest["spec"]["template"]


def container_of(manifests: list[Manifest], kind: str = "Deployment") -> Manifest:
    (container,) = pod_of(manifests, kind)["spec"]["containers"]
    return container


def plain_variables(container: Manifest) -> dict[str, str]:
    """The variables whose values are in the manifest, as the kubelet would pass them."""
    given = (each for each in container.get("env", []) if "value" in each)
    return {each["name"]: each["value"].replace("$$", "$") for each in given}
