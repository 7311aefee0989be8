"""What programs written against the release do, through its public surface alone.

This module runs under the release to record answers, and under today's code to check them.
"""

import json
import runpy
import shlex
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stdout
from dataclasses import asdict
from functools import cache
from io import StringIO
from pathlib import Path
from unittest.mock import patch

import requests
from prometheus_client.parser import text_string_to_metric_families
from tests.servers import environment, running_server

import judou

FILES = Path(__file__).with_name("files")
STORE = Path(__file__).with_name("model_store")
PINS = {"punctuation": 3, "navigation": 1}

_PIN_FLAGS = [f"--pin={name}={version}" for name, version in PINS.items()]
_KEY = "secret"
_CHAT = "你食咗飯未呀我哋一齊去啦"
_MEETING = "今天我们讨论一下明年的计划首先是预算的问题大家有什么意见吗我觉得应该先做市场调查"
_HINTS = {"终点名称": ["人民广场", {"value": "官园批发市场", "id": "poi-17", "aliases": ["官批"]}]}
_WORDS = [
    {"word": "取消", "start": 0.0, "end": 0.4, "speaker": "A", "probability": 0.9},
    {"word": "导航", "start": 0.4, "end": 0.9, "speaker": "A"},
    {"word": "去", "start": 2.0, "end": 2.2, "speaker": 2},
    {"word": "人民广场", "start": 2.2, "end": 3.0, "speaker": 2},
]

_PUNCTUATE = {
    "cantonese": {"text": _CHAT},
    "utterance": {"text": _MEETING, "mode": "utterance"},
    "several windows": {"text": _MEETING * 5, "mode": "transcript"},
    "english": {"text": "how are you today i am fine thank you"},
    "numbers and addresses": {"text": "十点半之前发到a@example.org价钱是2.5万可以吗"},
    "lines and quotes": {"text": "他说「明天见」\n\n好的，你几点到"},
    "blank": {"text": " "},
    "partial": {"text": _MEETING, "final": False},
    "tidy": {"text": "<|zh|>你 明 天 有 空 吗 [noise] 我 们 去 爬 山", "tidy": True},
    "words": {"words": _WORDS},
}
_UNDERSTAND = {
    "cantonese": {"text": "去機場唔好行高速"},
    "denial": {"text": "不是人民医院"},
    "ordinal": {"text": "第二个"},
    "small talk": {"text": "今天天气不错"},
    "hints": {"text": "导航去官员批发市场", "hints": _HINTS},
    "expect": {"text": "旺角", "expect": ["终点名称"]},
    "words": {"words": _WORDS},
    "token classifier": {"text": "要杯大杯豆漿", "domain": "drinks"},
    "generative": {"text": "唔該走咗咖啡", "domain": "drinks-generative"},
}

# Each is a method, a path, and arguments for `requests`.
REQUESTS = {
    **{f"punctuate {name}": ("POST", "/punctuate", {"json": b}) for name, b in _PUNCTUATE.items()},
    **{f"understand {n}": ("POST", "/understand", {"json": b}) for n, b in _UNDERSTAND.items()},
    "ontology": ("POST", "/understand", {"json": {"text": "导航去官员批发市场"}}),
    "punctuate batch": ("POST", "/punctuate/batch", {"json": {"items": [{"text": _CHAT}, {}]}}),
    "understand batch": (
        "POST",
        "/understand/batch",
        {"json": {"items": [{"text": "取消导航"}, {"text": "播放音乐", "domain": "music"}]}},
    ),
    "rasa": ("POST", "/model/parse", {"json": {"text": "导航去人民广场", "message_id": "1"}}),
    "rasa denial": ("POST", "/model/parse", {"json": {"text": "不是人民医院"}}),
    "rasa fallback": ("POST", "/model/parse", {"json": {"text": "今天天气不错"}}),
    "rasa button": ("POST", "/model/parse", {"json": {"text": '/navigate{"终点名称": "家"}'}}),
    "rasa token": (
        "POST",
        "/model/parse",
        {"json": {"text": "取消", "token": _KEY}, "headers": {}},
    ),
    "models": ("GET", "/models", {}),
    "health": ("GET", "/healthz", {}),
    "readiness": ("GET", "/readyz", {}),
    "readiness by HEAD": ("HEAD", "/readyz", {}),
    "demo": ("GET", "/", {}),
    "docs": ("GET", "/docs", {}),
    "openapi": ("GET", "/openapi.json", {}),
    "no key": ("POST", "/punctuate", {"json": {"text": _CHAT}, "headers": {}}),
    "not JSON": ("POST", "/punctuate", {"data": b'{"text": '}),
    "not UTF-8": ("POST", "/punctuate", {"data": '{"text": "早晨"}'.encode("big5")}),
    "unknown field": ("POST", "/punctuate", {"json": {"text": _CHAT, "colour": "red"}}),
    "words out of order": ("POST", "/punctuate", {"json": {"words": _WORDS[::-1]}}),
    "unknown slot": ("POST", "/understand", {"json": {"text": "旺角", "expect": ["colour"]}}),
    "unknown domain": ("POST", "/understand", {"json": {"text": "旺角", "domain": "music"}}),
    "unknown path": ("GET", "/nowhere", {}),
    "wrong method": ("GET", "/punctuate", {}),
    "too many characters": ("POST", "/punctuate", {"json": {"text": "好" * 501}}),
    "too many items": ("POST", "/punctuate/batch", {"json": {"items": [{"text": "好"}] * 257}}),
    "metrics": ("GET", "/metrics", {}),
}

