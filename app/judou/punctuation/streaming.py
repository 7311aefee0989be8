"""Live text: punctuating speech as it arrives, and committing all but its newest units.

Each message is read with the text that is still open and a little committed context, so neither
the work nor the state grows with the speech. A state is never changed, only replaced, so a message
that fails loses nothing.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from judou.punctuation.marking import MarkedPassage
from judou.punctuation.parsing import ParsedRequest, split_timed_passages
from judou.punctuation.sentences import write
from judou.punctuation.writing import rewrite
from judou.requests import PunctuateRequest, StreamMessage, StreamOptions, Word
from judou.results import Edit, StreamUpdate
from judou.text.marks import MarkKind
from judou.text.timeline import Pause, Timeline, needs_space

LOOKAHEAD = 10  # units that must follow a mark before it is committed
CONTEXT = 26  # committed units that the model still reads; a message costs in step with the sum
_MOST_CHARACTERS = 400  # of each, however few units they hold


@dataclass(frozen=True, slots=True)
class StreamState:
    """All offsets index `text`."""

    options: StreamOptions
    text: str = ""
    """The context and then the open text, as they were sent."""
    committed: int = 0
    """Where the context ends."""
    resumes: bool = False
    """The context starts in the middle of a passage."""
    marks: tuple[tuple[int, int], ...] = ()
    """For each mark committed in the context, where its unit ends and its `MarkKind`."""
    pauses: tuple[Pause, ...] = ()
    speaker_changes: tuple[int, ...] = ()
    last_word: Word | None = None


def receive(state: StreamState, message: StreamMessage) -> tuple[StreamState, ParsedRequest]:
    """Add a message's speech to the state, and parse all that the model is to read."""
    if message.words:
        state = _add_words(state, message.words)
    elif message.text:
        state = replace(state, text=state.text + message.text, last_word=None)
    partial = message.partial or ""
    if state.last_word and partial[:1].strip() and needs_space(state.last_word.word, partial):
        partial = " " + partial
    text = state.text + partial
    request = PunctuateRequest(
        text=text, mode=state.options.mode, restore=state.options.restore, final=message.final
    )
    passages = split_timed_passages(text, state.speaker_changes, state.pauses)
    return state, ParsedRequest(
        request, text, passages, state.pauses, live=True, resumes=state.resumes
    )


def commit(
    state: StreamState, parsed: ParsedRequest, passages: Sequence[MarkedPassage]
) -> tuple[StreamState, StreamUpdate]:
    _restore_committed_marks(state, passages)
    result = write(parsed, passages, {})
    marks, edits, text = result.marks, result.edits or [], parsed.text
    final = parsed.request.final
    boundary = len(text) if final else _choose_boundary(state, passages, edits)
    update = StreamUpdate(
        committed=rewrite(text, marks, edits, state.committed, boundary),
        tentative=rewrite(text, marks, edits, boundary, len(text)),
    )
    return StreamState(state.options) if final else _keep_context(state, passages, boundary), update


def _add_words(state: StreamState, words: Sequence[Word]) -> StreamState:
    """The last word so far is joined again, for the space, pause or new speaker after it."""
    spoken = [word for word in words if word.word.strip()]
    if not spoken:
        return state
    before, text = state.last_word, state.text
    timeline = Timeline([before, *spoken] if before else spoken)
    if not before and text[-1:].strip() and needs_space(text, timeline.text):
        text += " "
    repeated = len(before.word.strip()) if before else 0
    shift = len(text) - repeated
    return replace(
        state,
        text=text + timeline.text[repeated:],
        pauses=(*state.pauses, *(Pause(at + shift, length) for at, length in timeline.pauses())),
        speaker_changes=(
            *state.speaker_changes,
            *(at + shift for at in timeline.speaker_changes()),
        ),
        last_word=replace(spoken[-1], word=spoken[-1].word.strip()[-_MOST_CHARACTERS:]),
    )


def _restore_committed_marks(state: StreamState, passages: Sequence[MarkedPassage]) -> None:
    """The model may have changed its mind, but capitals must follow the marks that were sent."""
    kinds = dict(state.marks)
    for marked in passages:
        ends = marked.passage.ends
        count = bisect_right(ends, state.committed)
        marked.inserted[:count] = [kinds.get(end, MarkKind.NONE) for end in ends[:count]]


def _choose_boundary(
    state: StreamState, passages: Sequence[MarkedPassage], edits: Sequence[Edit]
) -> int:
    """The offset up to which to commit. A partial result is read, but is never counted on."""
    boundary = heard = len(state.text)
    passage = next((each.passage for each in passages[::-1] if each.passage.start < heard), None)
    if passage and passage.end >= heard:  # no line break has ended it
        first_open = max(bisect_left(passage.starts, heard) - LOOKAHEAD, 0)
        while first_open and passage.gaps[first_open - 1][:2] == (None, MarkKind.NONE):
            first_open -= 1  # a number is committed whole
        boundary = min(passage.starts[first_open], heard)
    boundary = min([boundary, *(edit.start for edit in edits if edit.end > boundary)])
    return max(boundary, state.committed, heard - _MOST_CHARACTERS)


def _keep_context(
    state: StreamState, passages: Sequence[MarkedPassage], boundary: int
) -> StreamState:
    current = next((each for each in passages[::-1] if each.passage.start <= boundary), None)
    start, resumes, marks = boundary, False, []
    if current and boundary <= current.passage.end:
        passage = current.passage
        count = bisect_right(passage.ends, boundary)
        start = passage.starts[count - CONTEXT] if count > CONTEXT else passage.start
        start = max(start, boundary - _MOST_CHARACTERS)
        resumes = start > passage.start or (state.resumes and start == 0)
        marks = [*zip(passage.ends[:count], current.inserted, strict=False)][-CONTEXT:]
    return replace(
        state,
        text=state.text[start:],
        committed=boundary - start,
        resumes=resumes,
        marks=tuple((end - start, kind) for end, kind in marks if kind),
        pauses=tuple(Pause(at - start, seconds) for at, seconds in state.pauses if at > start),
        speaker_changes=tuple(at - start for at in state.speaker_changes if at > start),
    )
