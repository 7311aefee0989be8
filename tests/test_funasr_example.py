import json
import subprocess
import sys
from pathlib import Path

import pytest
from examples.funasr_captions import captions, to_messages
from tests.servers import environment, running_server

EXAMPLE = Path(__file__).parents[1] / "examples" / "funasr_captions.py"


def two_pass(*rows):
    """A row that starts with `~` is an online result."""
    return [
        {"mode": "2pass-online" if row.startswith("~") else "2pass-offline", "text": row.strip("~")}
        for row in rows
    ]


@pytest.fixture(scope="module")
def url(scripted_store):
    with running_server("--model-store", scripted_store, env={"JUDOU_API_KEY": "secret"}) as server:
        yield f"ws://127.0.0.1:{server.port}/punctuate/stream"


def test_guesses_add_up_until_a_segment_replaces_them_and_english_is_kept_apart():
    assert list(to_messages(two_pass("~see", "~ ewe", "see you", "", "soon", "好", "~的"))) == [
        {"partial": "see"},
        {"partial": "see ewe"},
        {"text": "see you"},
        {"text": ""},
        {"text": " soon"},
        {"text": "好"},
        {"partial": "的"},
        {"text": "的", "final": True},
    ]


def test_it_prints_the_corrected_speech_with_marks(url):
    results = two_pass("~今晚吃", "~神马", "今晚吃什么呀", "~我想吃", "我想吃面")
    printed = subprocess.check_output(
        [sys.executable, EXAMPLE, url],
        input="\n".join(map(json.dumps, results)),
        env=environment({"JUDOU_API_KEY": "secret"}),
        encoding="utf-8",
    )
    assert printed == "今晚吃什么呀？我想吃面。\n"


def test_a_refusal_is_shown(url, monkeypatch):
    monkeypatch.setenv("JUDOU_API_KEY", "wrong")
    with pytest.raises(SystemExit, match="key"):
        list(captions(url, two_pass("好")))
