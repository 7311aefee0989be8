"""The command as a real process, with the scripted bundles."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from subprocess import PIPE
from threading import Timer

import pytest
from tests.servers import environment

COMMAND = [sys.executable, "-m", "judou", "punctuate"]


@pytest.fixture
def command(scripted_store):
    return [*COMMAND, "--model-store", scripted_store]


def test_each_piped_line_is_answered_before_the_next_is_sent_in_any_locale(command):
    env = environment({"PYTHONIOENCODING": "ascii"})
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=env, encoding="utf-8") as judou:
        watchdog = Timer(60, judou.kill)
        watchdog.start()
        try:
            for line in ("多謝你", "我知道了"):
                print(line, file=judou.stdin, flush=True)
                assert judou.stdout.readline() == f"{line}。\n"
        finally:
            watchdog.cancel()
    assert judou.returncode == 0


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_live_text_is_answered_line_by_line_and_a_stop_commits_the_rest(command, stop):
    heed = partial(signal.signal, stop, signal.SIG_DFL)
    command = [*command, "--live", "--to", "json"]
    options = {"env": environment(), "encoding": "utf-8", "preexec_fn": heed}
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, **options) as judou:
        for line, tentative in (("多謝", "多謝"), ("你", "多謝你")):
            print(line, file=judou.stdin, flush=True)
            assert json.loads(judou.stdout.readline())["tentative"] == tentative
        judou.send_signal(stop)
        assert json.loads(judou.stdout.read())["committed"] == "多謝你。"
        assert judou.wait(60) == 128 + stop


def test_a_reader_that_stops_early_causes_no_message(command, tmp_path):
    (file := tmp_path / "a.txt").write_text("多謝你\n" * 20_000, "utf-8")
    with subprocess.Popen([*command, file], stdout=PIPE, stderr=PIPE, env=environment()) as judou:
        assert judou.stdout.readline()
        judou.stdout.close()
        assert judou.stderr.read() == b""


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_stopped_run_leaves_no_draft(command, tmp_path, stop):
    command = [*command, "-o", tmp_path / "out.txt"]
    heed = partial(signal.signal, stop, signal.SIG_DFL)  # the tests may be running under nohup
    with subprocess.Popen(command, stdin=PIPE, env=environment(), preexec_fn=heed) as judou:
        while not any(tmp_path.iterdir()) and judou.poll() is None:
            time.sleep(0.05)
        judou.send_signal(stop)
        assert judou.wait(60) == 128 + stop
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("descriptor", "name"), [(0, "input"), (1, "output")])
def test_a_closed_stream_is_one_line(command, descriptor, name):
    close = partial(os.close, descriptor)
    run = subprocess.run(command, input=b"ok", stderr=PIPE, env=environment(), preexec_fn=close)
    assert (run.returncode, run.stderr.decode()) == (1, f"judou: standard {name} is closed\n")


def test_standard_output_is_appended_to_unless_it_is_the_input(command, tmp_path):
    (file := tmp_path / "a.txt").write_text("ok\n")
    (log := tmp_path / "log").write_text("earlier\n")
    run = partial(subprocess.run, stderr=PIPE, env=environment())
    with log.open("a") as to_log, file.open("a") as to_input:
        assert run([*command, file, "-o", "/dev/stdout"], stdout=to_log).returncode == 0
        assert b"both the input and the output" in run([*command, file], stdout=to_input).stderr
    assert (log.read_text(), file.read_text()) == ("earlier\nok.\n", "ok\n")


def test_a_terminal_shows_progress_within_a_long_recording(command, tmp_path):
    recording = {"segments": [{"text": "多謝你啦" * 3000, "start": 0, "end": 3000}]}
    (file := tmp_path / "a.json").write_text(json.dumps(recording))
    output = tmp_path / "out.txt"
    screen, terminal = pty.openpty()
    env = environment({"TERM": "xterm"})
    with subprocess.Popen([*command, file, "--to", "text", "-o", output], stderr=terminal, env=env):
        os.close(terminal)
        shown = b""
        with (
            os.fdopen(screen, "rb") as display,
            suppress(OSError),
        ):  # Linux ends a terminal with EIO
            while chunk := display.read1():
                shown += chunk
    assert output.read_text("utf-8") == "多謝你啦。\n" * 3000
    shares = {int(share) for share in re.findall(rb"(\d+)%", shown)}
    assert 100 in shares and len(shares) > 1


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


def test_the_version_names_the_bundles_too(scripted_store):
    env = environment({"JUDOU_MODEL_STORE": scripted_store})
    printed = subprocess.check_output([*COMMAND[:-1], "--version"], env=env, text=True).splitlines()
    assert printed[0] == f"judou {version('judou')}" and "punctuation@1" in printed


def test_punctuating_loads_no_grammar_and_no_server():
    program = "import sys, judou.cli; judou.Pipeline().punctuate('好'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "judou.punctuation.punctuator" in loaded
    assert {"judou.understanding", "judou.values.times", "fastapi"}.isdisjoint(loaded)
