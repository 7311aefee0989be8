"""Every format gets the marks that its plain text would get, and nothing else."""

import json
import re

import pytest

SPEECH = ["你食咗飯未呀", "我哋一齊去啦"]
CHARACTERS = "".join(SPEECH)
STARTS = [index / 4 for index in range(len(CHARACTERS))]
WORDS = [
    {"word": word, "start": start, "end": start + 0.25, "conf": 0.5}
    for word, start in zip(CHARACTERS, STARTS, strict=True)
]


def dumped(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


FILES = {
    "text": "{}\n{}\n".format(*SPEECH),
    "kaldi": "call-1 {}\ncall-2\t{}\n".format(*SPEECH),
    "jsonl": dumped(*({"id": text[0], "text": text, "extra": [1.5, None]} for text in SPEECH)),
    "srt": (
        "4\n00:00:00,000 --> 00:00:01,500\n<i>{}</i>\n\n5\n00:00:01,500 --> 00:00:03,000\n{}\n"
    ).format(*SPEECH),
    "vtt": (
        "WEBVTT\n\nid\n00:00.000 --> 00:01.500 align:start\n{}\n\n00:01.500 --> 00:03.000\n{}\n"
    ).format(*SPEECH),
    "whisper": dumped(
        {
            "text": CHARACTERS,
            "segments": [
                {"id": 0, "start": 0, "end": 1.5, "text": SPEECH[0], "words": WORDS[:6]},
                {"id": 1, "start": 1.5, "end": 3, "text": SPEECH[1], "words": WORDS[6:]},
            ],
        }
    ),
    "funasr": dumped(
        [
            {
                "key": "call",
                "text": " ".join(CHARACTERS),
                "timestamp": [[int(at * 1000), int(at * 1000) + 250] for at in STARTS],
            }
        ]
    ),
    "sherpa-onnx": dumped({"text": CHARACTERS, "tokens": [*CHARACTERS], "timestamps": STARTS}),
    "vosk": dumped({"result": WORDS, "text": " ".join(CHARACTERS)}),
}


@pytest.fixture(scope="module")
def plain(scripted_pipeline):
    return scripted_pipeline.punctuate(CHARACTERS)


@pytest.mark.parametrize(("kind", "file"), FILES.items(), ids=FILES)
def test_a_file_gains_marks_and_nothing_else(judou, kind, file):
    written = judou("input", file, "--from", kind)
    assert written != file
    kept = "".join("[，。？]*" + (" ?" if each == " " else re.escape(each)) for each in file)
    assert re.fullmatch(kept, written)
    assert judou("input", written, "--from", kind) == written


@pytest.mark.parametrize("kind", ["srt", "vtt", "whisper", "funasr", "sherpa-onnx", "vosk"])
def test_timed_speech_gets_the_marks_of_its_plain_text(judou, plain, kind):
    lines = judou("input", FILES[kind], "--from", kind, "--to", "text").splitlines()
    assert lines == [sentence.text for sentence in plain.sentences]


def test_ctm_sentences_cover_its_words_and_their_time(judou, plain):
    ctm = "".join(f"call A {word['start']} 0.25 {word['word']} 0.9\n" for word in WORDS)
    rows = [row.split() for row in judou("a.ctm", ctm).splitlines()]
    assert "".join(row[4] for row in rows) == plain.text
    assert rows[0][:3] == ["call", "A", "0.000"]
    assert sum(float(row[3]) for row in rows) == 3
