import pytest
import yaml
from tests.deploy.chart import (
    CHART,
    EVERYTHING,
    GPU,
    VARIANTS,
    RenderError,
    container_of,
    only,
    plain_variables,
    pod_of,
    render,
    run,
)
from tests.servers import examples_in

from judou.settings import Settings

AWKWARD = "a: b # \"c\" 'd' {{ .Values }} $(HOME) $$ \\n\n---\nkind: Secret\n\t𨋢 \r\n\n"


@pytest.mark.parametrize("variant", VARIANTS)
def test_helm_lint_accepts(variant):
    done = run("helm", "lint", "--strict", CHART, *(f"--values={f}" for f in VARIANTS[variant]))
    assert done.returncode == 0, done.stdout


def test_helm_lint_would_reject_a_misspelt_value():
    done = run("helm", "lint", "--strict", CHART, "--set=replicaCount=3")
    assert done.returncode and "replicaCount" in done.stdout


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"server": {"worker": 2}}, "worker"),
        ({"server": {"workers": 0}}, "workers"),
        ({"server": {"drainSeconds": None}}, "drainSeconds"),
        ({"server": {"device": "gpu"}}, "device"),
        ({"image": {"tag": 1.10}}, "tag"),
        ({"env": [{"name": "JUDOU_MAX_ITEMS", "value": 5}]}, "value"),
        ({"env": [{"name": "JUDOU_DEADLINE", "value": "90"}]}, "JUDOU_DEADLINE"),
        ({"env": [{"name": "JUDOU_API_KEY", "value": "plain"}]}, "JUDOU_API_KEY"),
        ({"models": {"pin": {"a,b": 1}}}, "a,b"),
        ({"models": {"volume": {"claimName": "models"}}}, "claimName"),
        ({"ontologies": {"domains": {"navigation": "missing.json"}}}, "missing.json"),
        ({"ontologies": {"terms": "missing.txt"}}, "ontologies.terms"),
        ({"ontologies": {"files": {"a.txt": "甲"}, "volume": {"emptyDir": {}}}}, "not both"),
        ({"autoscaling": {"enabled": True}, "replicas": 11}, "maxReplicas"),
        ({"ingress": {"enabled": True}, "apiKey": {"secretName": "key"}}, "ingress.host"),
        ({"ingress": {"enabled": True, "host": "a.example.com"}}, "apiKey.allowNone"),
        ({"service": {"type": "LoadBalancer"}}, "apiKey.allowNone"),
        ({"training": {"enabled": True, "args": ["train"]}}, "models.volume"),
    ],
)
def test_bad_values_are_refused_by_name(values, named):
    with pytest.raises(RenderError, match=named):
        render(**values)


def test_an_ingress_without_a_key_renders_if_that_is_meant():
    manifests = render(
        ingress={"enabled": True, "host": "a.example.com"}, apiKey={"allowNone": True}
    )
    assert only(manifests, "Ingress")["spec"]["rules"][0]["host"] == "a.example.com"


def test_an_ontology_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "places").write_bytes("旺角".encode("big5"))
    done = run("helm", "template", CHART, f"--set-file=ontologies.files.places={tmp_path}/places")
    assert done.returncode and "places is not UTF-8" in done.stderr


def test_the_manuals_example_renders_an_autoscaler():
    (example,) = examples_in("operations.md")
    assert "kind: HorizontalPodAutoscaler" in run(*example.split()).stdout


def test_values_stay_text():
    manifests = render(
        EVERYTHING,
        release="123",
        namespace="456",
        dashboard={"enabled": False},
        ontologies={"files": {"true": AWKWARD}, "domains": {"navigation": "/$(HOME)/a: b.txt"}},
        podAnnotations={"note": AWKWARD},
        training={"args": ["train", AWKWARD, "1e3"]},
    )
    assert only(manifests, "ConfigMap")["data"]["true"] == AWKWARD
    assert pod_of(manifests)["metadata"]["annotations"]["note"] == AWKWARD
    assert container_of(manifests, "Job")["args"][1:3] == [AWKWARD.replace("$", "$$"), "1e3"]
    ontology = {"name": "JUDOU_ONTOLOGY", "value": "navigation=/$$(HOME)/a: b.txt"}
    assert ontology in container_of(manifests)["env"]
    assert {manifest["metadata"]["namespace"] for manifest in manifests} == {"456"}
    assert "Secret" not in {manifest["kind"] for manifest in manifests}