_ONTOLOGIES = [
    *("places.txt", "places.csv"),
    *("ontology-list.json", "ontology-bare.json", "ontology-slots.json"),
]
_MISHEARD = ["导航去官员批发市场", "导航去机场", "从官员批发市场出发", "导航去人民广场"]

# Each is the arguments of `Pipeline`, a method, its items and its keyword arguments.
CALLS = {
    "one text": ({}, "punctuate", _CHAT, {}),
    "a list": ({}, "punctuate", [_CHAT, {"words": _WORDS}], {"mode": "transcript", "tidy": True}),
    "partial": ({}, "punctuate", _MEETING, {"final": False}),
    "hints": ({}, "understand", "导航去官批", {"hints": _HINTS}),
    "unknown domain": ({}, "understand", "旺角", {"domain": "music"}),
    "punctuation@1": ({"pins": {"punctuation": 1}}, "punctuate", _MEETING, {}),
    "punctuation@2": ({"pins": {"punctuation": 2}}, "punctuate", _MEETING, {}),
    "own punctuator": ({"pins": {}}, "punctuate", "喂飲奶茶好唔好飲啦", {}),
    **{
        file: ({"ontologies": {"navigation": file}}, "understand", _MISHEARD, {})
        for file in _ONTOLOGIES
    },
    "complete ontology": (
        {"ontologies": {"navigation": "places.txt"}, "complete_ontology": True},
        "understand",
        _MISHEARD,
        {},
    ),
}

_RECOGNISERS = "whisper openai transformers whisper-cpp funasr sherpa-onnx vosk"
COMMANDS = [
    "punctuate lines.txt -o out.txt",
    "punctuate lines.txt --tidy --mode utterance --device cpu -o out.txt",
    "punctuate lines.txt --to json -o out.jsonl",
    "punctuate big5.txt --encoding big5hkscs -o out.txt",
    "punctuate speech.kaldi -o out.kaldi",
    "punctuate speech.kaldi --from text -o out.txt",
    "punctuate records.jsonl -o out.jsonl",
    "punctuate bad-record.jsonl --to text -o out.txt",
    "punctuate talk.srt -o out.srt",
    "punctuate talk.srt -o out.vtt",
    "punctuate talk.vtt -o out.vtt",
    "punctuate talk.ctm -o out.ctm",
    "punctuate talk.ctm --to text -o out.txt",
    *(f"punctuate {name}.json --tidy -o out.json" for name in _RECOGNISERS.split()),
    *(f"punctuate {name}.json --to srt -o out.srt" for name in _RECOGNISERS.split()),
    "punctuate whisper.json -o out.json",
    "punctuate vosk.json --from vosk --tidy --to json -o out.jsonl",
    "punctuate missing.txt -o out.txt",
    "punctuate lines.txt --to nothing -o out.txt",
    "understand records.jsonl -o out.jsonl",
    "understand dialogues.json -o out.json",
    "understand records.jsonl --ontology navigation=places.txt --complete-ontology -o out.jsonl",
    "understand turns.jsonl --domain drinks -o out.jsonl",
]

