"""Starting, stopping and replacing real servers."""

import json
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from tests.api.clients import answer, client_of, detail, head, metric, on_the_wire, receive, sending
from tests.runtime.bundles import write_punctuator, write_store
from tests.servers import (
    Server,
    environment,
    eventually,
    is_listening,
    running_server,
    serve_command,
)

from judou.errors import JudouError
from judou.server.supervisor import supervise
from judou.settings import Settings

NO_REUSE = {"Connection": "close"}


def failure_to_start(*args, **env) -> str:
    command = serve_command("--port", 0, *args)
    run = subprocess.run(command, env=environment(env), capture_output=True, text=True, timeout=90)
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith("judou: ") and "Traceback" not in run.stderr
    return run.stderr


def workers(server, count: int) -> list[int]:
    eventually(lambda: len(server.logs("ready")) == count)
    return [line["pid"] for line in server.logs("ready")]


@pytest.mark.parametrize("count", [1, 2])
def test_a_corrupt_bundle_stops_start_up(tmp_path, count):
    graph = write_store(tmp_path) / "navigation/1/fp32.onnx"
    graph.write_bytes(b"half")
    assert f"{graph} is corrupt" in failure_to_start("--model-store", tmp_path, "--workers", count)


def test_cuda_that_is_not_there_stops_start_up():
    assert "CUDA" in failure_to_start("--device", "cuda", CUDA_VISIBLE_DEVICES="")


@pytest.mark.parametrize(("name", "value"), [("JUDOU_API_KEY", ""), ("TZ", "Asia/Hongkong")])
def test_an_empty_key_or_a_mistyped_zone_stops_start_up(name, value):
    assert name in failure_to_start(**{name: value})


def test_an_idle_worker_reports_that_nothing_has_waited(store):
    with running_server("--model-store", store) as server, client_of(server) as client:
        assert 'judou_queue_wait_seconds_count{lane="short"} 0.0' in client.get("/metrics").text


def test_a_port_in_use_stops_start_up():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}" in failure_to_start("--port", port)


