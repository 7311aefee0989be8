"""Which answers belong to one recording, and who speaks in it."""

from collections.abc import Iterable, Iterator, Sequence

from judou.transcripts.segments import Speaker
from judou.transcripts.transcript import Answer

LATE_MARKS = "，。？！、"
"""FunASR's two-pass server starts a result with the mark that ends the one before."""

_RECORDING_LABELS = ("file", "key", "wav_name")
_LONGEST_NAME = 60  # characters; it is repeated in each cue


def split_recordings(answers: Iterable[Answer]) -> Iterator[list[Answer]]:
    """A recording ends where its name changes or its time starts again. Untimed text is its own."""
    recording: list[Answer] = []
    latest_starts: dict[str, float] = {}
    for answer in (each for each in answers if each.result.sentences):
        channel = str(answer.transcript.labels.get("channel"))
        first, last = (answer.result.sentences[at].start_time for at in (0, -1))
        if recording and (
            _name(answer) != _name(recording[0])
            or not recording[-1].transcript.segments
            or (first is not None and first <= latest_starts.get(channel, -1))
        ):
            yield recording
            recording, latest_starts = [], {}
        recording.append(answer)
        latest_starts[channel] = last or 0
    if recording:
        yield recording


def speaker_names(recording: Sequence[Answer]) -> dict[Speaker, str]:
    """A lone speaker needs no name."""
    speakers = {
        speaker
        for answer in recording
        for sentence in answer.result.sentences
        if (speaker := answer.speaker(sentence)) is not None
    }
    names = {
        each: " ".join(str(each).split())[:_LONGEST_NAME] for each in speakers if len(speakers) > 1
    }
    return {each: f"Speaker {name}" if name.isdecimal() else name for each, name in names.items()}


def _name(answer: Answer) -> list[object]:
    return [answer.transcript.labels.get(label) for label in _RECORDING_LABELS]
