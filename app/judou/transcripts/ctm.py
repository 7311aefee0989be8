"""CTM: `file channel start duration word [confidence]`, one word a line."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import regex

from judou.results import Punctuated, Sentence
from judou.transcripts.records import Comment, Fault, Part, Record, Transcript
from judou.transcripts.timing import Span, timed_words

_NUMBER = r"[-+]?(?:\d{1,9}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d\d?)?"
# NIST's longer form has a word type and a speaker after the confidence.
_ROW = regex.compile(
    rf"\s*(?P<file>\S+)\s+(?P<channel>\S+)\s+(?P<start>{_NUMBER})\s+(?P<duration>{_NUMBER})"
    rf"\s+(?P<word>\S+)(?:\s+(?:{_NUMBER}|NA)(?:\s+\S+\s+(?P<speaker>\S+))?)?\s*"
)
_EXPECTED = "expected `file channel start duration word [confidence]`"
_SILENCE = "<eps>"


@dataclass
class _Recording:
    file: str = ""
    place: str = ""
    channels: dict[str, list[Span]] = field(default_factory=dict)
    asides: list[Part] = field(default_factory=list)

    def add(self, row: regex.Match[str]) -> None:
        if row["word"] != _SILENCE:
            start = float(row["start"])
            word = Span(row["word"], start, start + float(row["duration"]), row["speaker"])
            self.channels.setdefault(row["channel"], []).append(word)

    def parts(self) -> list[Part]:
        """Channels are punctuated apart, so that overlapping talk does not shred sentences."""
        return [*map(self._record, self.channels), *self.asides]

    def _record(self, channel: str) -> Record:
        def write_back(result: Punctuated) -> str:
            return "".join(
                f"{self.file} {channel} {_start_and_duration(sentence)} {sentence.text}\n"
                for sentence in result.sentences
            )

        spans = sorted(self.channels[channel], key=lambda span: span.start)
        words = timed_words(" ".join(span.text for span in spans), spans)
        labels = {"file": self.file, "channel": channel}
        return Record(self.place, {"words": words}, write_back, labels)


def read_ctm(lines: Iterable[str]) -> Transcript:
    return Transcript(_parts(lines))


def _parts(lines: Iterable[str]) -> Iterator[Part]:
    recording = _Recording()
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith(";;"):
            recording.asides.append(Comment(f"{line}\n"))
        elif row := _ROW.fullmatch(line):
            if row["file"] != recording.file:
                yield from recording.parts()
                recording = _Recording(row["file"], f"line {number}")
            recording.add(row)
        elif line.strip():
            recording.asides.append(Fault(f"line {number}", _EXPECTED, f"{line}\n"))
    yield from recording.parts()


def _start_and_duration(sentence: Sentence) -> str:
    start, end = sentence.start_time or 0, sentence.end_time or 0
    return f"{start:.3f} {max(end - start, 0):.3f}"
