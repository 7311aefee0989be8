"""A throwaway Kubernetes control plane on loopback. It has no node, so no pod ever runs."""

import json
import os
import secrets
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

PROGRAMS = ("etcd", "helm", "kube-apiserver", "kube-controller-manager", "kubectl", "openssl")
NAMESPACE = "restricted"

_T = TypeVar("_T")


class CommandError(Exception):
    """A program failed; the message is what it printed."""


@dataclass(frozen=True)
class ControlPlane:
    folder: Path

    def run(self, *command: object, stdin: str = "") -> str:
        """Run kubectl or helm. Their own variables could point them at somebody's real cluster."""
        env = {"PATH": os.environ["PATH"], "HOME": str(self.folder)}
        env["KUBECONFIG"] = str(self.folder / "kubeconfig")
        words = [str(word) for word in command]
        done = subprocess.run(words, input=stdin, env=env, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise CommandError(f"{' '.join(words)}\n{done.stderr}")
        return done.stdout

    def get(self, *what: str) -> Any:
        return json.loads(self.run("kubectl", "get", *what, "--output=json"))

    def create(self, manifest: dict[str, Any]) -> None:
        self.run("kubectl", "create", "--filename=-", stdin=json.dumps(manifest))


@contextmanager
def control_plane() -> Iterator[ControlPlane]:
    """Its default namespace enforces the restricted Pod Security profile."""
    with tempfile.TemporaryDirectory() as name, ExitStack() as running:
        cluster = ControlPlane(Path(name))
        etcd, peer, api = free_ports(3)
        _write_credentials(cluster, api)
        for command in (_etcd(etcd, peer), _api_server(api, etcd)):
            running.enter_context(_process(command, cluster.folder))
        try:
            wait_for(lambda: _is_ready(cluster), "the API server")
        except TimeoutError as error:
            logs = (log.read_text("utf-8")[-2000:] for log in cluster.folder.glob("*.log"))
            raise CommandError("\n".join(logs)) from error
        running.enter_context(_process(_CONTROLLERS, cluster.folder))
        labels = {
            f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")
        }
        metadata = {"name": NAMESPACE, "labels": labels}
        cluster.create({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})
        for kind in ("ServiceMonitor", "PrometheusRule"):
            cluster.create(_stand_in_definition(kind))
        cluster.run("kubectl", "wait", "crd", "--all", "--for=condition=Established")
        yield cluster


def wait_for(condition: Callable[[], _T], what: str, seconds: float = 90) -> _T:
    give_up = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > give_up:
            raise TimeoutError(f"waited {seconds} seconds for {what}")
        time.sleep(0.5)
    return value


# Pod Security judges only pods, so something must turn Deployments and Jobs into them.
_CONTROLLERS = [
    "kube-controller-manager",
    "--kubeconfig=kubeconfig",
    "--controllers=deployment,replicaset,job,serviceaccount",
    "--leader-elect=false",
    "--secure-port=0",
]


def _etcd(port: int, peer_port: int) -> list[str]:
    return [
        "etcd",
        f"--listen-client-urls=http://127.0.0.1:{port}",
        f"--advertise-client-urls=http://127.0.0.1:{port}",
        f"--listen-peer-urls=http://127.0.0.1:{peer_port}",
    ]


def _api_server(port: int, etcd_port: int) -> list[str]:
    return [
        "kube-apiserver",
        f"--etcd-servers=http://127.0.0.1:{etcd_port}",
        f"--secure-port={port}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--cert-dir=.",
        "--token-auth-file=tokens.csv",
        "--anonymous-auth=false",
        "--service-account-issuer=https://kubernetes.default.svc",
        "--service-account-key-file=accounts.key",
        "--service-account-signing-key-file=accounts.key",
        "--service-cluster-ip-range=10.0.0.0/24",
    ]


def _write_credentials(cluster: ControlPlane, port: int) -> None:
    token, folder = secrets.token_hex(), cluster.folder
    (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    cluster.run("openssl", "genrsa", "-out", folder / "accounts.key", 2048)
    server = {"server": f"https://127.0.0.1:{port}", "certificate-authority": "apiserver.crt"}
    context = {"cluster": "local", "user": "admin", "namespace": NAMESPACE}
    kubeconfig = {
        "clusters": [{"name": "local", "cluster": server}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "local", "context": context}],
        "current-context": "local",
    }
    (folder / "kubeconfig").touch(0o600)
    (folder / "kubeconfig").write_text(json.dumps(kubeconfig))


def _stand_in_definition(kind: str) -> dict[str, Any]:
    """Lets one of the Prometheus Operator's kinds be stored. It checks only the metadata."""
    group, plural = "monitoring.coreos.com", f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def _is_ready(cluster: ControlPlane) -> bool:
    try:
        return cluster.run("kubectl", "get", "--raw=/readyz") == "ok"
    except CommandError:
        return False


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        probes = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [probe.getsockname()[1] for probe in probes]


@contextmanager
def _process(command: list[str], folder: Path) -> Iterator[None]:
    env = {"PATH": os.environ["PATH"]}
    with (
        (folder / f"{command[0]}.log").open("wb") as log,
        subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log) as process,
    ):
        try:
            yield
        finally:
            process.kill()  # its data is about to be deleted, so a clean stop is not worth the wait