def test_several_workers_need_somewhere_to_write(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with socket.socket() as listener, pytest.raises(JudouError, match="TMPDIR"):
        supervise(Settings(workers=2), listener)


@pytest.mark.parametrize("count", [1, 2])
def test_sigterm_finishes_what_was_accepted(slow_store, count):
    text = "好" * 600
    headers, end, body = on_the_wire(text, "Expect: 100-continue").partition(b"\r\n\r\n")
    with (
        running_server("--model-store", slow_store, "--workers", count) as server,
        sending(server, headers + end) as working,
        sending(server, headers + end) as arriving,
    ):
        workers(server, count)
        for accepted in (working, arriving):
            assert b"100 Continue" in accepted.recv(100)
        working.sendall(body)
        server.process.terminate()
        eventually(lambda: not is_listening(server.port))
        arriving.sendall(body)
        assert [receive(each).json()["text"] for each in (working, arriving)] == [f"{text}。"] * 2
        assert server.process.wait(60) == 0


def test_a_file_that_would_outlast_the_drain_is_told_to_come_again(slow_store):
    body = "好".encode() * 100_000
    request = head(f"Content-Length: {len(body)}", path="/transcripts") + body
    env = {"JUDOU_DEADLINE": 1, "JUDOU_FILE_DEADLINE": 10_000}
    with (
        running_server("--model-store", slow_store, env=env) as server,
        sending(server, request) as connection,
        client_of(server) as client,
    ):
        eventually(lambda: "files/long" in client.get("/metrics").text)
        server.process.terminate()
        assert "send it again" in detail(receive(connection), 503, "not-ready")
        assert server.process.wait(60) == 0


def test_during_the_drain_delay_it_works_but_is_not_ready(store):
    with (
        running_server("--model-store", store, env={"JUDOU_DRAIN_DELAY": 600}) as server,
        client_of(server) as client,
    ):
        assert client.get("/readyz").status_code == 200
        server.process.terminate()
        eventually(lambda: server.logs("draining"))
        detail(client.get("/readyz"), 503, "not-ready")
        assert client.get("/healthz").status_code == 200
        response = client.post("/punctuate", json={"text": "走啦"})
        assert (response.status_code, response.headers["connection"]) == (200, "close")
        server.process.send_signal(signal.SIGINT)  # a second signal cuts it short
        assert server.process.wait(60) == 0


def test_a_killed_worker_is_replaced_and_metrics_cover_every_worker(store):
    with (
        running_server("--model-store", store, "--workers", 2) as server,
        client_of(server, headers=NO_REUSE) as client,
    ):
        first, second = workers(server, 2)
        for paused in map(psutil.Process, (first, second)):
            paused.suspend()
            answer(client, "/punctuate", text="走啦")
            eventually(lambda: metric(client, "judou_requests_total", route="/punctuate"))
            paused.resume()
        assert [line["pid"] for line in server.logs("request")] == [second, first]
        os.kill(first, signal.SIGKILL)
        eventually(lambda: server.logs("replacing a worker"))
        answer(client, "/punctuate", text="走啦")
        replacement = workers(server, 3)[-1]
        assert metric(client, "judou_requests_total", route="/punctuate") == 3
        assert metric(client, "judou_model_workers", name="punctuation") == 2

        server.process.kill()
        eventually(
            lambda: {line["pid"] for line in server.logs("draining")} == {second, replacement}
        )
        eventually(lambda: not is_listening(server.port))


def test_reloading_under_load_fails_no_request(tmp_path):
    store, seen = write_store(tmp_path), set()
    with (
        running_server("--model-store", store, env={"JUDOU_RELOAD_INTERVAL": 0.05}) as server,
        client_of(server) as client,
        ThreadPoolExecutor(4) as threads,
    ):

        def on_the_last_version() -> bool:
            result = answer(client, "/understand", text="导航好")
            seen.add((result["models"]["punctuation"], result["text"]))
            return result["models"]["punctuation"] == "punctuation@4"

        callers = [threads.submit(eventually, on_the_last_version) for _ in range(4)]
        eventually(lambda: seen)
        write_punctuator(store / "punctuation/2", {"好": "question"})
        eventually(lambda: len(seen) == 2)
        (store / "punctuation/3").mkdir()
        (store / "punctuation/3/manifest.json").write_text("{")
        eventually(lambda: server.logs("reload failed; the old files stay in service"))
        write_punctuator(store / "punctuation/4")
        assert all(caller.result() for caller in callers)
    assert seen == {
        ("punctuation@1", "导航好。"),
        ("punctuation@2", "导航好？"),
        ("punctuation@4", "导航好。"),
    }


def test_workers_outlive_their_metrics_folder(store, tmp_path):
    with (
        running_server("--model-store", store, "--workers", 2, env={"TMPDIR": tmp_path}) as server,
        client_of(server, headers=NO_REUSE) as client,
    ):
        first, _ = workers(server, 2)
        (folder,) = tmp_path.glob("judou-metrics-*")
        folder.rename(tmp_path / "taken")
        answer(client, "/understand", text="导航")
        eventually(lambda: metric(client, "judou_model_workers", name="punctuation") == 2)
        answer(client, "/punctuate", text="走啦")
        eventually(lambda: metric(client, "judou_requests_total", route="/punctuate") == 1)
        os.kill(first, signal.SIGKILL)
        workers(server, 3)
        assert metric(client, "judou_model_workers", name="punctuation") == 2


def test_a_log_that_nobody_reads_stops_neither_requests_nor_the_drain(store):
    command = serve_command("--port", 0, "--model-store", store)
    with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE) as process:
        try:
            url = json.loads(process.stderr.readline())["url"]
            long_id = {"X-Request-ID": "x" * 128}
            with client_of(Server(url, process, None), headers=long_id) as client:
                assert {client.get("/nowhere").status_code for _ in range(400)} == {404}
            process.terminate()
            assert process.wait(60) == 0
        finally:
            process.kill()
