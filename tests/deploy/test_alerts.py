"""Each alert fires on the trouble that it names, and not on its healthy twin."""

import json

import pytest
from tests.deploy.chart import EVERYTHING, ROOT, only, render, run

REQUESTS, WAITS = "judou_requests_total", "judou_queue_wait_seconds_bucket"
ANSWERED = (REQUESTS, 'route="/understand", status="200"', "0+1000x60")


def waits(lane, quick):
    return [
        (WAITS, f'lane="{lane}", le="0.25"', f"0+{quick}x60"),
        (WAITS, f'lane="{lane}", le="1"', "0+1000x60"),
        (WAITS, f'lane="{lane}", le="+Inf"', "0+1000x60"),
    ]


def versions(old_workers):
    return [
        ("judou_model_workers", 'name="navigation", version="1"', f"{old_workers}x60"),
        ("judou_model_workers", 'name="navigation", version="2"', "1x60"),
        ("judou_model_workers", 'name="punctuation", version="1"', "1x60"),
    ]


def answers(route, status, each_minute):
    return [ANSWERED, (REQUESTS, f'route="{route}", status="{status}"', f"0+{each_minute}x60")]


DOWN = ("up", 'pod="a"', "0x60")
CASES = [
    ("JudouDown", True, []),
    ("JudouDown", True, [DOWN]),
    ("JudouDown", False, [DOWN, ("up", 'pod="b"', "1x60")]),
    ("JudouErrors", True, answers("/understand", 500, 20)),
    ("JudouErrors", False, answers("/understand", 500, 5)),
    ("JudouErrors", False, answers("/readyz", 503, 100)),
    ("JudouOverloaded", True, answers("/understand", 429, 20)),
    ("JudouOverloaded", False, answers("/understand", 422, 500)),
    ("JudouTurnsWaiting", True, waits("short", 900)),
    ("JudouTurnsWaiting", True, waits("encoder/short", 900)),
    ("JudouTurnsWaiting", False, waits("short", 995) + waits("long", 0)),
    ("JudouReloadFailing", True, [("judou_reload_failing", 'pod="a"', "1x60")]),
    ("JudouReloadFailing", False, [("judou_reload_failing", 'pod="a"', "0x60")]),
    ("JudouModelsDiffer", True, versions(1)),
    ("JudouModelsDiffer", False, versions(0)),
]


@pytest.fixture(scope="module")
def rules():
    return only(render(EVERYTHING), "PrometheusRule")["spec"]


@pytest.mark.parametrize(("alert", "fires", "series"), CASES)
def test_an_alert_fires_only_when_it_should(rules, tmp_path, alert, fires, series):
    given = [
        {"series": f'{name}{{namespace="voice", job="judou", {labels}}}', "values": values}
        for name, labels, values in series
    ]
    firing = f'ALERTS{{alertname="{alert}", alertstate="firing", namespace="voice", job="judou"}}'
    expected = [{"labels": "{}", "value": 1}] if fires else []
    check = {"expr": f"count({firing})", "eval_time": "45m", "exp_samples": expected}
    case = {"interval": "1m", "input_series": given, "promql_expr_test": [check]}
    (tmp_path / "rules.json").write_text(json.dumps(rules))
    (tmp_path / "test.json").write_text(json.dumps({"rule_files": ["rules.json"], "tests": [case]}))
    done = run("promtool", "test", "rules", tmp_path / "test.json")
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_alert_is_tested_and_explained(rules):
    names = {rule["alert"] for group in rules["groups"] for rule in group["rules"]}
    assert names == {alert for alert, _, _ in CASES}
    manual = (ROOT / "docs/operations.md").read_text("utf-8")
    assert [name for name in names if f"| `{name}` |" not in manual] == []
