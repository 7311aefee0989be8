"""Install, upgrade and roll back the chart on a throwaway API server.

python -m scripts.rehearse_release [OPTIONS FOR helm install]
"""

import shutil
import sys
from pathlib import Path
from typing import Any

from scripts.control_plane import PROGRAMS, CommandError, ControlPlane, control_plane, wait_for

ROOT = Path(__file__).parents[1]
CHART = ROOT / "helm/judou"
GPU = f"--values={CHART / 'values-gpu.yaml'}"
EVERYTHING = f"--values={ROOT / 'scripts/everything-on.yaml'}"

_NEW_IMAGES = ("--set=image.tag=next-cuda", "--set=training.imageTag=next-export")
_PARTS = "deployment,service,serviceaccount,configmap,pdb,hpa,ingress,networkpolicy,job"


class RehearsalError(Exception):
    """The cluster is not as it should be after a step."""


def rehearse(cluster: ControlPlane, *install_options: str) -> None:
    def step(title: str, *args: object) -> str:
        cluster.run("helm", *args)
        revision = wait_for(lambda: _admitted_revision(cluster), f"a pod after {title!r}")
        print(f"{title}: pods of {revision} admitted")
        return revision

    first = step("install", "install", "judou", CHART, *install_options)
    first_parts = _parts(cluster)

    full = step("turn everything on", "upgrade", "judou", CHART, EVERYTHING)
    wait_for(lambda: _pods(cluster, "app.kubernetes.io/component=training"), "the training pod")
    same = step("change nothing", "upgrade", "judou", CHART, EVERYTHING)
    _expect(same == full, "an upgrade that changed nothing replaced the pods")

    places = cluster.folder / "places.json"
    places.write_text('["机场"]', "utf-8")
    ontology = rf"--set-file=ontologies.files.places\.json={places}"
    edited = step("edit an ontology", "upgrade", "judou", CHART, EVERYTHING, ontology)
    _expect(edited != full, "a new ontology did not replace the pods")

    step("move to GPUs and a new image", "upgrade", "judou", CHART, EVERYTHING, GPU, *_NEW_IMAGES)

    restored = step("roll back to the install", "rollback", "judou", 1)
    _expect(restored == first, "the rollback did not restore the first pods")
    _expect(_parts(cluster) == first_parts, "the rollback left other objects than the install")

    cluster.run("helm", "uninstall", "judou")
    _expect(not _parts(cluster), "uninstalling left objects behind")
    print("uninstall: nothing left")


def _admitted_revision(cluster: ControlPlane) -> str | None:
    """The hash of the Deployment's pod template, once a pod has been made from it."""
    deployment, key = cluster.get("deployment", "judou"), "deployment.kubernetes.io/revision"
    if deployment["status"].get("observedGeneration") != deployment["metadata"]["generation"]:
        return None
    for condition in deployment["status"].get("conditions", []):
        _expect("violates PodSecurity" not in condition["message"], condition["message"])
    replica_sets = [each["metadata"] for each in cluster.get("replicasets")["items"]]
    newest = max(replica_sets, key=lambda metadata: int(metadata["annotations"][key]))
    revision = str(newest["labels"]["pod-template-hash"])
    return revision if _pods(cluster, f"pod-template-hash={revision}") else None


def _pods(cluster: ControlPlane, selector: str) -> Any:
    return cluster.get("pods", f"--selector={selector}")["items"]


def _parts(cluster: ControlPlane) -> str:
    kinds, selector = f"{_PARTS},servicemonitor,prometheusrule", "app.kubernetes.io/instance=judou"
    return cluster.run("kubectl", "get", kinds, f"--selector={selector}", "--output=name")


def _expect(condition: bool, fault: str) -> None:
    if not condition:
        raise RehearsalError(fault)


def main() -> None:
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        sys.exit(f"{', '.join(missing)} not found; run .ci/tools and put .tools/bin on PATH")
    try:
        with control_plane() as cluster:
            rehearse(cluster, *sys.argv[1:])
    except (CommandError, RehearsalError, TimeoutError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
