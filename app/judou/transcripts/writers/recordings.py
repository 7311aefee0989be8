"""Which answers belong to one recording."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

from judou.results import Sentence
from judou.text.timed_text import Speaker
from judou.text.word_times import JITTER, Interval
from judou.transcripts.transcript import Answer

LATE_MARKS = "，。？！、"
"""FunASR's two-pass server starts a result with the mark that ends the one before."""

_RECORDING_LABELS = ("file", "key", "wav_name")

Voice: TypeAlias = tuple[int, str, Speaker]
"""A track, a channel and a speaker. Different voices may be heard at the same time."""


def voice_of(answer: Answer, speaker: Speaker) -> Voice:
    return answer.transcript.track, str(answer.transcript.labels.get("channel")), speaker


def split_recordings(answers: Iterable[Answer]) -> Iterator[list[Answer]]:
    """A recording ends where its name changes or its time starts again. Untimed text is its own."""
    recording: list[Answer] = []
    heard: dict[Voice, tuple[float, Interval]] = {}
    for answer in (each for each in answers if each.result.sentences):
        first = answer.result.sentences[0]
        so_far = heard.get(voice_of(answer, first.speaker))
        if recording and (
            _name(answer) != _name(recording[0])
            or not recording[-1].transcript.segments
            or (so_far and _starts_again(_span(first), *so_far))
        ):
            yield recording
            recording, heard = [], {}
        recording.append(answer)
        for sentence in answer.result.sentences:
            voice, span = voice_of(answer, sentence.speaker), _span(sentence)
            heard[voice] = (heard[voice][0] if voice in heard else span.start, span)
    if recording:
        yield recording


def _starts_again(span: Interval, earliest: float, latest: Interval) -> bool:
    """Tell a new recording, which starts near the beginning, from talk that only overlaps."""
    return span.start <= (earliest + latest.start) / 2 and span.start < latest.end - JITTER


def _span(sentence: Sentence) -> Interval:
    return Interval(sentence.start_time or 0, sentence.end_time or 0)


def _name(answer: Answer) -> list[object]:
    return [answer.transcript.labels.get(label) for label in _RECORDING_LABELS]
