"""Live text: punctuating speech as it arrives, and committing all but its newest units.

Each message is read with the text that is still open and a little committed context, so neither
the work nor the state grows with the speech. A state is never changed, only replaced, so a message
that fails loses nothing.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from judou.punctuation.live_sentences import OpenSentence, PlacedWord, finish_sentences
from judou.punctuation.parsing import LiveContext, ParsedRequest, split_timed_passages
from judou.punctuation.pauses import Tally, count_bands
from judou.punctuation.rendering import MarkedPassage, rewrite
from judou.requests import StreamMessage, StreamOptions, Word
from judou.results import Punctuated, StreamUpdate
from judou.text.marks import SENTENCE_ENDS, MarkKind
from judou.text.terms import Terms
from judou.text.timeline import Pause, Timeline, needs_space

LOOKAHEAD = 10  # So many units must follow a mark before it is committed.
CONTEXT = 26  # The model reads so many committed units again; a message costs in step with the sum.
_MOST_CHARACTERS = 400  # This bounds both of those, however few units they hold.
# Ten English words are a long wait, so a clear choice is committed after a few. It is clear if it
# leads by more log-odds than the drift divided by the words that follow.
_FEWEST_WORDS, _DRIFT = 3, 6


@dataclass(frozen=True, slots=True)
class StreamState:
    """What a stream remembers between messages. All offsets index `text`."""

    options: StreamOptions
    text: str = ""
    """The context and then the open text, as they were sent."""
    context: LiveContext = field(default_factory=LiveContext)
    pauses: tuple[Pause, ...] = ()
    speaker_changes: tuple[int, ...] = ()
    open_words: tuple[PlacedWord, ...] = ()
    last_word: Word | None = None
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
        state = replace(state, pauses=_with_pauses(state, [Pause(len(state.text), message.pause)]))
    partial = message.partial or ""
    if state.last_word and partial[:1].strip() and needs_space(state.last_word.word, partial):
        partial = " " + partial
    text = state.text + partial
    request = state.options.request_for(text, final=message.final)
    passages = split_timed_passages(text, state.speaker_changes, state.pauses)
    return state, ParsedRequest(request, text, passages, terms, state.pauses, live=state.context)


def commit(
    state: StreamState, parsed: ParsedRequest, passages: Sequence[MarkedPassage], result: Punctuated
) -> tuple[StreamState, StreamUpdate]:
    """Split a result into what is committed and what is tentative, and return the next state."""
    text, marks, edits = parsed.text, result.marks, result.edits or []
    open_gap = None
    if parsed.request.final:
        boundary = len(text)
    elif parsed.has_paused:
        open_gap = _find_open_gap(state, parsed, passages)
        boundary = open_gap or len(text)
    else:
        boundary = _choose_boundary(state, parsed, passages, result)
    committed = rewrite(text, marks, edits, state.committed, boundary)
    tentative = rewrite(text, marks, edits, boundary, len(text))

    # Speech that a pause committed with no mark may gain one when more is known.
    was_open = state.context.decided < state.committed
    late_mark = "".join(mark.mark for mark in marks if was_open and mark.offset == state.committed)
    is_due = parsed.request.final or parsed.has_paused or boundary in state.speaker_changes
    if boundary == state.committed and not is_due:
        return state, StreamUpdate("", late_mark + tentative)

    sentence, finished = finish_sentences(
        state.sentence.extend(late_mark), parsed, passages, result, state.open_words, boundary
    )
    update = StreamUpdate(late_mark + committed, tentative, finished)
    if parsed.request.final:
        return StreamState(state.options), update
    state = _keep_context(state, passages, boundary, awaits_mark=open_gap is not None)
    return replace(state, sentence=sentence), update


def _add_words(state: StreamState, words: Sequence[Word]) -> StreamState:
    """Join words to the text. The last word so far is joined again, for the gap after it."""
    spoken = [word for word in words if word.word.strip()]
    if not spoken:
        return state
    before, text = state.last_word, state.text
    timeline = Timeline([before, *spoken] if before else spoken)
    if not before and text[-1:].strip() and needs_space(text, timeline.text):
        text += " "
    repeated = len(before.word.strip()) if before else 0
    shift = len(text) - repeated
    offsets = [offset + shift for offset in timeline.offsets[-len(spoken) :]]
    pauses = [pause._replace(offset=pause.offset + shift) for pause in timeline.pauses()]
    changes = [offset + shift for offset in timeline.speaker_changes()]
    return replace(
        state,
        text=text + timeline.text[repeated:],
        pauses=_with_pauses(state, pauses),
        speaker_changes=(*state.speaker_changes, *changes),
        open_words=(*state.open_words, *map(PlacedWord.at, offsets, spoken)),
        last_word=replace(spoken[-1], word=spoken[-1].word.strip()[-_MOST_CHARACTERS:]),
    )


def _with_pauses(state: StreamState, pauses: Sequence[Pause]) -> tuple[Pause, ...]:
    """Add pauses to the state's. A silence that is reported again replaces the first report."""
    return tuple({pause.offset: pause for pause in (*state.pauses, *pauses)}.values())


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


def _choose_boundary(
    state: StreamState, parsed: ParsedRequest, passages: Sequence[MarkedPassage], result: Punctuated
) -> int:
    """Return the offset up to which to commit. A partial result is read, but never counted on."""
    boundary = heard = len(state.text)
    last = next((each for each in passages[::-1] if each.passage.start < heard), None)
    if last and last.passage.end >= heard:  # No line break has ended it.
        boundary = min(last.passage.starts[_first_open_unit(state, last, parsed.terms)], heard)
    boundary = min([boundary, *(edit.start for edit in result.edits or () if edit.end > boundary)])
    return max(boundary, state.committed, heard - _MOST_CHARACTERS)


def _first_open_unit(state: StreamState, marked: MarkedPassage, indices: Sequence[Terms]) -> int:
    passage = marked.passage
    heard = bisect_left(passage.starts, len(state.text))
    first = max(heard - LOOKAHEAD, min(bisect_right(passage.ends, state.committed), heard - 1), 0)
    while (words := passage.outline.count("a", first + 1, heard)) >= _FEWEST_WORDS:
        if marked.margins[first] < _DRIFT / words:
            break
        first += 1
    first = min([first, *(terms.first_unfinished(passage.keys[:heard]) for terms in indices)])
    while first and passage.gaps[first - 1][:2] == (None, MarkKind.NONE):
        first -= 1  # A number is committed whole.
    return first


def _keep_context(
    state: StreamState, passages: Sequence[MarkedPassage], boundary: int, *, awaits_mark: bool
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
        units = range(max(count - CONTEXT, 0), count)
        context = LiveContext(
            decided=decided - start,
            committed=boundary - start,
            marks=tuple((passage.ends[at] - start, current.inserted[at]) for at in units),
            dropped=frozenset(passage.ends[at] - start for at in current.dropped),
            sentence_length=_sentence_length(state, current, count),
            resumes=start > passage.start or (state.context.resumes and start == 0),
        )
    return replace(
        state,
        text=state.text[start:],
        context=context._replace(tally=_tally_up_to(boundary, state, passages)),
        pauses=tuple(Pause(at - start, *rest) for at, *rest in state.pauses if at > start),
        speaker_changes=tuple(at - start for at in state.speaker_changes if at > start),
        open_words=tuple(word.shift(-start) for word in state.open_words if word.end > boundary),
    )


def _tally_up_to(boundary: int, state: StreamState, passages: Sequence[MarkedPassage]) -> Tally:
    """Add what the newly committed timed words show about pauses and marks."""
    tally = state.context.tally
    for marked in passages:
        if marked.timing and state.open_words:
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
