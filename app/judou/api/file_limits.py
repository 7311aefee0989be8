"""The limits on a file. They fit three hours of speech with word times, in a wordy JSON layout."""

import codecs
from itertools import groupby

from judou.api import limits
from judou.api.errors import ApiError, ErrorType
from judou.errors import JudouError
from judou.settings import Settings
from judou.transcripts import TranscriptOptions
from judou.transcripts.conversion import read_transcripts

_LINE_FORMATS = (None, "text", "wrapped", "kaldi", "srt", "vtt", "ass", "ctm")
# In some of Python's other codecs, decoding takes quadratic time or hides what is counted here.
_ENCODINGS = ("utf-8", "utf-16", "utf-32", "gb", "big5", "cp950", "ascii")

# A file may have one of each thing for so many bytes of the limit, and of the default if more.
_BYTES_A_CONTAINER, _BYTES_A_COMMA, _BYTES_A_JSON_LINE, _BYTES_A_LINE = 64, 24, 24, 128
_DEFAULT_BYTES: int = Settings.model_fields["max_file_bytes"].default
_LONGEST_ESCAPE = len(r"\u597d")


def check_file(body: bytes, options: TranscriptOptions, settings: Settings) -> int:
    """Check a file before any model runs, and return how many characters its work is worth."""
    _check_bytes(body, options, settings)
    return _measure_speech(body, options, settings)


def _check_bytes(body: bytes, options: TranscriptOptions, settings: Settings) -> None:
    """Check a file before it is parsed, since each part takes far more memory than its bytes."""
    _check_encoding(options.encoding)
    scale = max(settings.max_file_bytes, _DEFAULT_BYTES)
    lines = max(body.count(b"\n"), body.count(b"\r"))
    if options.input_format in _LINE_FORMATS:
        limits.check_limit("file", len(body), "bytes that are not JSON", scale // 4)
        limits.check_limit("file", lines, "lines", scale // _BYTES_A_LINE)
        markup = sum(map(body.count, b"<{&\\-"))
        limits.check_limit("file", markup, "tags, escapes and dashes", scale // _BYTES_A_CONTAINER)
    else:
        containers = body.count(b"{") + body.count(b"[")
        limits.check_limit("file", containers, "arrays and objects", scale // _BYTES_A_CONTAINER)
        limits.check_limit("file", body.count(b","), "commas", scale // _BYTES_A_COMMA)
        limits.check_limit("file", lines, "lines", scale // _BYTES_A_JSON_LINE)
        _check_strings(body, _most_characters(settings))


def _measure_speech(body: bytes, options: TranscriptOptions, settings: Settings) -> int:
    characters = records = 0
    for transcript in read_transcripts(body, options):
        characters, records = characters + len(transcript.text), records + 1
        limits.check_limit("file", characters, "characters", _most_characters(settings))
        parts = [part for each in transcript.segments for part in each.words or [each]]
        limits.check_limit("file", len(parts), "timed words and cues", settings.max_characters)
        turns = sum(1 for _ in groupby(part.speaker for part in parts))
        lines = max(turns, transcript.text.count("\n"))
        limits.check_limit("file", lines, "lines in one record", limits.most_lines(settings))
    return 1 + characters + records


def _most_characters(settings: Settings) -> int:
    """A file gets more than a request does, since English takes many characters an hour."""
    return 2 * settings.max_characters


def _check_strings(body: bytes, most_characters: int) -> None:
    """Refuse a string that is plainly too long. A list of times has brackets or line breaks."""
    stride = max(most_characters * _LONGEST_ESCAPE, _DEFAULT_BYTES // 32)
    for start in range(0, len(body) - stride, stride):
        stretch = body[start : start + stride + 1]
        if not any(sign in stretch for sign in (b'"', b"\n", b"[")):
            detail = f"file: one value is longer than the limit of {most_characters} characters"
            raise ApiError(ErrorType.TOO_LARGE, detail)


def _check_encoding(encoding: str) -> None:
    try:
        is_offered = codecs.lookup(encoding).name.startswith(_ENCODINGS)
    except (LookupError, ValueError):
        is_offered = False
    if not is_offered:
        raise JudouError("encoding: use utf-8, utf-16, gb18030 or big5hkscs, or one of their kin")
