"""Live text: punctuating speech as it arrives, and committing all but its newest units.

Each message is read with the text that is still open and a little committed context, so neither
the work nor the state grows with the speech. A state is never changed, only replaced, so a message
that fails loses nothing.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from judou.punctuation.live_sentences import OpenSentence, finish_sentences
from judou.punctuation.marked import MarkedPassage
from judou.punctuation.parsing import LiveContext, ParsedRequest
from judou.punctuation.pauses import Tally, count_bands
from judou.punctuation.rendering import rewrite
from judou.requests import StreamMessage, StreamOptions, Word
from judou.results import Punctuated, StreamUpdate
from judou.text.joining import are_subwords, needs_space
from judou.text.marks import SENTENCE_ENDS
from judou.text.markup import tidy, tidy_pieces
from judou.text.terms import Terms
from judou.text.timed_text import Pause, TimedSpan, TimedText, place_words

CONTEXT = 26  # The model reads so many committed units again with each message.
_MOST_CHARACTERS = 400  # This bounds the context and the open text, however few units they hold.


@dataclass(frozen=True, slots=True)
class StreamState:
    """What a stream remembers between messages. All offsets index `text`."""

    options: StreamOptions
    text: str = ""
    """The context and then the open text, as they were sent."""
    context: LiveContext = field(default_factory=LiveContext)
    words: tuple[TimedSpan, ...] = ()
    pauses: tuple[Pause, ...] = ()
    """The silences that the client has reported."""
    last_word: Word | None = None
    has_subwords: bool = False
    sentence: OpenSentence = field(default_factory=OpenSentence)

    @property
    def committed(self) -> int:
        return self.context.committed


def receive(
    state: StreamState, message: StreamMessage, terms: Sequence[Terms]
) -> tuple[StreamState, ParsedRequest]:
    """Add a message's speech to the state, and parse all that the model is to read."""
    if message.words:
        state = _add_words(state, message.words)
    elif message.text:
        state = replace(state, text=state.text + message.text, last_word=None)
    if message.pause is not None:
        earlier = (pause for pause in state.pauses if pause.offset < len(state.text))
        state = replace(state, pauses=(*earlier, Pause(len(state.text), message.pause)))
    partial = message.partial or ""
    if state.last_word and needs_space(state.text, partial):
        partial = " " + partial
    text = state.text + partial
    request = state.options.request_for(text, final=message.final)
    speech = TimedText(text, state.words, pauses=state.pauses)
    live = state.context._replace(heard=len(state.text))
    return state, ParsedRequest(request, speech, terms, live)


def commit(
    state: StreamState, parsed: ParsedRequest, passages: Sequence[MarkedPassage], result: Punctuated
) -> tuple[StreamState, StreamUpdate]:
    """Split a result into what is committed and what is tentative, and return the next state."""
    speech = parsed.speech
    text, marks, edits = speech.text, result.marks, result.edits or []
    # A number's figures are not known until it has ended, so it waits as if nobody had paused.
    awaits_figures = parsed.request.restores("digits") and speech.waits_for_number()
    commits_all, open_gap = speech.has_paused and not awaits_figures, None
    if parsed.request.final:
        boundary = len(text)
    elif commits_all:
        open_gap = _find_open_gap(state, parsed, passages)
        boundary = open_gap or len(text)
    else:
        boundary = max(result.settled or 0, state.committed, parsed.heard - _MOST_CHARACTERS)
    committed = rewrite(text, marks, edits, state.committed, boundary)
    tentative = rewrite(text, marks, edits, boundary, len(text))

    # Speech that a pause committed with no mark may gain one when more is known.
    was_open = state.context.decided < state.committed
    late_mark = "".join(mark.mark for mark in marks if was_open and mark.offset == state.committed)
    committed = late_mark + committed
    if parsed.request.tidy:
        context = rewrite(text, marks, edits, 0, state.committed).removesuffix(late_mark)
        _, committed, tentative = tidy_pieces([context, committed, tentative])
    is_due = parsed.request.final or commits_all or boundary in speech.speaker_changes()
    if boundary == state.committed and not is_due:
        return state, StreamUpdate("", committed + tentative, turn_end=result.turn_end)

    sentence, finished = finish_sentences(
        state.sentence.extend(late_mark), parsed, passages, result, boundary
    )
    if parsed.request.tidy:
        finished = [replace(each, text=tidy(each.text)) for each in finished]
    turn_end = 1.0 if parsed.request.final else result.turn_end
    update = StreamUpdate(committed, tentative, finished, turn_end)
    if parsed.request.final:
        return StreamState(state.options), update
    state = _keep_context(state, speech, passages, boundary, awaits_mark=open_gap is not None)
    return replace(state, sentence=sentence), update


