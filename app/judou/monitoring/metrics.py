"""Prometheus metrics. No label's value comes from a client, so the series are bounded."""

import os
from functools import cache

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, multiprocess
from prometheus_client import disable_created_metrics as _disable_created_metrics
from prometheus_client import generate_latest as _generate_latest

SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_COUNTS = (1, 2, 4, 8, 16, 32, 64, 128, 256)

_disable_created_metrics()  # type: ignore[no-untyped-call]  # several workers cannot report them

# Each is a function from label values to a series. `labels` alone is slow enough to show.
requests = cache(Counter("judou_requests", "Requests answered.", ["route", "status"]).labels)
refusals = cache(Counter("judou_refusals", "Requests refused or abandoned.", ["reason"]).labels)
request_seconds = cache(
    Histogram(
        "judou_request_duration_seconds",
        "From a successful request's headers to its response.",
        ["route"],
        buckets=_SECONDS,
    ).labels
)
stage_seconds = cache(
    Histogram(
        "judou_stage_duration_seconds", "One stage of one batch.", ["stage"], buckets=_SECONDS
    ).labels
)
queue_depth = cache(
    Gauge("judou_queue_depth", "Requests waiting.", ["lane"], multiprocess_mode="livesum").labels
)
queue_seconds = cache(
    Histogram(
        "judou_queue_wait_seconds", "A request's wait for its batch.", ["lane"], buckets=_SECONDS
    ).labels
)
batch_size = cache(
    Histogram("judou_batch_size", "Texts in a batch.", ["lane"], buckets=_COUNTS).labels
)
turns = cache(
    Counter(
        "judou_turns", "Texts understood, by whether any triple was found.", ["domain", "outcome"]
    ).labels
)
reloads = cache(Counter("judou_reloads", "Attempts to load changed files.", ["outcome"]).labels)
stale_workers = Gauge(
    "judou_reload_failing",
    "Workers that keep old models or ontologies because the new ones are bad.",
    multiprocess_mode="livesum",
)
model_workers = Gauge(
    "judou_model_workers",
    "Workers that serve a bundle.",
    ["name", "version", "device", "precision"],
    multiprocess_mode="livesum",
).labels


def exposition() -> bytes:
    if SHARED_FOLDER_VARIABLE not in os.environ:
        return _generate_latest(REGISTRY)
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return _generate_latest(registry)
