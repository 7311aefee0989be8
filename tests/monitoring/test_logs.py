import json
import logging
import os
import sys

from judou.monitoring.logs import flush_logs, log


def test_lines_wait_for_a_full_pipe_and_then_are_dropped_and_counted(monkeypatch):
    reading, writing = os.pipe()
    os.set_blocking(reading, False)
    with open(reading, "rb", buffering=0) as reader, open(writing, "w") as pipe:  # noqa: PTH123
        monkeypatch.setattr(sys, "stderr", pipe)
        for index in range(6000):
            log(logging.ERROR, "line", index=index, padding="x" * (9000 if index % 500 == 0 else 9))
        received = b""
        while more := reader.read():
            received += more
            flush_logs()
    *kept, last = map(json.loads, received.splitlines())
    assert [line["index"] for line in kept] == list(range(len(kept)))
    assert (last["message"], last["count"]) == ("log lines were dropped", 6000 - len(kept))
