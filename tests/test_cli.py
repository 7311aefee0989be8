"""The command as a real process, with the built-in bundles."""

import json
import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from subprocess import PIPE
from threading import Timer

import psutil
import pytest
from tests.servers import environment, eventually

COMMAND = [sys.executable, "-m", "judou", "punctuate"]
PINNED = [*COMMAND, "--pin", "punctuation=3"]


def test_each_piped_line_is_answered_before_the_next_is_sent_in_any_locale():
    env = environment({"PYTHONIOENCODING": "ascii"})
    with subprocess.Popen(PINNED, stdin=PIPE, stdout=PIPE, env=env, encoding="utf-8") as judou:
        watchdog = Timer(60, judou.kill)
        watchdog.start()
        try:
            for line in ("多謝你", "我知道了"):
                print(line, file=judou.stdin, flush=True)
                assert judou.stdout.readline() == f"{line}。\n"
        finally:
            watchdog.cancel()
    assert judou.returncode == 0


def test_live_text_is_answered_line_by_line_and_an_interrupt_commits_the_rest():
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    command = [*PINNED, "--live", "--to", "json"]
    options = {"env": environment(), "encoding": "utf-8", "preexec_fn": heed}
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, **options) as judou:
        for line, tentative in (("多謝", "多謝"), ("你", "多謝你")):
            print(line, file=judou.stdin, flush=True)
            assert json.loads(judou.stdout.readline()) == {"committed": "", "tentative": tentative}
        eventually(lambda: psutil.Process(judou.pid).status() == psutil.STATUS_SLEEPING)
        judou.send_signal(signal.SIGINT)
        assert json.loads(judou.stdout.read()) == {"committed": "多謝你。", "tentative": ""}


def test_a_reader_that_stops_early_causes_no_message(tmp_path):
    (file := tmp_path / "a.txt").write_text("多謝你\n" * 20_000, "utf-8")
    with subprocess.Popen([*COMMAND, file], stdout=PIPE, stderr=PIPE, env=environment()) as judou:
        assert judou.stdout.readline()
        judou.stdout.close()
        assert judou.stderr.read() == b""


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_stopped_run_leaves_no_draft(tmp_path, stop):
    command = [*COMMAND, "-o", tmp_path / "out.txt"]
    heed = partial(signal.signal, stop, signal.SIG_DFL)  # the tests may be running under nohup
    with subprocess.Popen(command, stdin=PIPE, env=environment(), preexec_fn=heed) as judou:
        while not any(tmp_path.iterdir()) and judou.poll() is None:
            time.sleep(0.05)
        judou.send_signal(stop)
        assert judou.wait(60) == 128 + stop
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("descriptor", "name"), [(0, "input"), (1, "output")])
def test_a_closed_stream_is_one_line(descriptor, name):
    close = partial(os.close, descriptor)
    run = subprocess.run(COMMAND, input=b"ok", stderr=PIPE, env=environment(), preexec_fn=close)
    assert (run.returncode, run.stderr.decode()) == (1, f"judou: standard {name} is closed\n")


def test_a_terminal_shows_progress_and_the_output_does_not(tmp_path):
    (file := tmp_path / "a.txt").write_text("多謝你\n", "utf-8")
    screen, terminal = pty.openpty()
    env = environment({"TERM": "xterm"})
    with subprocess.Popen([*PINNED, file], stdout=PIPE, stderr=terminal, env=env) as judou:
        os.close(terminal)
        shown = b""
        with (
            os.fdopen(screen, "rb") as display,
            suppress(OSError),
        ):  # Linux ends a terminal with EIO
            while chunk := display.read1():
                shown += chunk
        assert judou.stdout.read().decode() == "多謝你。\n"
    assert b"100%" in shown


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["absent.txt"], {}, "absent.txt: No such file"),
        ([], {"JUDOU_MODEL_STORE": "absent"}, "absent"),
        (["--punctuator", "absent"], {}, "absent"),
        (["--pin", "punctuation=999"], {}, "punctuation@999"),
    ],
)
def test_an_error_is_one_line_and_a_failing_status(arguments, variables, cause):
    env = environment(variables)
    run = subprocess.run([*COMMAND, *arguments], input="", capture_output=True, text=True, env=env)
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr.startswith("judou: ") and run.stderr.count("\n") == 1
    assert cause in run.stderr