def test_the_server_reads_every_variable_as_it_was_meant(monkeypatch):
    pins = {"navigation": 20261225, "音乐": 0}
    models = {"pin": pins, "punctuator": "open"}
    variables = plain_variables(container_of(render(EVERYTHING, GPU, models=models)))
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings = Settings()
    assert {f"JUDOU_{field.upper()}" for field in settings.model_fields_set} >= variables.keys()
    assert (settings.pin, settings.device, settings.workers) == (pins, "cuda", 2)
    assert (settings.punctuator, str(settings.terms)) == ("open", "/ontologies/terms.txt")


def test_service_links_cannot_set_the_port():
    manifests = render()
    assert only(manifests, "Service")["metadata"]["name"] == "judou"
    assert pod_of(manifests)["spec"]["enableServiceLinks"] is False
    container = container_of(manifests)
    assert plain_variables(container)["JUDOU_PORT"] == str(container["ports"][0]["containerPort"])


def test_the_grace_period_outlasts_the_slowest_drain():
    manifests = render(server={"preStopSeconds": 11, "drainSeconds": 23, "deadlineSeconds": 60})
    assert container_of(manifests)["lifecycle"]["preStop"] == {"sleep": {"seconds": 11}}
    assert pod_of(manifests)["spec"]["terminationGracePeriodSeconds"] > 11 + 23 + 60 + 5


def test_only_servers_are_selected():
    manifests = render(EVERYTHING, podLabels={"app.kubernetes.io/component": "mine"})
    selector = only(manifests, "Service")["spec"]["selector"]
    pods = {kind: pod_of(manifests, kind)["metadata"] for kind in ("Deployment", "Job", "Pod")}
    selected = [kind for kind, pod in pods.items() if selector.items() <= pod["labels"].items()]
    assert selected == ["Deployment"]
    for kind in ("PodDisruptionBudget", "ServiceMonitor"):
        assert only(manifests, kind)["spec"]["selector"]["matchLabels"] == selector
    assert selector.items() <= only(manifests, "Service")["metadata"]["labels"].items()


def test_a_policy_with_no_peers_admits_only_the_test_pod():
    manifests = render(networkPolicy={"enabled": True, "from": []})
    ((peer,),) = (rule["from"] for rule in only(manifests, "NetworkPolicy")["spec"]["ingress"])
    labels = peer["podSelector"]["matchLabels"].items()
    assert labels <= pod_of(manifests, "Pod")["metadata"]["labels"].items()
    assert not labels <= pod_of(manifests)["metadata"]["labels"].items()


def test_gpu_pods_scale_on_the_metric_that_the_adapter_serves():
    manifests = render(GPU, autoscaling={"enabled": True})
    container = container_of(manifests)
    assert container["image"].endswith("-cuda")
    assert container["resources"]["limits"]["nvidia.com/gpu"] == 1
    assert "replicas" not in only(manifests, "Deployment")["spec"]
    adapter = yaml.safe_load((CHART.parent / "prometheus-adapter-values.yaml").read_text())
    (metric,) = only(manifests, "HorizontalPodAutoscaler")["spec"]["metrics"]
    assert metric["pods"]["metric"]["name"] == adapter["rules"]["custom"][0]["name"]["as"]


def test_training_runs_again_only_when_its_own_pod_changes():
    def name(**values):
        return only(render(EVERYTHING, **values), "Job")["metadata"]["name"]

    assert name() == name(replicas=5, models={"pin": {"music": 1}})
    assert name() != name(training={"args": ["train", "navigation"]})


def test_training_variables_can_be_overridden():
    threads = {"name": "OMP_NUM_THREADS", "value": "7"}
    env = container_of(render(EVERYTHING, training={"env": [threads]}), "Job")["env"]
    assert [each for each in env if each["name"] == threads["name"]] == [threads]
