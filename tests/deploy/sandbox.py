"""A rendered pod run without a cluster: its command, variables, user, mounts and own network.

This interpreter and checkout stand in for the image.
"""

import json
import os
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from tests.deploy.chart import ROOT, Manifest, plain_variables, program
from tests.deploy.images import Image
from tests.servers import eventually

_GET = """
import http.client, sys
connection = http.client.HTTPConnection(sys.argv[1], int(sys.argv[2]), timeout=int(sys.argv[4]))
connection.request("GET", sys.argv[3])
print(connection.getresponse().status)
"""
# Not 127.0.0.1: a kubelet probes the pod's address, which a server bound to that would not hear.
_POD_ADDRESS = "127.0.0.2"


@dataclass
class Pod:
    container: Manifest
    process: subprocess.Popen[bytes]
    pid: int
    as_user: list[str]
    env: dict[str, str]
    log: Path

    def execute(self, *command: str, **env: str) -> subprocess.CompletedProcess[str]:
        enter = [program("nsenter"), f"--target={self.pid}", "--mount", "--net", "--pid"]
        words = [*enter, *self.as_user, *command]
        return subprocess.run(words, env=self.env | env, capture_output=True, encoding="utf-8")

    def probe(self, name: str) -> int | None:
        """The status that the kubelet would get, if any."""
        probe = self.container[name]
        ports = {port["name"]: port["containerPort"] for port in self.container["ports"]}
        request = probe["httpGet"]
        args = (_POD_ADDRESS, ports[request["port"]], request["path"], probe["timeoutSeconds"])
        status = self.execute("python3", "-S", "-c", _GET, *map(str, args)).stdout
        return int(status) if status else None

    def terminate(self) -> None:
        os.kill(self.pid, signal.SIGTERM)


@contextmanager
def running_pod(
    spec: Manifest, image: Image, volumes: Mapping[str, Path], env: Mapping[str, str], folder: Path
) -> Iterator[Pod]:
    """`volumes` holds each volume that is not an emptyDir, and `env` what a Secret would give."""
    _skip_without_namespaces()
    (container,) = spec["containers"]
    context = spec["securityContext"]
    as_user = [
        *(program("setpriv"), "--no-new-privs", "--bounding-set=-all", "--inh-caps=-all"),
        *(f"--reuid={context['runAsUser']}", f"--regid={context['runAsGroup']}"),
        f"--groups={context['fsGroup']}",
    ]
    path = {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.defpath])}
    variables = path | image.env | plain_variables(container) | dict(env)
    args = [arg.replace("$$", "$") for arg in container["args"]]
    info, log = folder / "info.json", folder / "log"
    with info.open("wb") as report, log.open("wb") as output:
        command = [
            *(program("bwrap"), "--unshare-net", "--unshare-pid", "--as-pid-1"),
            *("--info-fd", str(report.fileno()), "--chdir", container.get("workingDir", "/")),
            *_mounts(spec, volumes, folder),
            *(*as_user, *image.entrypoint, *args),
        ]
        process = subprocess.Popen(
            command, env=variables, stdout=output, stderr=output, pass_fds=[report.fileno()]
        )
    pid = json.loads(eventually(lambda: "}" in (text := info.read_text()) and text))["child-pid"]
    try:
        # Until then, entering the sandbox would find this machine's own files.
        eventually(lambda: process.poll() is not None or _has_user(pid, context["runAsUser"]))
        yield Pod(container, process, pid, as_user, variables, log)
    finally:
        if process.poll() is None:
            os.kill(pid, signal.SIGKILL)
        process.wait()


def _mounts(spec: Manifest, volumes: Mapping[str, Path], folder: Path) -> list[str]:
    (container,) = spec["containers"]
    scratch = {volume["name"] for volume in spec["volumes"] if "emptyDir" in volume}
    options = ["--proc", "/proc", "--dev", "/dev"]
    for mount in container["volumeMounts"]:
        if mount["name"] in scratch:
            options += ["--perms", "0777", "--tmpfs", mount["mountPath"]]
        else:
            bind = "--ro-bind" if mount.get("readOnly") else "--bind"
            options += [bind, str(volumes[mount["name"]]), mount["mountPath"]]
    (folder / "hosts").write_text(f"{_POD_ADDRESS} judou\n")
    # The image's useradd makes this entry.
    (folder / "passwd").write_text("judou:x:10001:10001::/home/judou:/bin/sh\n")
    files = {f"/etc/{name}": folder / name for name in ("hosts", "passwd")}
    files["/opt/judou/healthcheck.py"] = ROOT / "scripts/healthcheck.py"
    own: Sequence[object] = (sys.base_prefix, sys.prefix, ROOT)
    shown = ["/usr", "/bin", "/lib", "/lib64", "/sys", "/etc/ld.so.cache", *map(str, own)]
    for inside, outside in ({path: Path(path) for path in shown} | files).items():
        # bwrap would close a missing parent to other users.
        for parent in reversed(Path(inside).parents[:-1]):
            options += ["--dir", str(parent)]
        options += ["--ro-bind-try", str(outside), inside]
    if container["securityContext"]["readOnlyRootFilesystem"]:
        options += ["--remount-ro", "/"]
    return options


def _has_user(pid: int, user: int) -> bool:
    try:
        return f"Uid:\t{user}\t" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def _skip_without_namespaces() -> None:
    if os.geteuid():
        pytest.skip("only root can become the pod's user")
    trial = [program("bwrap"), "--unshare-net", "--unshare-pid", "--ro-bind", "/", "/", "true"]
    done = subprocess.run(trial, capture_output=True, encoding="utf-8")
    if done.returncode:
        pytest.skip(f"cannot make namespaces here: {done.stderr.strip()}")
