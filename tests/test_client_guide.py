"""The examples on the manual's pages about the service, run as they are printed."""

import json
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from tests.api.clients import answer, client_of
from tests.servers import DOCUMENTED_URL, examples_in, running_server
from tests.test_readme import abridge


def snippets(language, url=""):
    code = "".join(examples_in("clients.md", language))
    return code.replace(DOCUMENTED_URL, url)


def run(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not on PATH")
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


@pytest.fixture(scope="module")
def server():
    """The guide shows what the built-in tagger answers."""
    with running_server("--punctuator", "punctuation") as started:
        yield started


@pytest.fixture
def flaky_url(server):
    """Refuses two requests, and then points at the real service."""
    refusals = [503, 429]

    class Flaky(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(refusals.pop() if refusals else 307)
            self.send_header("Retry-After", "0")
            self.send_header("Location", server.url + self.path)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Flaky) as front:
        threading.Thread(target=front.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{front.server_port}"
        front.shutdown()


def test_the_python_client_retries_and_prints_what_the_guide_says(server, flaky_url, capsys):
    names = {}
    code = snippets("python", flaky_url)
    exec(code.replace("ws://127.0.0.1:8000", f"ws://127.0.0.1:{server.port}"), names)
    with names["session"]:
        assert capsys.readouterr().out == snippets("text")
        assert names["caption"] == names["on_screen"] != names["speech"]
        assert re.sub("[，。？]", "", names["caption"]) == names["speech"]
        with pytest.raises(RuntimeError, match="unknown-domain"):
            names["call"]("/understand", text="好", domain="pizza")


@pytest.mark.parametrize("page", ["api.md", "rasa.md"])
def test_a_pages_first_request_gets_the_answer_shown(server, page):
    run("curl", "--version")
    reply = json.loads(run("sh", "-c", examples_in(page)[0].replace(DOCUMENTED_URL, server.url)))
    shown = json.loads(examples_in(page, "json")[0])
    assert abridge(reply, shown) == shown


def test_the_command_to_serve_takes_its_variable_and_its_flags(scripted_store):
    (example,) = examples_in("serving.md")
    variable, flags = example.split(" judou serve --port 8000 ")
    env = dict([variable.split("=")], JUDOU_MODEL_STORE=scripted_store)
    with running_server(*flags.split(), env=env) as server, client_of(server) as client:
        assert client.get("/models").json()["limits"]["max_items"] == 64


def test_the_curl_command_gets_the_canonical_values(server):
    run("curl", "--version")
    reply = json.loads(run("sh", "-c", snippets("sh", server.url)))
    assert [triple["canonical"] for triple in reply["semantics"]] == ["work", "avoid_highway"]


@pytest.mark.parametrize(
    ("language", "command"), [("js", ["node"]), ("java", ["java", "-Dfile.encoding=UTF-8"])]
)
def test_offsets_slice_the_submitted_text(server, tmp_path, monkeypatch, language, command):
    with client_of(server) as client:
        [*_, place] = answer(client, "/understand", text="🙂导航去机场")["semantics"]
    assert f'("🙂导航去机场", {place["start"]}, {place["end"]})' in snippets(language)
    (source := tmp_path / f"Offsets.{language}").write_text(snippets(language), "utf-8")
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    assert run(*command, source) == f"{place['raw']}\n"
