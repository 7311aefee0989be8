from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from tests.api.clients import client_of
from tests.servers import running_server

from judou.errors import JudouError

TRACE, PARENT = "4b" * 16, "0f" * 8


@pytest.fixture
def collector():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.exports.append(self.rfile.read(int(self.headers["content-length"])))
            self.send_response_only(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.exports = []
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_a_request_is_a_span_under_its_callers_and_holds_no_text(store, collector):
    env = {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{collector.server_port}"}
    headers = {"traceparent": f"00-{TRACE}-{PARENT}-01"}
    with (
        running_server("--model-store", store, env=env) as server,
        client_of(server, headers=headers) as client,
    ):
        client.get("/readyz")
        assert client.post("/punctuate", json={"text": "秘密啦"}).json()["text"] == "秘密啦。"
        assert client.post("/understand", json={"text": "", "domain": "秘密"}).status_code == 404
    spans = [
        (span.name, span.trace_id.hex(), span.parent_span_id.hex())
        for export in collector.exports
        for resource in ExportTraceServiceRequest.FromString(export).resource_spans
        for scope in resource.scope_spans
        for span in scope.spans
    ]
    assert spans == [("POST /punctuate", TRACE, PARENT), ("POST /understand", TRACE, PARENT)]
    assert "秘密".encode() not in b"".join(collector.exports)


def test_an_endpoint_without_the_extra_stops_start_up(serve, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "http://127.0.0.1:4318")
    monkeypatch.setattr("judou.api.app.find_spec", lambda name: None)
    with pytest.raises(JudouError, match="tracing"):
        serve()
