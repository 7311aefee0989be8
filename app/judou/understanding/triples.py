"""From a tagger's spans to the triples that a dialogue manager reads."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from judou.punctuation.parsing import ParsedRequest
from judou.results import Candidate, Sentence, Triple
from judou.text.passages import Passage
from judou.understanding.resolution import Resolver
from judou.understanding.tags import Span


def find_triples(
    parsed: ParsedRequest,
    passages: Sequence[Passage],
    spans: Sequence[Sequence[Span]],
    resolver: Resolver,
    sentences: Sequence[Sentence],
) -> list[Triple]:
    """Return a triple for each span of each passage, in spoken order."""
    triples = [
        _triple(parsed, passage, span, resolver, sentences)
        for passage, values in zip(passages, spans, strict=True)
        for span in values
    ]
    return [*_with_chosen_entries(triples, resolver)] if resolver.expect else triples


def _with_chosen_entries(triples: Sequence[Triple], resolver: Resolver) -> Iterator[Triple]:
    """Follow each position with the offered entry that it picks, unless the turn names that too."""
    named = {(triple.slot, triple.value) for triple in triples}
    for triple in triples:
        yield triple
        if not triple.typed or triple.typed.type != "ordinal":
            continue
        slot, entry = resolver.entry_at(int(triple.typed.value)) or (triple.slot, None)
        if entry and slot != triple.slot and (slot, entry.value) not in named:
            yield replace(
                triple,
                slot=slot,
                value=entry.value,
                canonical=entry.id,
                typed=resolver.typed(slot, entry.value),
                resolved_by="hint",
                candidates=[Candidate(entry.value, 1.0)],
            )


def _triple(
    parsed: ParsedRequest,
    passage: Passage,
    span: Span,
    resolver: Resolver,
    sentences: Sequence[Sentence],
) -> Triple:
    start, end = passage.starts[span.first], passage.ends[span.last]
    resolution = resolver.resolve_span(passage, span)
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
