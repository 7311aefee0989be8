"""A real Prometheus scrapes the real service, and answers every query that the chart ships."""

import json
import re
import subprocess

import httpx2
import pytest
import yaml
from scripts.control_plane import free_ports
from tests.deploy.chart import CHART, EVERYTHING, only, program, render
from tests.servers import eventually, is_listening, running_server

# What the Prometheus Operator would attach to the target.
TARGET = {"namespace": "voice", "job": "judou", "pod": "judou-a"}
GRAFANA_VARIABLES = {"$namespace": "voice", "$job": "judou", "$__rate_interval": "5m"}


@pytest.fixture(scope="module")
def manifests():
    return render(EVERYTHING)


@pytest.fixture(scope="module")
def prometheus(manifests, tmp_path_factory):
    """It has scraped a service that answered, refused, and failed to reload an ontology."""
    folder, (port,) = tmp_path_factory.mktemp("prometheus"), free_ports(1)
    command = [program("prometheus"), "--config.file=config.json", "--storage.tsdb.path=data"]
    command.append(f"--web.listen-address=127.0.0.1:{port}")
    places = folder / "places.json"
    places.write_text('["人民广场"]', "utf-8")
    # Two workers export fewer metrics than one.
    options = ("--workers", 2, "--ontology", f"navigation={places}")
    with (
        running_server(*options, env={"JUDOU_RELOAD_INTERVAL": 0.2}) as server,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}/api/v1", trust_env=False) as client,
    ):
        eventually(lambda: len(server.logs("ready")) == 2)
        _write_config(folder, manifests, server.url.removeprefix("http://"))
        with subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL) as process:
            try:
                places.write_text("[", "utf-8")
                _send_traffic(server.url)
                eventually(lambda: is_listening(port) and client.get("/rules").is_success)
                eventually(lambda: query(client, "judou_reload_failing > 0"))
                _send_traffic(server.url)
                eventually(lambda: query(client, "rate(judou_reloads_total[5m])"))
                eventually(lambda: query(client, "rate(judou_queue_wait_seconds_sum[5m]) > 0"))
                yield client
            finally:
                process.kill()


def _write_config(folder, manifests, address):
    (endpoint,) = only(manifests, "ServiceMonitor")["spec"]["endpoints"]
    scrape = {"job_name": "judou", "metrics_path": endpoint["path"]}
    scrape["static_configs"] = [{"targets": [address], "labels": TARGET}]
    pace = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    config = {"global": pace, "rule_files": ["rules.json"], "scrape_configs": [scrape]}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "rules.json").write_text(json.dumps(only(manifests, "PrometheusRule")["spec"]))


def _send_traffic(url):
    with httpx2.Client(base_url=url, trust_env=False) as client:
        for body in ({"text": "导航去人民广场"}, {"text": ""}, {"txet": "导航"}):
            client.post("/understand", json=body)


def query(client, expression):
    reply = client.get("/query", params={"query": expression}).json()
    if reply["status"] != "success":
        raise ValueError(f"{expression}: {reply['error']}")
    return reply["data"]["result"]


def faults(client, expression):
    """The metrics and labels in a valid expression that the service does not export."""
    query(client, expression)
    bare = re.sub(r'"[^"]*"|\[\w+\]', "", expression)
    label_lists = r"\{[^}]*\}|\bby \([^)]*\)"
    labels = re.findall(r"\b(?!by\b)\w+", " ".join(re.findall(label_lists, bare)))
    # What is left is metrics, but for functions and operators.
    words = re.findall(r"\b[a-z_]\w*\b(?!\s*\()", re.sub(label_lists, "", bare))
    found = {name: query(client, name) for name in set(words) - {"or", "and", "unless"}}
    known = {label for series in found.values() for each in series for label in each["metric"]}
    return [name for name, series in found.items() if not series] + sorted(set(labels) - known)


def filled(text, variables):
    for name, value in variables.items():
        text = text.replace(name, value)
    return text


def test_every_alert_is_evaluated_and_names_what_exists(prometheus):
    def evaluated():
        (group,) = prometheus.get("/rules").json()["data"]["groups"]
        return all(rule["health"] == "ok" for rule in group["rules"]) and group["rules"]

    for rule in eventually(evaluated, seconds=10):
        assert faults(prometheus, rule["query"]) == [], rule["name"]


def test_a_bad_ontology_raises_its_alert_and_no_other(prometheus):
    def active():
        alerts = prometheus.get("/alerts").json()["data"]["alerts"]
        return [alert["labels"]["alertname"] for alert in alerts]

    assert eventually(lambda: active() == ["JudouReloadFailing"], seconds=10)


def test_every_panel_has_data(prometheus, manifests):
    (holder,) = (each for each in manifests if each["metadata"]["name"] == "judou-dashboard")
    dashboard = json.loads(filled(holder["data"]["judou.json"], GRAFANA_VARIABLES))
    targets = [target for panel in dashboard["panels"] for target in panel["targets"]]
    assert targets
    for target in targets:
        assert faults(prometheus, target["expr"]) == []
        series = query(prometheus, target["expr"])
        assert series, target["expr"]
        assert set(re.findall(r"{{(\w+)}}", target["legendFormat"])) <= series[0]["metric"].keys()
    for variable in dashboard["templating"]["list"][1:]:
        selector, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
        assert query(prometheus, selector)[0]["metric"][label] == TARGET[label]


def test_the_autoscalers_query_gives_each_pods_wait(prometheus):
    adapter = yaml.safe_load((CHART.parent / "prometheus-adapter-values.yaml").read_text())
    (rule,) = adapter["rules"]["custom"]
    name = query(prometheus, rule["seriesQuery"])[0]["metric"]["__name__"]
    fields = {"<<.Series>>": name, "<<.GroupBy>>": "pod", "<<.LabelMatchers>>": 'pod=~"judou-a"'}
    (result,) = query(prometheus, filled(rule["metricsQuery"], fields))
    assert result["metric"] == {"pod": "judou-a"}
    assert 0 < float(result["value"][1]) < 5


def test_a_misspelt_query_would_be_caught(prometheus):
    assert faults(prometheus, "up + sum(rate(judou_request_total[5m]))") == ["judou_request_total"]
    assert faults(prometheus, 'sum by (path) (judou_requests_total{code="1"})') == ["code", "path"]
    with pytest.raises(ValueError, match="parse error"):
        faults(prometheus, "rate(judou_requests_total)")
