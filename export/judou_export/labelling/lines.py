"""A line of transcript: the pieces that are sent, and the utterances that their marks make."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from judou.punctuation.editing import edit_passages
from judou.punctuation.marked import MarkedPassage
from judou.punctuation.parsing import ParsedRequest
from judou.punctuation.rendering import render
from judou.requests import PunctuateRequest
from judou.results import Sentence
from judou.text.marks import SENTENCE_ENDS, MarkKind
from judou.text.markup import tidy
from judou.text.passages import Passage, split_passages
from judou.text.timed_text import TimedText
from judou.text.windows import WindowPlan, plan_windows
from judou_export.labelling.journal import Drop, Journal

_LONGEST_PIECE = 300  # units; the longer a text, the likelier that a word changes
_SHORTEST_UTTERANCE = 3  # characters, not counting marks


@dataclass(frozen=True)
class LabelledLine:
    text: str
    sentences: list[Sentence]
    holes: list[tuple[range, Drop | None]]
    """Offsets that got no marks, and why. None means that the endpoint has not answered."""

    def utterances(self) -> list[str]:
        """The whole sentences that are worth training on."""
        return [
            tidy(sentence.text).strip()
            for sentence in self.sentences
            if not any(sentence.start < at.stop and at.start < sentence.end for at, _ in self.holes)
            and _is_worth_keeping(sentence.text)
        ]


def pieces(line: str) -> list[str]:
    return [piece for passage in split_passages(line) for _, piece in _cut(passage)]


def label(line: str, journal: Journal) -> LabelledLine:
    """Copy the LLM's marks into the original, by the rules that the service follows."""
    parsed = ParsedRequest(PunctuateRequest(text=line), TimedText(line))
    marked, holes = [], []
    for passage in parsed.passages:
        units = passage.units
        kinds: list[int] = []
        for (start, _, keep_start, keep_end), piece in _cut(passage):
            verdict = journal.get(piece)
            if isinstance(verdict, list):
                kinds += verdict[keep_start - start : keep_end - start]
            else:
                kinds += [MarkKind.NONE] * (keep_end - keep_start)
                holes.append((range(units[keep_start].start, units[keep_end - 1].end), verdict))
        inserted = [
            MarkKind.NONE if gap.mark_at is None else kind
            for kind, gap in zip(kinds, passage.gaps, strict=True)
        ]
        certain = np.zeros((len(units), len(MarkKind)), np.float32)
        marked.append(MarkedPassage(passage, inserted, certain, passage.end))
    edit_passages(parsed, marked)
    result = render(parsed, marked, models={})
    return LabelledLine(result.text, result.sentences, holes)


def _cut(passage: Passage) -> Iterator[tuple[WindowPlan, str]]:
    """Pieces overlap, so that no mark is taken from where a cut only looks like an ending."""
    units = passage.units
    for plan in plan_windows(len(units), _LONGEST_PIECE):
        yield plan, tidy(passage.speech[units[plan.start].start : units[plan.end - 1].end])


def _is_worth_keeping(sentence: str) -> bool:
    [passage] = split_passages(sentence)
    return (
        passage.gaps[-1].written in SENTENCE_ENDS
        and any(unit.han for unit in passage.units)
        and sum(unit.end - unit.start for unit in passage.units) >= _SHORTEST_UTTERANCE
    )
