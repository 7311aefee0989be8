"""Two replicas replaced under load, in the order that Kubernetes follows, behind nginx.

Its WebSocket headers are set as ingress controllers set them.
"""

import http.client
import json
import signal
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from scripts.control_plane import free_ports
from tests.deploy.chart import EVERYTHING, container_of, only, plain_variables, program, render
from tests.servers import eventually, is_listening, running_server
from websockets.sync.client import connect

from judou.api import stream

CLIENTS = 4
# Endpoints reach a proxy late. This is longer than the pause below, so the drain must cover it too.
ENDPOINT_LAG = 1.3
TURN = json.dumps({"text": "导航去官园批发市场不要走高速"})

# With retries off, every request that a replica drops is seen by a client.
CONFIG = """
daemon off; pid nginx.pid; error_log stderr crit;
events {{}}
http {{
    access_log off;
    client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
    uwsgi_temp_path temp; scgi_temp_path temp;
    map $http_upgrade $connection_upgrade {{ default upgrade; "" ""; }}
    upstream judou {{ {servers} keepalive 8; }}
    server {{
        listen 127.0.0.1:{port};
        location / {{
            proxy_pass http://judou;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection $connection_upgrade;
            proxy_next_upstream off;
        }}
    }}
}}
"""


@contextmanager
def running_nginx(folder, port, replicas):
    """Yields a function that tells nginx of other replicas."""

    def configure(replicas):
        addresses = (replica.url.removeprefix("http://") for replica in replicas)
        servers = " ".join(f"server {address} max_fails=0;" for address in addresses)
        (folder / "nginx.conf").write_text(CONFIG.format(servers=servers, port=port))

    def route_to(replicas):
        configure(replicas)
        nginx.send_signal(signal.SIGHUP)

    configure(replicas)
    command = [program("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]
    with subprocess.Popen(command) as nginx:
        try:
            eventually(lambda: is_listening(port))
            yield route_to
        finally:
            nginx.terminate()


@contextmanager
def under_load(port):
    """Yields a count of outcomes, which is filled in on leaving."""
    outcomes, stop = Counter(), threading.Event()

    def client():
        seen = Counter()
        while not stop.wait(0.02):
            with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
                connection.request(
                    "POST", "/understand", TURN, {"Content-Type": "application/json"}
                )
                response = connection.getresponse()
                response.read()
            seen[response.status] += 1
        return seen

    with ThreadPoolExecutor(CLIENTS) as pool:
        clients = [pool.submit(client) for _ in range(CLIENTS)]
        try:
            yield outcomes
        finally:
            stop.set()
    for each in clients:
        outcomes.update(each.result())


def roll(folder, *, replacements, **server):
    """Return the clients' statuses, and how many requests each replica answered."""
    program("nginx")
    container = container_of(render(server=server))
    pause = container.get("lifecycle", {}).get("preStop", {}).get("sleep", {}).get("seconds", 0)
    (port,) = free_ports(1)
    with ExitStack() as running:
        started = []

        def start():
            started.append(running.enter_context(running_server(env=plain_variables(container))))
            return started[-1]

        serving = [start(), start()]
        route_to = running.enter_context(running_nginx(folder, port, serving))
        with under_load(port) as outcomes:
            for _ in range(replacements):
                serving.append(start())
                route_to(serving)
                old = serving.pop(0)
                noticed = threading.Timer(ENDPOINT_LAG, route_to, [list(serving)])
                noticed.start()
                time.sleep(pause)
                old.process.terminate()
                noticed.join()
                assert old.process.wait(40) == 0
        return outcomes, [len(replica.logs("request")) for replica in started]


def test_a_rolling_restart_fails_no_request(tmp_path):
    outcomes, answered = roll(tmp_path, replacements=2, preStopSeconds=1, drainSeconds=2)
    print(f"statuses {dict(outcomes)}, answered by each replica {answered}")
    assert list(outcomes) == [200]
    assert len(answered) == 4 and min(answered) > 10


def test_without_the_pause_and_the_drain_requests_would_fail(tmp_path):
    outcomes, _ = roll(tmp_path, replacements=1, preStopSeconds=0, drainSeconds=0)
    print(f"statuses {dict(outcomes)}")
    assert outcomes[502] > 0


def test_a_stream_passes_the_ingress_and_the_network_policy(tmp_path):
    manifests = render(EVERYTHING)
    (rule,) = only(manifests, "Ingress")["spec"]["rules"]
    (route,) = (
        each for each in rule["http"]["paths"] if stream.PATH.startswith(each["path"] + "/")
    )
    (service_port,) = only(manifests, "Service")["spec"]["ports"]
    (allowed,) = only(manifests, "NetworkPolicy")["spec"]["ingress"]
    assert route["pathType"] == "Prefix"
    assert route["backend"]["service"]["port"]["name"] == service_port["name"]
    assert {"port": service_port["targetPort"]} in allowed["ports"]

    (port,) = free_ports(1)
    with (
        running_server() as replica,
        running_nginx(tmp_path, port, [replica]),
        connect(f"ws://127.0.0.1:{port}{stream.PATH}", proxy=None) as socket,
    ):
        socket.send(json.dumps({"text": "你好", "final": True}))
        assert json.loads(socket.recv(60))["committed"].startswith("你好")
