"""From a tagger's spans to the triples that a dialogue manager reads."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from judou.punctuation.marking import MarkedPassage
from judou.punctuation.parsing import ParsedRequest
from judou.punctuation.sentences import write
from judou.results import Sentence, Triple, Understood
from judou.text.passages import Passage
from judou.understanding.resolution import Resolver, heard_in
from judou.understanding.tags import Span


def write_triples(
    parsed: ParsedRequest,
    passages: Sequence[MarkedPassage],
    spans: Sequence[Sequence[Span]],
    resolver: Resolver,
    models: dict[str, str],
) -> Understood:
    found = [(marked, span) for marked, own in zip(passages, spans, strict=True) for span in own]
    for marked, span in found:
        marked.withdraw(span.first, span.last)
    result = write(parsed, passages, models)
    triples = [
        _triple(parsed, marked.passage, span, resolver, result.sentences) for marked, span in found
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
        edits=result.edits,
        settled=settled,
        source_text=result.source_text,
    )


def find_triples(
    parsed: ParsedRequest,
    passages: Sequence[Passage],
    spans: Sequence[Sequence[Span]],
    resolver: Resolver,
    sentences: Sequence[Sentence],
) -> list[Triple]:
    """Return a triple for each span of each passage, in spoken order."""
    return [
        _triple(parsed, passage, span, resolver, sentences)
        for passage, own in zip(passages, spans, strict=True)
        for span in own
    ]


def _triple(
    parsed: ParsedRequest,
    passage: Passage,
    span: Span,
    resolver: Resolver,
    sentences: Sequence[Sentence],
) -> Triple:
    start, end = passage.starts[span.first], passage.ends[span.last]
    resolution = resolver.resolve(span.slot, heard_in(passage, span.first, span.last))
    start_time, end_time = parsed.times(start, end)
    return Triple(
        action=span.action,
        slot=span.slot,
        value=resolution.value,
        raw=parsed.text[start:end],
        canonical=resolution.canonical,
        typed=resolver.typed(span.slot, resolution.value),
        start=start,
        end=end,
        confidence=round(resolver.domain.chance_right(span), 4),
        sentence=bisect_right(sentences, start, key=attrgetter("start")) - 1,
        resolved_by=resolution.source,
        candidates=resolution.candidates(),
        start_time=start_time,
        end_time=end_time,
    )
