"""The real programs, started as the rendered pods would start them."""

import json
import shutil
from contextlib import contextmanager

import pytest
from tests.deploy.chart import EVERYTHING, container_of, pod_of, render
from tests.deploy.images import Image
from tests.deploy.sandbox import running_pod
from tests.servers import eventually

from judou.runtime.store import BUILT_IN_STORE, list_versions

KEY = {"JUDOU_API_KEY": "made from a file\n"}
PROBES = ("startupProbe", "readinessProbe", "livenessProbe")


@pytest.fixture
def volumes(tmp_path):
    """Writable by anyone, so that only a read-only mount can stop a write."""
    folders = {name: tmp_path / name for name in ("models", "ontologies", "data")}
    for folder in folders.values():
        folder.mkdir()
        folder.chmod(0o777)
    return folders


@contextmanager
def started(manifests, volumes, env):
    for manifest in manifests:
        if manifest["metadata"]["name"] == "judou-ontologies":
            for name, content in manifest["data"].items():
                (volumes["ontologies"] / name).write_text(content, "utf-8")
    spec, folder = pod_of(manifests)["spec"], volumes["models"].parent
    with running_pod(spec, Image("cpu"), volumes, env, folder) as pod:
        eventually(lambda: pod.process.poll() is not None or pod.log.stat().st_size)
        eventually(lambda: pod.process.poll() is not None or pod.probe("startupProbe") == 200)
        yield pod


def health_check(pod):
    return pod.execute(*json.loads(Image("cpu").last("HEALTHCHECK").partition("CMD")[2]))


def helm_test(pod, manifests, **env):
    return pod.execute(*container_of(manifests, "Pod")["command"], **env)


def test_the_default_pod_passes_its_probes_and_drains(volumes):
    manifests = render()
    with started(manifests, volumes, {}) as pod:
        assert [pod.probe(name) for name in PROBES] == [200] * 3, pod.log.read_text()
        assert health_check(pod).returncode == 0
        assert helm_test(pod, manifests).returncode == 0

        pod.terminate()
        eventually(lambda: pod.probe("readinessProbe") == 503, seconds=5)
        assert pod.probe("livenessProbe") == 200
        assert "503" in health_check(pod).stderr
        assert pod.process.wait(pod_of(manifests)["spec"]["terminationGracePeriodSeconds"]) == 0


def test_a_pod_with_everything_on_serves_from_its_volumes_and_writes_only_to_tmp(volumes):
    built_in = max(list_versions(BUILT_IN_STORE / "navigation").items())[1]
    for version in ("70", "71"):
        shutil.copytree(built_in, volumes["models"] / "navigation" / version)
    manifests = render(EVERYTHING, models={"pin": {"navigation": 70}}, server={"drainSeconds": 0})
    with started(manifests, volumes, KEY) as pod:
        assert [pod.probe(name) for name in PROBES] == [200] * 3, pod.log.read_text()
        tested = helm_test(pod, manifests)
        assert tested.returncode == 0 and "navigation@70 on cpu" in tested.stdout, tested.stderr
        assert "401" in helm_test(pod, manifests, JUDOU_API_KEY="wrong").stderr

        assert pod.execute("id", "-u").stdout == "10001\n"
        skipped = ("(", "-path", "/proc", "-o", "-path", "/sys", "-o", "-path", "/dev", ")")
        search = ("/", "-maxdepth", "3", *skipped, "-prune", "-o", "-writable", "-type", "d")
        assert pod.execute("find", *search, "-print", "-prune").stdout.split() == ["/tmp"]

        pod.terminate()
        assert pod.process.wait(30) == 0


def test_a_pod_that_cannot_start_says_why_and_passes_no_probe(volumes):
    with started(render(models={"pin": {"navigation": 99}}), volumes, {}) as pod:
        assert pod.process.wait(30) == 1
        assert "navigation@99 is pinned" in pod.log.read_text()


def test_the_training_job_writes_a_bundle_to_the_model_volume(volumes, tmp_path):
    pytest.importorskip("torch")
    turns = [
        {"text": f"{verb}{singer}的歌", "semantic": [["inform", "歌手", singer]]}
        for verb in ("播放", "我想听", "来一首", "放", "找一下")
        for singer in ("王菲", "张学友", "陈奕迅", "林忆莲", "周杰伦", "刘德华")
    ]
    (volumes["data"] / "turns.jsonl").write_text("\n".join(map(json.dumps, turns)))
    args = [*container_of(render(EVERYTHING), "Job")["args"][:-2], "--minutes", "0.01"]
    spec = pod_of(render(EVERYTHING, training={"args": args}), "Job")["spec"]
    with running_pod(spec, Image("export"), volumes, {"OMP_NUM_THREADS": "1"}, tmp_path) as pod:
        assert pod.process.wait(300) == 0, pod.log.read_text()
    bundle = volumes["models"] / "music/1"
    assert list(bundle.parent.iterdir()) == [bundle]
    assert bundle.stat().st_uid == spec["securityContext"]["runAsUser"]
    assert json.loads((bundle / "manifest.json").read_text("utf-8"))["task"] == "understanding"
