"""New SRT and WebVTT files."""

import html
from collections.abc import Iterable, Iterator, Sequence

import regex

from judou.text.terms import Terms
from judou.text.timed_text import Speaker
from judou.transcripts.changes import style_cue
from judou.transcripts.options import TranscriptOptions
from judou.transcripts.transcript import Answer, TranscriptError
from judou.transcripts.writers.cue_times import NewCue, time_cues
from judou.transcripts.writers.cutting import cut_into_cues
from judou.transcripts.writers.recordings import split_recordings
from judou.transcripts.writers.speakers import speaker_names
from judou.transcripts.writers.words import width

# SRT has no escapes, so a character that players would act on is written in its full-width form.
_ACTIVE_IN_SRT = regex.compile(
    r"<(?=\s*+/?\s*+[A-Za-z]|\d++:\d)|(?<=--|<\s*/?\s*[A-Za-z][^<>]{0,200})>|[{}]|\\(?=[Nnh])"
    r"|&(?=#?\w{1,16};)|:(?=\d\d?:\d\d?[,.]\d)"
)
_TO_FULL_WIDTH = 0xFEE0
_ASS_ESCAPE = regex.compile(r"(?<=\{)\\|\\(?=[Nnh])")  # Some players honour these in WebVTT.


def write_subtitles(
    answers: Iterable[Answer], options: TranscriptOptions, terms: Sequence[Terms], *, webvtt: bool
) -> Iterator[str]:
    recording = _one_recording(answers)
    names = speaker_names(recording, options)
    indents = {} if webvtt else {speaker: width(f"{name}: ") for speaker, name in names.items()}
    cues = [cue for answer in recording for cue in cut_into_cues(answer, indents, terms)]
    cues = time_cues(cues, options.reading_speed)
    cues = [cue._replace(text=style_cue(cue.text, options).strip() or cue.text) for cue in cues]
    texts = _webvtt_texts(cues, names) if webvtt else _srt_texts(cues, names)
    if webvtt:
        yield "WEBVTT\n\n"
    for number, (cue, text) in enumerate(zip(cues, texts, strict=True), 1):
        start, end = (_clock(time, "." if webvtt else ",") for time in (cue.start, cue.end))
        yield f"{number}\n{start} --> {end}\n{text}\n\n"


def _one_recording(answers: Iterable[Answer]) -> list[Answer]:
    recording = []
    for answer in answers:
        if answer.result.sentences and not answer.transcript.segments:
            raise TranscriptError(f"{answer.transcript.place} has no times to make subtitles from")
        recording.append(answer)
    if others := list(split_recordings(recording))[1:]:
        place = others[0][0].transcript.place
        raise TranscriptError(f"{place} starts another recording; subtitles hold one")
    return recording


def _srt_texts(cues: Sequence[NewCue], names: dict[Speaker, str]) -> Iterator[str]:
    """A speaker is named only where the speaker changes."""
    speaking: dict[int, Speaker] = {}
    for cue in cues:
        track, _, speaker = cue.voice
        is_named = speaker in names and speaker != speaking.get(track)
        if not cue.is_sound:
            speaking[track] = speaker
        text = f"{names[speaker]}: {cue.text}" if is_named else cue.text
        yield _ACTIVE_IN_SRT.sub(lambda found: chr(ord(found[0]) + _TO_FULL_WIDTH), text)


def _webvtt_texts(cues: Sequence[NewCue], names: dict[Speaker, str]) -> Iterator[str]:
    """A voice tag is not shown and ends with its cue, so every cue gets one."""
    for cue in cues:
        name = names.get(cue.voice[-1])
        voice = f"<v {html.escape(name, quote=False)}>" if name else ""
        yield voice + _ASS_ESCAPE.sub("&#92;", html.escape(cue.text, quote=False))


def _clock(time: float, point: str) -> str:
    seconds, milliseconds = divmod(round(time * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}{milliseconds:03}"
