"""CTM: `file channel start duration word [confidence]`, one word a line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import regex

from judou.results import Sentence
from judou.transcripts.readers.times import MILLISECONDS, in_seconds, pace_of
from judou.transcripts.segments import Segment, join_segments
from judou.transcripts.sources import DAMAGED, is_damaged
from judou.transcripts.transcript import (
    Answer,
    BadRecord,
    Record,
    Transcript,
    TranscriptFile,
    Verbatim,
)

_NUMBER = r"[-+]?(?:\d{1,9}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d\d?)?"
_ID = r"\S{1,1000}"  # It is written again for each sentence.
# NIST's longer form has a word type and a speaker after the confidence.
_ROW = regex.compile(
    rf"\s*(?P<file>{_ID})\s+(?P<channel>{_ID})\s+(?P<start>{_NUMBER})\s+(?P<duration>{_NUMBER})"
    rf"\s+(?P<word>\S+)(?:\s+(?:{_NUMBER}|NA)(?:\s+\S+\s+(?P<speaker>\S+))?)?\s*"
)
_EXPECTED = "expected `file channel start duration word [confidence]`"
_ALTERNATIVE = regex.compile(r"\s*+(?:\S++\s++){4}<(ALT|ALT_BEGIN|ALT_END)>", regex.IGNORECASE)
_NO_WORD = ("<eps>", "@")


@dataclass
class _Recording:
    file: str = ""
    place: str = ""
    channels: dict[str, list[Segment]] = field(default_factory=dict)
    asides: list[Record] = field(default_factory=list)

    def add(self, row: regex.Match[str]) -> None:
        if row["word"] not in _NO_WORD:
            start = float(row["start"])
            word = Segment(row["word"], start, start + float(row["duration"]), row["speaker"])
            self.channels.setdefault(row["channel"], []).append(word)

    def records(self) -> list[Record]:
        """Channels are punctuated apart, so that overlapping talk does not shred sentences."""
        return [*map(self._transcript, self.channels), *self.asides]

    def _transcript(self, channel: str) -> Transcript:
        def write_back(answer: Answer) -> str:
            return "".join(
                f"{self.file} {channel} {_start_and_duration(sentence)} {sentence.text}\n"
                for sentence in answer.result.sentences
            )

        words = sorted(self.channels[channel], key=lambda word: word.start or 0)
        if (pace := pace_of([words])) and pace.suggests_milliseconds:
            words = in_seconds(words, MILLISECONDS)
        text = join_segments(words)
        labels = {"file": self.file, "channel": channel}
        return Transcript(self.place, text, write_back, words, labels)


def read_ctm(lines: Iterable[str]) -> TranscriptFile:
    return TranscriptFile(_records(lines))


def _records(lines: Iterable[str]) -> Iterator[Record]:
    recording = _Recording()
    in_later_alternative = False
    for number, line in enumerate(lines, 1):
        if is_damaged(line):
            recording.asides.append(BadRecord(f"line {number}", DAMAGED, f"{line}\n"))
        elif line.lstrip().startswith(";;"):
            recording.asides.append(Verbatim(f"{line}\n"))
        elif tag := _ALTERNATIVE.match(line):
            in_later_alternative = tag[1].upper() == "ALT"
        elif row := _ROW.fullmatch(line):
            if row["file"] != recording.file:
                yield from recording.records()
                recording = _Recording(row["file"], f"line {number}")
                in_later_alternative = False
            if not in_later_alternative:
                recording.add(row)
        elif line.strip():
            recording.asides.append(BadRecord(f"line {number}", _EXPECTED, f"{line}\n"))
    yield from recording.records()


def _start_and_duration(sentence: Sentence) -> str:
    start, end = sentence.start_time or 0, sentence.end_time or 0
    return f"{start:.3f} {max(end - start, 0):.3f}"
