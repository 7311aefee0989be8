"""Plain text, as lines or as paragraphs."""

from collections.abc import Iterable, Iterator

from judou.text.markup import unspace
from judou.transcripts.segments import Speaker
from judou.transcripts.transcript import Answer
from judou.transcripts.writers.recordings import LATE_MARKS, speaker_names, split_recordings

_PARAGRAPH_PAUSE = 2.0  # seconds


def write_lines(answers: Iterable[Answer]) -> Iterator[str]:
    """A line for each utterance, or for each sentence of timed speech."""
    for answer in answers:
        if "words" in answer.transcript.request:
            yield "".join(f"{sentence.text}\n" for sentence in answer.result.sentences)
        else:
            yield " ".join(answer.result.text.split("\n")) + "\n"


def write_paragraphs(answers: Iterable[Answer], *, named: bool) -> Iterator[str]:
    """A new paragraph for each speaker and after each long pause, or for each untimed record."""
    blank_line = ""
    for recording in split_recordings(answers):
        names = speaker_names(recording) if named else {}
        for speaker, text in _paragraphs(recording):
            name = f"{names[speaker]}: " if names.get(speaker) else ""
            yield f"{blank_line}{name}{text}\n"
            blank_line = "\n"


def _paragraphs(recording: list[Answer]) -> list[tuple[Speaker, str]]:
    said = [
        (sentence, answer.speaker(sentence), answer.transcript.labels.get("channel"))
        for answer in recording
        for sentence in answer.result.sentences
    ]
    said.sort(key=lambda each: each[0].start_time or 0)  # channels come one after another
    paragraphs: list[tuple[Speaker, list[str]]] = []
    voice, end = None, 0.0
    for sentence, speaker, channel in said:
        if (speaker, channel) != voice or (sentence.start_time or 0) - end >= _PARAGRAPH_PAUSE:
            paragraphs.append((speaker, []))
        paragraphs[-1][1].append(sentence.text.lstrip(LATE_MARKS))
        voice, end = (speaker, channel), sentence.end_time or 0
    return [(speaker, unspace(" ".join(texts))) for speaker, texts in paragraphs]