LABELLED_FILES = [
    *(f"turns.{layout} --domain drinks" for layout in ("jsonl", "json", "bio", "bioes")),
    *("punctuated.txt", "punctuated.csv"),
]


def serving():
    ontology = f"--ontology=navigation={FILES / 'ontology-slots.json'}"
    variables = {"JUDOU_API_KEY": _KEY, "JUDOU_MAX_CHARACTERS": 500, "JUDOU_DEVICE": "cpu"}
    return running_server("--model-store", STORE, *_PIN_FLAGS, ontology, env=variables)


def send(server, name):
    method, path, arguments = REQUESTS[name]
    if name == "metrics":  # a series appears only once it has been counted
        send(server, "ontology")
        send(server, "too many characters")
    arguments = {"headers": {"Authorization": f"Bearer {_KEY}"}} | arguments
    response = requests.request(method, server.url + path, timeout=60, **arguments)
    media_type = response.headers["Content-Type"].partition(";")[0]
    return {"status": response.status_code, "type": media_type, "body": _body(path, response)}


def _body(path, response):
    if path == "/metrics":
        return {
            family.name: {"type": family.type, **dict.fromkeys(family.samples[0].labels, "label")}
            for family in text_string_to_metric_families(response.text)
            if family.name.startswith("judou_") and family.samples
        }
    if "json" not in response.headers["Content-Type"] or not response.content:
        return None
    body = response.json(object_hook=_without_wording)
    if path == "/openapi.json":
        return {
            route: {method: operation["operationId"] for method, operation in methods.items()}
            for route, methods in body["paths"].items()
        }
    if path == "/models":  # a later release may bring more of them
        return body | {"models": {model["name"]: model for model in body["models"]}}
    return body


def _without_wording(fields):
    return {key: value for key, value in fields.items() if key not in ("detail", "title")}


@cache
def _pipeline(arguments):
    return judou.Pipeline(**{"model_store": STORE, "pins": PINS} | json.loads(arguments))


def call(name):
    arguments, method, items, fields = CALLS[name]
    with chdir(FILES):
        pipeline = _pipeline(json.dumps(arguments | {"device": "cpu"}))
    try:
        results = getattr(pipeline, method)(items, **fields)
    except judou.JudouError:
        return "JudouError"
    if isinstance(results, list):
        return [asdict(result) for result in results]
    assert isinstance(results, judou.Understood if method == "understand" else judou.Punctuated)
    return asdict(results)


def run_module(package, *arguments):
    """`python -m PACKAGE ARGUMENTS` in this process, which saves a second of imports each time."""
    with patch.object(sys, "argv", [package, *map(str, arguments)]):
        try:
            runpy.run_module(package, run_name="__main__")
        except SystemExit as stop:
            return stop.code or 0
    return 0


def run_command(line, folder):
    arguments = shlex.split(line)
    with chdir(shutil.copytree(FILES, folder / "files")):
        status = run_module("judou", *arguments, "--model-store", STORE, *_PIN_FLAGS)
        output = Path(arguments[-1])
        return {"status": status, "output": _parse(output) if output.exists() else None}


def _parse(file):
    text = file.read_text("utf-8")
    if file.suffix == ".jsonl":
        return [json.loads(line) for line in text.splitlines()]
    return json.loads(text) if file.suffix == ".json" else text


def run_in_a_pipe():
    command = [sys.executable, "-m", "judou", "punctuate"]
    variables = environment({"JUDOU_PIN": "punctuation=3"})
    return subprocess.check_output(command, input=_CHAT, env=variables, encoding="utf-8")


def evaluate(arguments):
    with chdir(FILES), redirect_stdout(StringIO()) as output:
        run_module("judou_export", "evaluate", *arguments.split(), "--json", "--model-store", STORE)
    return json.loads(output.getvalue())


def export_domain(folder):
    """The closed lists that a recipe and its domain file put in a bundle."""
    with chdir(FILES):
        arguments = ["--data", "turns.jsonl", "--model-store", folder, "--runs", folder / ".runs"]
        run_module("judou_export", "train", "tagger.toml", "--epochs", 1, *arguments)
    return json.loads((folder / "drinks/1/manifest.json").read_bytes())["closed_values"]
