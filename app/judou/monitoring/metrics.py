"""Prometheus metrics. No label's value comes from a client, so the series are bounded."""

import os
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    multiprocess,
    values,
)
from prometheus_client import disable_created_metrics as _disable_created_metrics
from prometheus_client import generate_latest as _generate_latest

SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)
_FILE_KINDS = ("counter", "histogram", "gauge_livesum")
_COUNTS = (1, 2, 4, 8, 16, 32, 64, 128, 256)

_disable_created_metrics()  # type: ignore[no-untyped-call]  # several workers cannot report them

# Several workers keep their values in files, in a folder that the supervisor names.
_folder = Path(os.environ[SHARED_FOLDER_VARIABLE]) if SHARED_FOLDER_VARIABLE in os.environ else None
_files_id = f"{os.getpid()}-0"
if _folder:
    _folder.mkdir(0o700, exist_ok=True)
    values.ValueClass = values.MultiProcessValue(lambda: _files_id)  # type: ignore[no-untyped-call]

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
intents = cache(
    Counter("judou_intents", "Texts understood, by their main intent.", ["domain", "intent"]).labels
)
streams = Gauge("judou_streams", "Open streams.", multiprocess_mode="livesum")
stream_message_seconds = Histogram(
    "judou_stream_message_duration_seconds", "From a message to its answer.", buckets=_SECONDS
)
reloads = cache(Counter("judou_reloads", "Attempts to load changed files.", ["outcome"]).labels)
stale_workers = Gauge(
    "judou_reload_failing",
    "Workers that keep old models or ontologies because the new ones are bad.",
    multiprocess_mode="livesum",
)
_model_workers = Gauge(
    "judou_model_workers",
    "Workers that serve a bundle.",
    ["name", "version", "device", "precision"],
    multiprocess_mode="livesum",
)
model_workers = _model_workers.labels

# The first series of a type opens its file, and only counters have none yet. With all files open,
# no request can fail for want of the folder.
reloads("loaded")


def restore_files() -> None:
    """Start new files if a cleaner of TMPDIR has taken this worker's. Counters restart from 0."""
    global _files_id
    if not _folder or all((_folder / f"{kind}_{_files_id}.db").exists() for kind in _FILE_KINDS):
        return
    with suppress(OSError):
        _folder.mkdir(0o700, exist_ok=True)
        forget_worker(os.getpid())
        gauges = [(gauge, list(gauge.collect())) for gauge in (stale_workers, _model_workers)]
        _files_id = f"{os.getpid()}-{time.monotonic_ns()}"
        for gauge, (family,) in gauges:
            for sample in family.samples:
                (gauge.labels(**sample.labels) if sample.labels else gauge).set(sample.value)


def forget_worker(pid: int | None) -> None:
    """Drop a worker's gauges. Its counters stay in the totals."""
    multiprocess.mark_process_dead(f"{pid}-*")  # type: ignore[no-untyped-call]


def exposition() -> bytes:
    if not _folder:
        return _generate_latest(REGISTRY)
    registry = CollectorRegistry()
    try:
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return _generate_latest(registry)
    except (OSError, ValueError):  # the folder has just gone; this worker's own values will do
        return _generate_latest(REGISTRY)
