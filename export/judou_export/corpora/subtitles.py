"""Punctuated speech from CantoCaptions, which never writes a full stop."""

from collections.abc import Iterator
from itertools import pairwise

import pysubs2
import regex

from judou.text.folding import fold_han

_UNSPOKEN = regex.compile(r"[\[（(【][^\])）】]*[\])）】]|<[^>]*>|.*[♪♫].*")
_SPACE_FOR_COMMA = regex.compile(r"(?<=\p{Han}) +(?=\p{Han})")
_SPEAKER_DASH = regex.compile(r"^\s*-\s*", regex.MULTILINE)
_CANTONESE = regex.compile("[唔係系嘅咗喺佢哋冇啲]")
_PARTICLES = frozenset("啊啦㗎喇㖞嘅呢吖嘛咩吓啫咋啰噃添喂嗯哦嗱")
_RUN_ON_MILLISECONDS = 100
_LEAST_CANTONESE = 1 / 28  # of a file's characters


def read_subtitles(data: bytes) -> Iterator[str]:
    """Yield the file's speech, unless it is not Cantonese. A pause or a new speaker ends a line."""
    try:
        cues = pysubs2.SSAFile.from_string(data.decode("utf-8-sig", "replace"), format_="srt")
    except ValueError:  # a few have impossible times
        return
    parts = []
    for cue, following in pairwise(cues):
        if speech := "。\n".join(_speakers(cue.plaintext)):
            paused = following.start - cue.end >= _RUN_ON_MILLISECONDS
            parts.append(_close(speech, paused=paused or following.text.startswith("-")))
    text = "".join(parts)
    if len(_CANTONESE.findall(text)) > len(text) * _LEAST_CANTONESE:
        yield text


def _speakers(cue: str) -> list[str]:
    speech = _SPACE_FOR_COMMA.sub("，", _UNSPOKEN.sub("", cue))
    turns = [turn.strip().replace("\n", "… ") for turn in _SPEAKER_DASH.split(speech)]
    return [turn for turn in turns if turn]


def _close(speech: str, *, paused: bool) -> str:
    """Of two marks the stronger is the label, so a question stays one."""
    if speech.endswith("，"):
        return speech
    if paused:
        return f"{speech}。\n"
    return f"{speech}；" if fold_han(speech[-1]) in _PARTICLES else f"{speech}… "
