"""Taking dropped units out of a sentence, so that the marks and spaces around them still fit."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

import regex

from judou.punctuation.fluency import consecutive
from judou.text.edits import Edit
from judou.text.marks import SENTENCE_ENDS, MarkKind
from judou.text.passages import Passage

_PADDING = r"[\t\p{Zs}，,、…—]"
_PADDING_AFTER, _PADDING_BEFORE = regex.compile(f"{_PADDING}*"), regex.compile(f"(?r){_PADDING}*")
_SENTENCE_END = regex.compile(rf"(?:{_PADDING}|[。？！.?!])*")
_TWO_WORDS = regex.compile(r"[\w--\p{Han}]{2}", regex.V1)
_CLAUSE_PARTICLES = frozenset("啊呢嘛吧哈啦喇啰哦")  # The comma after one of these ends a clause.


@dataclass(slots=True)
class Deleter:
    """Makes the deletions of one passage, and corrects `inserted` and `dropped` to suit them."""

    source: str
    passage: Passage
    inserted: list[int]
    dropped: set[int]
    hallucinated: Set[int]
    sent: int
    """How many units a stream has sent already, which can no longer change."""

    def delete_from(self, sentence: range) -> tuple[Sequence[int], list[Edit]]:
        """Return the units of a sentence that stay, and the edits that delete the others."""
        self._keep_labelled_turn(sentence)
        kept = {index for index in sentence if index not in self.dropped}
        if not kept and self.hallucinated.isdisjoint(sentence) and self._is_an_answer(sentence):
            self.dropped.difference_update(sentence)
            return sentence, []
        edits = []
        open_units = range(max(sentence.start, self.sent), sentence.stop)
        for run in consecutive([index for index in open_units if index in self.dropped]):
            before = run.start - 1
            while before >= sentence.start and before not in kept:
                before -= 1
            if before < sentence.start:
                spans = self._cut(run, _PADDING_AFTER if kept else _SENTENCE_END)
            elif self._has_the_clauses_mark(run, before, sentence):
                spans = self._cut_before_mark(run, before)
            else:
                spans = self._cut(run, _PADDING_AFTER)
            if not spans:
                kept.update(run)
                self.dropped.difference_update(run)
            edits += _merge(spans)
        return sorted(kept), edits

    def _kind(self, index: int) -> int:
        return self.inserted[index] or self.passage.gaps[index].written

    def _is_an_answer(self, sentence: range) -> bool:
        """嗯 means yes if it is all that somebody says, or all that follows a question."""
        is_everything = len(self.dropped) == len(self.passage.keys)
        before = sentence.start - 1
        return is_everything or (before >= 0 and self._kind(before) == MarkKind.QUESTION)

    def _keep_labelled_turn(self, sentence: range) -> None:
        """In 张三：嗯, the filler is all that was said."""
        passage = self.passage
        last = next((index for index in reversed(sentence) if index not in self.dropped), None)
        if last is not None and self.source.startswith((":", "："), passage.ends[last]):
            self.dropped.difference_update(range(max(last, self.sent), sentence.stop))

    def _has_the_clauses_mark(self, run: range, before: int, sentence: range) -> bool:
        """Tell whether the mark after a run belongs to the words before it."""
        if before < self.sent and self._kind(before):
            return False
        last = run[-1]
        if last == sentence[-1] and self._kind(last) in SENTENCE_ENDS:
            return True
        is_particle = self.passage.keys[last] in _CLAUSE_PARTICLES
        return is_particle and bool(self._kind(last)) and not self._kind(before)

    def _cut(self, run: range, padding: regex.Pattern[str]) -> list[tuple[int, int]]:
        """Return the spans of a run and its marks, or none if two words would run together."""
        passage, source = self.passage, self.source
        spans = []
        for index in run:
            after = padding.match(source, passage.ends[index], passage.end)
            spans.append((passage.starts[index], after.end() if after else passage.ends[index]))
        start, end = spans[0][0], spans[-1][1]
        if _TWO_WORDS.match(source[start - 1 : start] + source[end : end + 1]):
            if not source[end - 1].isspace():
                return []
            spans[-1] = spans[-1][0], end - 1
        self.inserted[run.start : run.stop] = [MarkKind.NONE] * len(run)
        return spans

    def _cut_before_mark(self, run: range, before: int) -> list[tuple[int, int]]:
        """Return the spans of a run and what leads up to it, so that 好，呃。 becomes 好。"""
        passage, last = self.passage, run[-1]
        spans = []
        for index in run:
            start = passage.starts[index]
            if index > self.sent:
                padding = _PADDING_BEFORE.match(self.source, passage.ends[index - 1], start)
                start = padding.start() if padding else start
            spans.append((start, passage.ends[index]))
        self.inserted[before:last] = [MarkKind.NONE] * (last - before)
        if before >= self.sent and passage.gaps[before].mark_at is not None:
            self.inserted[before], self.inserted[last] = self.inserted[last], MarkKind.NONE
        return spans


def _merge(spans: Sequence[tuple[int, int]]) -> list[Edit]:
    """Make one edit of spans that touch. A tag or a quotation mark between them stays."""
    edits: list[Edit] = []
    for start, end in spans:
        if edits and edits[-1].end == start:
            edits[-1].end = end
        else:
            edits.append(Edit(start, end, ""))
    return edits
