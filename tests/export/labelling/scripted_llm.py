"""A local chat endpoint that answers as a test tells it to."""

import json
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    body: object
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


def says(content: str | None, finish_reason: str = "stop") -> Reply:
    return Reply({"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]})


def outputs(text: str) -> Reply:
    return says(json.dumps({"output": text}))


def fails(status: int, code: str = "", headers: dict[str, str] | None = None) -> Reply:
    return Reply({"error": {"message": "scripted fault", "code": code}}, status, headers or {})


class ScriptedLlm(ThreadingHTTPServer):
    """Takes a text's replies from `script` while they last, and then from `otherwise`."""

    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script: dict[str, list[Reply]] = {}
        self.otherwise: Callable[[str], Reply] = lambda text: outputs(f"{text}。")
        self.asked: list[str] = []
        self.times: list[float] = []
        self.requests: list[tuple[dict, str]] = []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedLlm

    def do_POST(self) -> None:
        llm = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = request["messages"][-1]["content"]
        llm.asked.append(text)
        llm.times.append(time.time())
        llm.requests.append((request, self.headers["Authorization"]))
        reply = llm.script[text].pop(0) if llm.script.get(text) else llm.otherwise(text)
        body = json.dumps(reply.body).encode()
        with suppress(ConnectionError):  # one test kills its client
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass
