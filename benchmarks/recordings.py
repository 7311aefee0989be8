"""A recogniser's file of any length, for timing."""

import json
from itertools import count

UNITS_AN_HOUR = 15_000

_WORDS_A_SEGMENT = 16
_SECONDS_A_WORD = 3600 / UNITS_AN_HOUR


def whisper_result(speech: str) -> bytes:
    """Return what Whisper writes with word times, at its wordiest: a word for each character."""
    clock = (round(step * _SECONDS_A_WORD, 2) for step in count())
    segments = []
    for index, at in enumerate(range(0, len(speech), _WORDS_A_SEGMENT)):
        text = speech[at : at + _WORDS_A_SEGMENT]
        words = [
            {"word": word, "start": start, "end": start + 0.2, "probability": 1 / (start + 1.1)}
            for word, start in zip(text, clock, strict=False)
        ]
        times = {"start": words[0]["start"], "end": words[-1]["end"]}
        figures = {"avg_logprob": -0.21, "compression_ratio": 1.1, "no_speech_prob": 0.01}
        tokens = [*map(ord, text)]
        segments.append(
            {"id": index, **times, "text": text, "tokens": tokens, **figures, "words": words}
        )
    return json.dumps({"text": speech, "segments": segments, "language": "zh"}).encode()
