"""The snippets of docs/clients.md, run as they are printed."""

import json
import re
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from tests.api.clients import answer, client_of
from tests.servers import running_server

GUIDE = (Path(__file__).parents[1] / "docs/clients.md").read_text("utf-8")


def snippets(language, url="", stream_url=""):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", GUIDE, re.DOTALL | re.MULTILINE)
    return (
        "".join(blocks)
        .replace("http://127.0.0.1:8000", url)
        .replace("ws://127.0.0.1:8000", stream_url)
    )


def run(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not on PATH")
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


@pytest.fixture(scope="module")
def server():
    with running_server("--pin=punctuation=3", "--pin=navigation=1") as started:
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
    exec(snippets("python", flaky_url, f"ws://127.0.0.1:{server.port}"), names)
    with names["session"]:
        assert capsys.readouterr().out == snippets("text")
        assert names["caption"] == names["on_screen"] != names["speech"]
        assert re.sub("[，。？]", "", names["caption"]) == names["speech"]
        with pytest.raises(RuntimeError, match="unknown-domain"):
            names["call"]("/understand", text="好", domain="pizza")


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
