"""Plain text and Kaldi `utt_id text`: one utterance a line."""

from collections.abc import Iterable

import regex

from judou.transcripts.transcript import Transcript, TranscriptFile

_UTTERANCE_ID = regex.compile(r"\s*(\S+)\s*")


def read_text(lines: Iterable[str]) -> TranscriptFile:
    """Blank lines are answered too, so that output lines pair up with input lines."""
    return TranscriptFile(
        Transcript(f"line {number}", line, lambda answer: f"{answer.result.text}\n")
        for number, line in enumerate(lines, 1)
    )


def read_kaldi(lines: Iterable[str]) -> TranscriptFile:
    return TranscriptFile(
        _utterance(f"line {number}", head)
        for number, line in enumerate(lines, 1)
        if (head := _UTTERANCE_ID.match(line))
    )


def _utterance(place: str, head: regex.Match[str]) -> Transcript:
    return Transcript(
        place,
        head.string[head.end() :],
        lambda answer: f"{head[0]}{answer.result.text}\n",
        labels={"utt_id": head[1]},
    )
