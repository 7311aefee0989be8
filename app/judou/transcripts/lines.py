"""Plain text and Kaldi `utt_id text`: one utterance a line."""

from collections.abc import Iterable

import regex

from judou.transcripts.records import Record, Transcript

_UTTERANCE_ID = regex.compile(r"\s*(\S+)\s*")


def read_text(lines: Iterable[str]) -> Transcript:
    """Blank lines are answered too, so that output lines pair up with input lines."""
    return Transcript(
        Record(f"line {number}", {"text": line}, lambda result: f"{result.text}\n")
        for number, line in enumerate(lines, 1)
    )


def read_kaldi(lines: Iterable[str]) -> Transcript:
    return Transcript(
        _utterance(f"line {number}", head)
        for number, line in enumerate(lines, 1)
        if (head := _UTTERANCE_ID.match(line))
    )


def _utterance(place: str, head: regex.Match[str]) -> Record:
    request = {"text": head.string[head.end() :]}
    return Record(place, request, lambda result: f"{head[0]}{result.text}\n", {"utt_id": head[1]})
