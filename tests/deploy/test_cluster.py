"""The chart on a real API server, in a namespace that enforces the restricted profile."""

import json
import shlex
from base64 import b64decode

import pytest
from scripts.control_plane import NAMESPACE, PROGRAMS, CommandError, control_plane
from scripts.rehearse_release import RehearsalError, rehearse
from tests.deploy.chart import EVERYTHING, ROOT, VARIANTS, program, render_text
from tests.servers import DOCUMENTED_URL, examples_in, running_server


@pytest.fixture(scope="module")
def cluster():
    for name in PROGRAMS:
        program(name)
    with control_plane() as running:
        # The test pod is refused unless its account exists, which a dry run does not bring about.
        running.run("kubectl", "create", "serviceaccount", "checked-judou")
        running.run("kubectl", "create", "serviceaccount", "judou".ljust(48, "x"))
        yield running


def validate(cluster, manifests):
    strictly = ("--dry-run=server", "--validate=strict", "--warnings-as-errors", "--output=name")
    return cluster.run("kubectl", "apply", "--server-side", "-f-", *strictly, stdin=manifests)


def rendered(*files, release="checked", **values):
    return render_text(*files, release=release, namespace=NAMESPACE, **values)


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_api_server_accepts(cluster, variant):
    manifests = rendered(*VARIANTS[variant])
    assert len(validate(cluster, manifests).split()) == manifests.count("\nkind: ")


def test_the_longest_release_name_is_accepted(cluster):
    assert "job.batch/judoux" in validate(
        cluster, rendered(EVERYTHING, release="judou".ljust(53, "x"))
    )


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"tolerations": [{"keys": "gpu"}]}, "keys"),
        ({"resources": {"requests": {"memory": "1Ti"}}}, "memory limit"),
        ({"podSecurityContext": {"runAsUser": 0}}, "PodSecurity"),
        ({"models": {"volume": {"hostPath": {"path": "/models"}}}}, "PodSecurity"),
    ],
)
def test_the_api_server_would_reject(cluster, values, named):
    with pytest.raises(CommandError, match=named):
        validate(cluster, rendered(**values))


def test_install_upgrade_and_roll_back(cluster, capsys):
    rehearse(cluster)
    assert capsys.readouterr().out.endswith("uninstall: nothing left\n")


def test_the_tutorial_installs_the_chart_and_gets_an_answer_with_its_key(cluster, scripted_store):
    """No pod can run here, so a server with the Secret's key stands in for the forwarded port."""
    install, request = examples_in("kubernetes.md")
    cluster.run("sh", "-ec", f"cd {shlex.quote(str(ROOT))}\n{install}")
    try:
        (container,) = cluster.get("deployment", "judou")["spec"]["template"]["spec"]["containers"]
        assert container["image"] == "registry.example.com/judou:first"
        source = container["env"][-1]["valueFrom"]["secretKeyRef"]
        key = b64decode(cluster.get("secret", source["name"])["data"][source["key"]]).decode()
        with running_server("--model-store", scripted_store, env={"JUDOU_API_KEY": key}) as server:
            reply = cluster.run("sh", "-ec", request.replace(DOCUMENTED_URL, server.url))
        assert json.loads(reply)["text"] == "喂，你好吗？"
    finally:
        cluster.run("helm", "uninstall", "judou")


def test_the_rehearsal_would_fail_for_a_root_pod(cluster):
    try:
        with pytest.raises(RehearsalError, match="runAsUser=0"):
            rehearse(cluster, "--set=podSecurityContext.runAsUser=0")
    finally:
        cluster.run("helm", "uninstall", "judou")
