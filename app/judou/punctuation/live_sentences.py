"""Gathering the committed text of a stream into sentences, with their times and speakers."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from judou.punctuation.marked import MarkedPassage
from judou.punctuation.parsing import ParsedRequest
from judou.punctuation.rendering import rewrite
from judou.results import LiveSentence, Punctuated
from judou.text.edits import deleted_offsets
from judou.text.marks import SENTENCE_ENDS
from judou.text.timed_text import TimedSpan

_LONGEST_SENTENCE = 1000  # Past so many characters a sentence is cut, to bound a stream's state.


class OpenSentence(NamedTuple):
    """The committed part of a sentence that has not ended yet."""

    text: str = ""
    first_unit: TimedSpan | None = None
    last_unit: TimedSpan | None = None

    def extend(self, text: str, units: Sequence[TimedSpan] = ()) -> "OpenSentence":
        if not units:
            return self._replace(text=self.text + text)
        return OpenSentence(self.text + text, self.first_unit or units[0], units[-1])

    def finish(self) -> LiveSentence:
        first, last = self.first_unit, self.last_unit
        if first and last:
            return LiveSentence(self.text.strip(), first.start_time, last.end_time, first.speaker)
        return LiveSentence(self.text.strip())


def finish_sentences(
    sentence: OpenSentence,
    parsed: ParsedRequest,
    passages: Sequence[MarkedPassage],
    result: Punctuated,
    boundary: int,
) -> tuple[OpenSentence, list[LiveSentence]]:
    """Add the text up to `boundary` to the open sentence. Return what stays open and what ended."""
    marks, edits = result.marks, result.edits or []
    deleted = deleted_offsets(edits)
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
        units = parsed.speech.units_in(start, position, deleted)
        sentence = sentence.extend(rewrite(parsed.text, marks, edits, start, position), units)
        if has_ended or len(sentence.text) > _LONGEST_SENTENCE:
            finished.append(sentence.finish())
            sentence = OpenSentence()
    return sentence, [each for each in finished if any(map(str.isalnum, each.text))]


def _runs_on(parsed: ParsedRequest, passages: Sequence[MarkedPassage]) -> bool:
    """Tell whether more speech could still join the last sentence."""
    if not passages or parsed.is_finished(passages[-1].passage):
        return False
    return passages[-1].last_kind() not in SENTENCE_ENDS
