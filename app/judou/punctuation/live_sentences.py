"""Gathering the committed text of a stream into sentences, with their times and speakers."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple, Self

from judou.punctuation.parsing import ParsedRequest
from judou.punctuation.rendering import MarkedPassage, rewrite
from judou.requests import Word
from judou.results import LiveSentence, Punctuated
from judou.text.marks import SENTENCE_ENDS

_LONGEST_SENTENCE = 1000  # Past so many characters a sentence is cut, to bound a stream's state.


class PlacedWord(NamedTuple):
    """A timed word's offsets in the text of its stream, with its times and its speaker."""

    start: int
    end: int
    start_time: float
    end_time: float
    speaker: str | int | None

    @classmethod
    def at(cls, offset: int, word: Word) -> Self:
        return cls(offset, offset + len(word.word.strip()), word.start, word.end, word.speaker)

    def shift(self, by: int) -> Self:
        return self._replace(start=self.start + by, end=self.end + by)


class OpenSentence(NamedTuple):
    """The committed part of a sentence that has not ended yet."""

    text: str = ""
    first_word: PlacedWord | None = None
    last_word: PlacedWord | None = None

    def extend(self, text: str, words: Sequence[PlacedWord] = ()) -> "OpenSentence":
        if not words:
            return self._replace(text=self.text + text)
        return OpenSentence(self.text + text, self.first_word or words[0], words[-1])

    def finish(self) -> LiveSentence:
        first, last = self.first_word, self.last_word
        if first and last:
            return LiveSentence(self.text.strip(), first.start_time, last.end_time, first.speaker)
        return LiveSentence(self.text.strip())


def finish_sentences(
    sentence: OpenSentence,
    parsed: ParsedRequest,
    passages: Sequence[MarkedPassage],
    result: Punctuated,
    words: Sequence[PlacedWord],
    boundary: int,
) -> tuple[OpenSentence, list[LiveSentence]]:
    """Add the text up to `boundary` to the open sentence. Return what stays open and what ended."""
    marks, edits = result.marks, result.edits or []
    deleted = {at for edit in edits if not edit.text for at in range(edit.start, edit.end)}
    kept = [word for word in words if not deleted.issuperset(range(word.start, word.end))]
    word_starts, word_ends = [word.start for word in kept], [word.end for word in kept]
    position = parsed.live.committed if parsed.live else 0
    unfinished = result.sentences[-1:] if _runs_on(parsed, passages) else []
    spans = [span for span in result.sentences if span.end > position or span in unfinished]

    finished = []
    if not spans or spans[0].start >= position:  # Nothing goes on from the committed text.
        finished.append(sentence.finish())
        sentence = OpenSentence()
    for span in takewhile(lambda span: span.start < boundary, spans):
        has_ended = span.end <= boundary and span not in unfinished
        start, position = max(position, span.start), span.end if has_ended else boundary
        own = kept[bisect_right(word_ends, start) : bisect_left(word_starts, position)]
        sentence = sentence.extend(rewrite(parsed.text, marks, edits, start, position), own)
        if has_ended or len(sentence.text) > _LONGEST_SENTENCE:
            finished.append(sentence.finish())
            sentence = OpenSentence()
    return sentence, [each for each in finished if any(map(str.isalnum, each.text))]


def _runs_on(parsed: ParsedRequest, passages: Sequence[MarkedPassage]) -> bool:
    """Tell whether more speech could still join the last sentence."""
    if not passages or parsed.is_finished(passages[-1].passage):
        return False
    return passages[-1].last_kind() not in SENTENCE_ENDS
