"""Results as a file: in the format that was read, or as text, JSON Lines or new subtitles."""

import html
from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

from pydantic import TypeAdapter

from judou.results import Punctuated, Understood
from judou.transcripts.answers import Answer, Outcome
from judou.transcripts.documents import dump
from judou.transcripts.records import Fault, Transcript, TranscriptError
from judou.transcripts.recut import NewCue, recut

Target: TypeAlias = Literal["text", "json", "srt", "vtt"]

_ADAPTERS = {kind: TypeAdapter(kind) for kind in (Punctuated, Understood)}


def write(
    transcript: Transcript, outcomes: Iterable[Outcome], target: Target | None, *, tidied: bool
) -> Iterator[str]:
    match target:
        case None:
            return _write_back(transcript, outcomes)
        case "text":
            return _write_text(outcomes)
        case "json":
            return _write_json_lines(outcomes)
        case "srt" | "vtt":
            return _write_cues(_cues(outcomes, tidied), webvtt=target == "vtt")


def _write_back(transcript: Transcript, outcomes: Iterable[Outcome]) -> Iterator[str]:
    for each in outcomes:
        yield each.record.write_back(each.result) if isinstance(each, Answer) else each.original
    yield transcript.ending()


def _write_text(outcomes: Iterable[Outcome]) -> Iterator[str]:
    """A line for each utterance, or for each sentence of timed speech."""
    for each in outcomes:
        if isinstance(each, Answer) and "words" in each.record.request:
            yield "".join(f"{sentence.text}\n" for sentence in each.result.sentences)
        elif isinstance(each, Answer):
            yield " ".join(each.result.text.split("\n")) + "\n"


def _write_json_lines(outcomes: Iterable[Outcome]) -> Iterator[str]:
    for each in outcomes:
        if isinstance(each, Answer):
            reply = _ADAPTERS[type(each.result)].dump_python(each.result)
            yield dump({**each.record.labels, **reply})
        elif isinstance(each, Fault):
            kept = {"input": each.original.removesuffix("\n")} if each.original else {}
            yield dump({"error": f"{each.place}: {each.message}", **kept})


def _cues(outcomes: Iterable[Outcome], tidied: bool) -> list[NewCue]:
    cues: list[NewCue] = []
    recordings = set()
    latest_starts: dict[str, float] = {}
    for record, result in (each for each in outcomes if isinstance(each, Answer)):
        if not result.sentences:
            continue
        if "words" not in record.request:
            raise TranscriptError(f"{record.place} has no times to make subtitles from")
        own = list(recut(record.request["words"], result, tidied=tidied))
        recordings.add(str(record.labels.get("file", record.labels.get("key"))))
        channel = str(record.labels.get("channel"))
        if len(recordings) > 1 or own[0].start <= latest_starts.get(channel, -1):
            raise TranscriptError(f"{record.place} starts another recording; subtitles hold one")
        latest_starts[channel] = own[-1].start
        cues += own
    return sorted(cues, key=lambda cue: cue.start)


def _write_cues(cues: list[NewCue], *, webvtt: bool) -> Iterator[str]:
    if webvtt:
        yield "WEBVTT\n\n"
    for number, cue in enumerate(cues, 1):
        start, end = (_clock(time, "." if webvtt else ",") for time in (cue.start, cue.end))
        text = "\n".join(cue.lines)
        yield f"{number}\n{start} --> {end}\n{html.escape(text, False) if webvtt else text}\n\n"


def _clock(time: float, point: str) -> str:
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{milliseconds:03}"
