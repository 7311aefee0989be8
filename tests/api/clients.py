"""Ways to talk to the service, in this process or over a socket."""

import json
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPResponse

import httpx2
from prometheus_client.parser import text_string_to_metric_families
from starlette.testclient import TestClient
from tests.servers import Server

from judou.api.app import create_app
from judou.api.service import Service
from judou.server.reloading import Reloader
from judou.settings import Settings


class LocalClient(TestClient):
    def __init__(self, **settings) -> None:
        usual = {"device": "cpu", "threads": 1, "reload_interval": 0, "deadline": 600}
        chosen = Settings(**usual | settings)
        self.service = Service(chosen, Reloader(chosen))
        super().__init__(create_app(self.service))


def client_of(server: Server, **options) -> httpx2.Client:
    return httpx2.Client(base_url=server.url, timeout=60, trust_env=False, **options)


def answer(client, path: str, **fields):
    response = client.post(path, json=fields)
    assert response.status_code == 200, response.text
    return response.json()


def detail(response, status: int, kind: str) -> str:
    """Check that a response is this problem document."""
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert (response.status_code, problem["status"]) == (status, status)
    assert problem["type"] == f"urn:judou:{kind}"
    return problem["detail"]


def metric(client, name: str, /, **labels: str) -> float:
    """The sum of the samples that have these labels."""
    families = text_string_to_metric_families(client.get("/metrics").text)
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )


def without_confidences(value):
    if isinstance(value, dict):
        kept = value.keys() - {"confidence", "confidence_entity"}
        return {key: without_confidences(value[key]) for key in kept}
    return list(map(without_confidences, value)) if isinstance(value, list) else value


def head(*headers: str, path: str = "/punctuate") -> bytes:
    return "\r\n".join([f"POST {path} HTTP/1.1", "Host: judou", *headers, "", ""]).encode()


def on_the_wire(text: str, *headers: str) -> bytes:
    body = json.dumps({"text": text}, ensure_ascii=False).encode()
    return head(f"Content-Length: {len(body)}", *headers) + body


@contextmanager
def sending(server: Server, data: bytes) -> Iterator[socket.socket]:
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(data)
        yield connection


def receive(connection: socket.socket) -> httpx2.Response:
    with HTTPResponse(connection) as reply:
        reply.begin()
        return httpx2.Response(reply.status, headers=reply.getheaders(), content=reply.read())
