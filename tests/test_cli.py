"""The command as a real process, with the built-in bundles."""

import os
import pty
import subprocess
import sys
from contextlib import suppress
from subprocess import PIPE
from threading import Timer

import pytest
from tests.servers import environment

COMMAND = [sys.executable, "-m", "judou", "punctuate"]


def test_each_piped_line_is_answered_before_the_next_is_sent_in_any_locale():
    env = environment({"PYTHONIOENCODING": "ascii"})
    with subprocess.Popen(COMMAND, stdin=PIPE, stdout=PIPE, env=env, encoding="utf-8") as judou:
        watchdog = Timer(60, judou.kill)
        watchdog.start()
        try:
            for line in ("多謝你", "我知道了"):
                print(line, file=judou.stdin, flush=True)
                assert judou.stdout.readline() == f"{line}。\n"
        finally:
            watchdog.cancel()
    assert judou.returncode == 0


def test_a_reader_that_stops_early_causes_no_message(tmp_path):
    (file := tmp_path / "a.txt").write_text("多謝你\n" * 20_000, "utf-8")
    with subprocess.Popen([*COMMAND, file], stdout=PIPE, stderr=PIPE, env=environment()) as judou:
        assert judou.stdout.readline()
        judou.stdout.close()
        assert judou.stderr.read() == b""


def test_a_terminal_shows_progress_and_the_output_does_not(tmp_path):
    (file := tmp_path / "a.txt").write_text("多謝你\n", "utf-8")
    screen, terminal = pty.openpty()
    env = environment({"TERM": "xterm"})
    with subprocess.Popen([*COMMAND, file], stdout=PIPE, stderr=terminal, env=env) as judou:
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
        (["--pin", "punctuation=999"], {}, "punctuation@999"),
    ],
)
def test_an_error_is_one_line_and_a_failing_status(arguments, variables, cause):
    env = environment(variables)
    run = subprocess.run([*COMMAND, *arguments], input="", capture_output=True, text=True, env=env)
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr.startswith("judou: ") and run.stderr.count("\n") == 1
    assert cause in run.stderr
