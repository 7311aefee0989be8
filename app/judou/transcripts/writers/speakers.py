"""What to call each speaker of a recording."""

from collections.abc import Sequence

from judou.text.timed_text import Speaker
from judou.transcripts.options import TranscriptOptions
from judou.transcripts.transcript import Answer, TranscriptError

_LONGEST_NAME = 60  # A name is repeated at each turn, so its characters are limited.
_MOST_LISTED = 10


def speaker_names(recording: Sequence[Answer], options: TranscriptOptions) -> dict[Speaker, str]:
    """A lone speaker needs no name, unless the user gives one."""
    said = (sentence.speaker for answer in recording for sentence in answer.result.sentences)
    speakers: list[Speaker] = [each for each in dict.fromkeys(said) if each is not None]
    given = {each: name for each in speakers if (name := given_name(each, options))}
    if options.speaker and speakers and not given:
        known = ", ".join(map(_default_name, speakers[:_MOST_LISTED]))
        raise TranscriptError(f"--speaker names none of the speakers, who are: {known}")
    defaults = {each: _default_name(each) for each in speakers if len(speakers) > 1}
    return defaults | given if options.speakers else {}


def given_name(speaker: Speaker, options: TranscriptOptions) -> str | None:
    """Return the user's name for a speaker, who may be called by their id or as they are shown."""
    for renaming in options.speaker if speaker is not None else ():
        old, _, new = renaming.partition("=")
        if _fold(old) in (_fold(str(speaker)), _fold(_default_name(speaker))):
            return _on_one_line(new)
    return None


def _default_name(speaker: Speaker) -> str:
    name = _on_one_line(str(speaker))
    return f"Speaker {name}" if name.isdecimal() else name


def _on_one_line(name: str) -> str:
    return " ".join(name.split())[:_LONGEST_NAME]


def _fold(name: str) -> str:
    return _on_one_line(name.replace("_", " ")).casefold()
