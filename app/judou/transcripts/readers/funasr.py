"""FunASR's `timestamp`, which times the words of a text by their position in it."""

import heapq
import json
from itertools import islice, pairwise

import regex

from judou.text.marks import KIND_OF_MARK
from judou.text.markup import blank_tags
from judou.text.units import find_units
from judou.transcripts.changes import copy_changes
from judou.transcripts.readers.paths import Json, get, put, select, text_of
from judou.transcripts.readers.times import read_time
from judou.transcripts.segments import Segment
from judou.transcripts.timing import time_text
from judou.transcripts.transcript import Answer, TranscriptError

_TIMES = "timestamp|timestamps"
_SPACED_WORD = regex.compile(r"[^\s，。？！、]++")  # A mark may have replaced a space.


def is_timed(result: Json) -> bool:
    """Tell whether a result has FunASR's pairs of whole milliseconds, or its server's string."""
    times = result.get("timestamp")
    are_whole = all(isinstance(time, int) for time in select(times, "*.*"))
    return (
        (isinstance(get(times, "0"), list) and are_whole)
        or (isinstance(times, str) and times.startswith("[["))
        or bool(select(result, "sentence_info.0.start") or select(result, "stamp_sents.0.ts_list"))
    )


def read_words(result: Json) -> list[Segment]:
    if not (times := _read_times(result)):
        return []
    text, listed = text_of(result, "text|sentence"), result.get("words")
    # SenseVoice lists the words that it timed. Other models may drop the spaces between them.
    words = [*map(str, listed)] if isinstance(listed, list) else _SPACED_WORD.findall(text)
    if len(words) != len(times):
        words = [text[unit.start : unit.end] for unit in find_units(blank_tags(text))]
    if len(words) != len(times):
        return _share_times(words, times)
    return [Segment(word, *pair) for word, pair in zip(words, times, strict=True)]


def update_times_and_marks(result: Json, answer: Answer, per_second: float) -> None:
    """Keep one time for each word when words are merged or dropped, and fill in `punc`."""
    sentences = [each for each in select(result, "stamp_sents.*") if get(each, "punc") == ""]
    texts = [str(each.get("text_seg")) for each in sentences]
    marked = copy_changes(answer.marks, answer.transcript.text, texts)
    for sentence, old, new in zip(sentences, texts, marked, strict=True):
        if new.text[-1:] in KIND_OF_MARK and new.text[-1:] != old[-1:]:
            sentence["punc"] = new.text[-1]
    if any(edit.end - edit.start > 1 or not edit.text for edit in answer.replacements):
        text = answer.transcript.text
        kept = [
            Segment(text[unit.start : unit.end], unit.start_time, unit.end_time)
            for unit in answer.kept_units(0, len(text))
        ]
        _retime([result], kept, per_second)
        _retime(select(result, "sentence_info.*"), kept, per_second)


def _read_times(result: Json) -> list[tuple[float, float]]:
    pairs = get(result, _TIMES) or select(result, "stamp_sents.*.ts_list.*")
    try:
        listed = json.loads(pairs) if isinstance(pairs, str) else pairs
        return [(_time(start), _time(end)) for start, end in listed]
    except (TypeError, ValueError, RecursionError):
        raise TranscriptError("timestamp: expected pairs of times") from None


def _time(value: object) -> float:
    return read_time(value, "timestamp") or 0


def _share_times(words: list[str], times: list[tuple[float, float]]) -> list[Segment]:
    """Where times are too few, the longest are taken to cover more than one word."""
    if len(words) < len(times):
        cuts = pairwise(len(times) * at // max(len(words), 1) for at in range(len(words) + 1))
        return [
            Segment(word, times[first][0], times[stop - 1][1], is_estimate=True)
            for word, (first, stop) in zip(words, cuts, strict=True)
        ]
    counts = [1] * len(times)
    slowest = sorted((start - end, at) for at, (start, end) in enumerate(times))
    for _ in range(len(words) - len(times)):
        at = slowest[0][1]
        counts[at] += 1
        heapq.heapreplace(slowest, ((times[at][0] - times[at][1]) / counts[at], at))
    remaining = iter(words)
    return [
        Segment(" ".join(islice(remaining, count)), *pair, is_estimate=True)
        for count, pair in zip(counts, times, strict=True)
    ]


def _retime(holders: list[Json], kept: list[Segment], per_second: float) -> None:
    texts = [text_of(holder, "text|sentence") for holder in holders]
    units = iter(time_text("\n".join(texts), kept).units)
    digits = 3 if per_second == 1 else None
    for holder, text in zip(holders, texts, strict=True):
        said = islice(units, len(find_units(blank_tags(text))))
        times = [
            [round(time * per_second, digits) for time in (unit.start_time, unit.end_time)]
            for unit in said
        ]
        if (old := get(holder, _TIMES)) and "words" not in holder:
            as_string = json.dumps(times, separators=(",", ":"))
            put(holder, _TIMES, as_string if isinstance(old, str) else times)
