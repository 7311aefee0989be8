"""From a tagger's spans to the triples that a dialogue manager reads."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import attrgetter

from judou.punctuation.parsing import ParsedRequest
from judou.results import Sentence, Triple
from judou.text.passages import Passage
from judou.understanding.resolution import Resolver, heard_in
from judou.understanding.tags import Span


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
    raw = parsed.text[start:end]
    start_time, end_time = parsed.times(start, end)
    return Triple(
        action=span.action,
        slot=span.slot,
        value=resolution.value,
        raw=resolution.value if raw == resolution.value else raw,  # One copy saves memory.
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
