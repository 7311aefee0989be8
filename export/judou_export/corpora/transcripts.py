"""Readers of transcribed meetings, podcasts and live streams. Each file is one document."""

import json
from collections.abc import Iterable, Iterator

import regex

_NOT_SPEECH = ("#", ">", "!", "|", "-", "**Break")
_ASIDE = regex.compile(r"\\?[\[（(【<][^\])）】>\n]{0,200}[\])）】>]|https?://\S+")
_BOLD_SPEAKER = regex.compile(r"^\*\*.*?:\*\*")
_PLAIN_SPEAKER = regex.compile(r"^.{1,8}：")
_SENTENCE_END = regex.compile("(?<=[。？！])")
_LONGEST_SENTENCE = 200  # characters; a longer one is the recogniser repeating itself
_LINES_PER_SKETCH = 100


def read_markdown(data: bytes) -> Iterator[str]:
    """Speakers are named in headings, or in bold at the start of a line."""
    yield "\n".join(_BOLD_SPEAKER.sub("", line) for line in _speech(data))


def read_live_stream(data: bytes) -> Iterator[str]:
    """Leave out masked words, and the thanks for gifts that fill whole minutes."""
    lines = (_PLAIN_SPEAKER.sub("", line) for line in _speech(data))
    yield "\n".join(
        sentence
        for line in lines
        for sentence in _SENTENCE_END.split(line)
        if len(sentence) < _LONGEST_SENTENCE and "xx" not in sentence and "感谢" not in sentence
    )


def read_sketches(data: bytes) -> Iterator[str]:
    lines = list(_speech(data))
    for start in range(0, len(lines), _LINES_PER_SKETCH):
        yield "\n".join(lines[start : start + _LINES_PER_SKETCH])


def read_meetings(data: bytes) -> Iterator[str]:
    """A line is one speaker's whole turn."""
    for row in data.decode().splitlines():
        yield "\n".join("".join(turn) for turn in json.loads(row)["context"])


def _speech(data: bytes) -> Iterable[str]:
    lines = data.decode("utf-8-sig", "replace").splitlines()
    return (_ASIDE.sub("", line) for line in lines if line and not line.startswith(_NOT_SPEECH))
