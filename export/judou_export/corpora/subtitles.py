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
_LONG_SENTENCE = 30


def read_subtitles(data: bytes) -> Iterator[str]:
    """Yield the file's speech, a sentence a line, unless it is not Cantonese."""
    cues = pysubs2.SSAFile.from_string(data.decode("utf-8-sig", "replace"), format_="srt")
    lines, sentence = [], ""
    for cue, following in pairwise(cues):
        *earlier_speakers, speech = _speakers(cue.plaintext)
        for finished in earlier_speakers:
            lines.append(_ended(sentence + finished))
            sentence = ""
        sentence += speech
        paused = following.start - cue.end >= _RUN_ON_MILLISECONDS
        new_speaker = bool(earlier_speakers) or following.plaintext.startswith("-")
        if paused or new_speaker or speech.endswith(tuple("？！?!.。")):
            lines.append(_ended(sentence))
            sentence = ""
        elif speech and fold_han(speech[-1]) in _PARTICLES:
            sentence += "，"
            if len(sentence) > _LONG_SENTENCE:
                lines.append(_ended(sentence))
                sentence = ""
        else:
            sentence += "… "  # a mark or none: nobody knows
    text = "\n".join(lines)
    if len(_CANTONESE.findall(text)) > len(text) / 25:
        yield text


def _speakers(cue: str) -> list[str]:
    speech = _SPACE_FOR_COMMA.sub("，", _UNSPOKEN.sub("", cue))
    turns = [turn.strip().replace("\n", "… ") for turn in _SPEAKER_DASH.split(speech)]
    return [turn for turn in turns if turn] or [""]


def _ended(sentence: str) -> str:
    # Of two marks the stronger is the label, so a question stays one.
    return sentence.rstrip("，… ") + "。"
