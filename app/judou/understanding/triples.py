"""From a tagger's spans to the triples that a dialogue manager reads."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from judou.punctuation.marking import MarkedPassage
from judou.punctuation.reading import Reading
from judou.punctuation.sentences import write
from judou.results import Sentence, Triple, Understood
from judou.scoring import Scores, Window
from judou.text.marks import MarkKind
from judou.text.markup import unspace
from judou.text.passages import Passage
from judou.understanding.domain import Domain
from judou.understanding.resolution import Resolver
from judou.understanding.tags import Span


def tagger_inputs(passages: Sequence[MarkedPassage]) -> list[Window]:
    """Marks are cues, not cuts. The last one says nothing, and depends on `final`."""
    return [Window(each.passage.keys, [*each.kinds()[:-1], MarkKind.NONE]) for each in passages]


def write_triples(
    reading: Reading,
    passages: Sequence[MarkedPassage],
    scores: Sequence[Scores],
    domain: Domain,
    models: dict[str, str],
) -> Understood:
    found = [
        (marked, span)
        for marked, each in zip(passages, scores, strict=True)
        for span in domain.spans(each)
    ]
    for marked, span in found:
        marked.withdraw(span.first, span.last)
    result = write(reading, passages, models)
    triples = [
        _triple(reading, marked.passage, span, domain, result.sentences) for marked, span in found
    ]
    settled = result.settled
    if settled is not None:  # a value that reaches past it may still grow
        settled = min([settled, *(triple.start for triple in triples if triple.end > settled)])
    return Understood(
        text=result.text,
        semantics=triples,
        marks=result.marks,
        sentences=result.sentences,
        models=models,
        settled=settled,
        source_text=result.source_text,
    )


def _triple(
    reading: Reading, passage: Passage, span: Span, domain: Domain, sentences: Sequence[Sentence]
) -> Triple:
    units = passage.units[span.first : span.last + 1]
    start, end = units[0].start, units[-1].end
    start_time, end_time = reading.times(start, end)
    return Triple(
        action=span.action,
        slot=span.slot,
        value=unspace(passage.speech[start:end]),
        raw=reading.text[start:end],
        canonical=Resolver(domain, {}).resolve(span.slot, passage.speech[start:end]).canonical,
        start=start,
        end=end,
        confidence=round(span.confidence, 4),
        sentence=bisect_right(sentences, start, key=attrgetter("start")) - 1,
        start_time=start_time,
        end_time=end_time,
    )
