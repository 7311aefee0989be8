import json
import re
import subprocess
import sys

from tests.api.clients import LocalClient, without_confidences
from tests.api.snapshot import DOCUMENT_FILE, answered_examples
from tests.servers import running_server

from judou.api.openapi import EXAMPLES_FILE

IF_MEANT = "if the change is meant, run: python -m tests.api.snapshot"


def test_the_document_is_the_committed_one(client):
    assert client.get("/openapi.json").json() == json.loads(DOCUMENT_FILE.read_bytes()), IF_MEANT


def test_the_examples_are_what_the_bundles_that_they_name_answer():
    shown = json.loads(EXAMPLES_FILE.read_bytes())
    bundles = re.findall(r'"([\w-]+)@(\d+)"', json.dumps(shown))
    with LocalClient(pin=dict(bundles)) as client:
        real = answered_examples(client)
    assert without_confidences(shown) == without_confidences(real), IF_MEANT


def test_the_docs_page_needs_nothing_from_elsewhere(client):
    page = client.get("/docs").text
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(addresses) >= 2 and "://" not in page
    assert {client.get(address).status_code for address in addresses} == {200}
    assert not any(address.startswith("/") for address in addresses)  # a proxy may add a prefix
    assert '"validatorUrl": null' in page  # or Swagger UI would fetch a badge


def test_each_error_status_has_its_own_examples(client):
    responses = client.get("/openapi.json").json()["paths"]["/understand"]["post"]["responses"]
    del responses["200"]
    for status, response in responses.items():
        examples = response["content"]["application/problem+json"]["examples"].values()
        assert {example["value"]["status"] for example in examples} == {int(status)}


def test_generated_requests_get_no_server_error_and_only_documented_answers(tmp_path):
    checks = [
        "not_a_server_error",
        "status_code_conformance",
        "content_type_conformance",
        "response_schema_conformance",
    ]
    with running_server() as server:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        options = ["--checks", ",".join(checks), "--max-examples", "40", "--seed", "1"]
        options += ["--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all"]
        run = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        statuses = {line["status"] for line in server.logs("request")}
    assert run.returncode == 0, run.stdout + run.stderr
    assert {200, 422} <= statuses and max(statuses) < 500
