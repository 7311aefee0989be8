"""Plain text, as lines or as paragraphs."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex

from judou.text.markup import unspace
from judou.transcripts.options import TranscriptOptions
from judou.transcripts.transcript import Answer
from judou.transcripts.writers.recordings import LATE_MARKS, Voice, split_recordings, voice_of
from judou.transcripts.writers.speakers import speaker_names

_PARAGRAPH_PAUSE = 2.0  # This is in seconds.
_LONGEST_PARAGRAPH = 400  # This is in characters.
_SHORTEST_PARAGRAPH = 100  # This holds when a long one is broken up.
_PER_SECOND_OF_PAUSE = 1.0  # This is on the scale of a mark's confidence.
_AFTER_QUESTION = -0.5  # Its answer belongs with it.
_INSIDE_SENTENCE = -10.0
_CLAUSE = regex.compile(r".+?(?:[，；、]++|[,;] |$)", regex.DOTALL)


class _Said(NamedTuple):
    """A sentence, or a clause of one that is too long for a paragraph."""

    text: str
    voice: Voice
    start: float
    end: float
    strength: float
    """How firmly its last mark ends it."""


def write_lines(answers: Iterable[Answer]) -> Iterator[str]:
    """Write a line for each utterance, or for each sentence of a recording."""
    for answer in answers:
        if answer.transcript.speech.is_recording:
            yield "".join(f"{sentence.text}\n" for sentence in answer.sentences_in_time_order())
        else:
            yield " ".join(answer.result.text.split("\n")) + "\n"


def write_paragraphs(answers: Iterable[Answer], options: TranscriptOptions) -> Iterator[str]:
    """Start a paragraph for each speaker, after each long pause, and before one grows too long."""
    blank_line = ""
    for recording in split_recordings(answers):
        names = speaker_names(recording, options)
        for turn in _turns([each for answer in recording for each in _sentences(answer)]):
            name = names.get(turn[0].voice[-1])
            for paragraph in _break_up(turn):
                text = unspace(" ".join(each.text for each in paragraph))
                yield f"{blank_line}{name}: {text}\n" if name else f"{blank_line}{text}\n"
                blank_line = "\n"


def _sentences(answer: Answer) -> Iterator[_Said]:
    confidences = {mark.offset: mark.confidence for mark in answer.result.marks}
    for sentence in answer.result.sentences:
        text = sentence.text.lstrip(LATE_MARKS)
        strength = confidences.get(sentence.end, 1) + _AFTER_QUESTION * text.endswith(("？", "?"))
        voice = voice_of(answer, sentence.speaker)
        whole = _Said(text, voice, sentence.start_time or 0, sentence.end_time or 0, strength)
        *clauses, last = _CLAUSE.findall(text) if len(text) > _LONGEST_PARAGRAPH else [text]
        for clause in clauses:
            yield whole._replace(text=clause, end=whole.start, strength=_INSIDE_SENTENCE)
        yield whole._replace(text=last)


def _turns(said: list[_Said]) -> list[list[_Said]]:
    """Channels are merged in order of time, but the languages of a bilingual file stay apart."""
    turns: list[list[_Said]] = []
    for each in sorted(said, key=lambda each: (each.voice[0], each.start)):
        last = turns[-1][-1] if turns else None
        if not last or each.voice != last.voice or each.start - last.end >= _PARAGRAPH_PAUSE:
            turns.append([])
        turns[-1].append(each)
    return turns


def _break_up(turn: Sequence[_Said]) -> Iterator[Sequence[_Said]]:
    """Cut at the strongest break within reach, and leave a stub only where nothing else will do."""
    edges = list(
        accumulate((len(each.text) + each.text[-1:].isascii() for each in turn), initial=0)
    )
    strengths = [
        before.strength + _PER_SECOND_OF_PAUSE * max(after.start - before.end, 0)
        for before, after in pairwise(turn)
    ]

    def merit(first: int, stop: int) -> tuple[bool, bool, float, int]:
        shortest = min(edges[stop] - edges[first], edges[-1] - edges[stop])
        strength = round(strengths[stop - 1], 2)
        return strength > _INSIDE_SENTENCE, shortest >= _SHORTEST_PARAGRAPH, strength, stop

    first = 0
    while edges[-1] - edges[first] > _LONGEST_PARAGRAPH and first < len(turn) - 1:
        reach = bisect_right(edges, edges[first] + _LONGEST_PARAGRAPH)
        stop = max(merit(first, stop) for stop in range(first + 1, max(reach, first + 2)))[-1]
        yield turn[first:stop]
        first = stop
    yield turn[first:]