def _add_words(state: StreamState, words: Sequence[Word]) -> StreamState:
    """Join words to the text. The last word so far is joined again, for the gap after it."""
    spoken = [word for word in words if word.word.strip()]
    if not spoken:
        return state
    before, text = state.last_word, state.text
    subwords = state.has_subwords or are_subwords(word.word for word in spoken)
    joined, spans = place_words([before, *spoken] if before else spoken, subwords=subwords)
    if not before and needs_space(text, joined):
        text += " "
    repeated, spans = len(before.word.strip()) if before else 0, spans[-len(spoken) :]
    return replace(
        state,
        text=text + joined[repeated:],
        words=(*state.words, *(span.shift(len(text) - repeated) for span in spans)),
        last_word=replace(spoken[-1], word=spoken[-1].word[-_MOST_CHARACTERS:]),
        has_subwords=subwords,
    )


def _find_open_gap(
    state: StreamState, parsed: ParsedRequest, passages: Sequence[MarkedPassage]
) -> int | None:
    """Return where a mark could still go, if speech has paused without one."""
    if not passages or parsed.is_finished(passages[-1].passage) or passages[-1].last_kind():
        return None
    passage = passages[-1].passage
    if (mark_at := passage.gaps[-1].mark_at) is None:
        return None
    offset = passage.ends[-1] + mark_at
    is_near = max(state.committed, len(parsed.text) - _MOST_CHARACTERS) <= offset
    return offset if is_near and not passage.speech[offset:].strip() else None


def _keep_context(
    state: StreamState,
    speech: TimedText,
    passages: Sequence[MarkedPassage],
    boundary: int,
    *,
    awaits_mark: bool,
) -> StreamState:
    """Forget all but the end of the committed text, and shift every offset to suit."""
    current = next((each for each in passages[::-1] if each.passage.start <= boundary), None)
    start, context = boundary, LiveContext()
    if current and boundary <= current.passage.end:
        passage = current.passage
        count = bisect_right(passage.ends, boundary)
        start = passage.starts[count - CONTEXT] if count > CONTEXT else passage.start
        start = max(start, boundary - _MOST_CHARACTERS)
        decided = boundary
        if awaits_mark:
            count, decided = count - 1, passage.ends[-1] - 1
        units, kinds = range(max(count - CONTEXT, 0), count), current.kinds()
        context = LiveContext(
            decided=decided - start,
            committed=boundary - start,
            marks=tuple((passage.ends[at] - start, kinds[at]) for at in units),
            dropped=frozenset(passage.ends[at] - start for at in current.dropped),
            sentence_length=_sentence_length(state, current, count),
            resumes=start > passage.start or (state.context.resumes and start == 0),
        )
    return replace(
        state,
        text=state.text[start:],
        context=context._replace(tally=_tally_up_to(boundary, state, passages)),
        pauses=tuple(Pause(at - start, *rest) for at, *rest in state.pauses if at > start),
        words=tuple(_words_from(start, speech)),
    )


def _words_from(start: int, speech: TimedText) -> Iterator[TimedSpan]:
    """A word that is cut keeps the time of the part that stays."""
    for word in speech.words:
        if word.start >= start:
            yield word.shift(-start)
        elif word.end > start:
            rest = speech.span(start, word.end) or word
            yield word._replace(start=start, start_time=rest.start_time).shift(-start)


def _tally_up_to(boundary: int, state: StreamState, passages: Sequence[MarkedPassage]) -> Tally:
    """Add what the newly committed timed words show about pauses and marks."""
    tally = state.context.tally
    for marked in passages:
        if marked.timing and state.words:
            ends = marked.passage.ends[:-1]
            units = slice(bisect_right(ends, state.committed), bisect_right(ends, boundary))
            tally = tally + count_bands(marked.scores[units], marked.timing.bands[units])
    return tally


def _sentence_length(state: StreamState, marked: MarkedPassage, count: int) -> int:
    """Count the units of the sentence that is open after the first `count` of a passage."""
    decided = bisect_right(marked.passage.ends, state.context.decided)
    length = state.context.sentence_length if decided else 0
    for kind in marked.kinds()[decided:count]:
        length = 0 if kind in SENTENCE_ENDS else length + 1
    return length
