"""sherpa-onnx's `tokens` and their `timestamps`. A token may be only some bytes of a character."""

import codecs
import unicodedata

import regex

from judou.transcripts.readers.paths import Json, get, select, text_of
from judou.transcripts.readers.times import read_time
from judou.transcripts.segments import Segment
from judou.transcripts.transcript import TranscriptError

_BYTE_FALLBACK = regex.compile(r"<0x([0-9A-Fa-f]{2})>")
_HAN = regex.compile(r"\p{Han}")

# icefall's byte-level BPE writes printable ASCII as it is. Each other byte is a letter from U+0100
# on, skipping those that NFKC would change.
_STAND_INS = (chr(code) for code in range(256, 423) if unicodedata.is_normalized("NFKC", chr(code)))
_BYTE_OF_LETTER = {chr(byte) if 32 <= byte < 127 else next(_STAND_INS): byte for byte in range(256)}
_BYTE_OF_LETTER["▁"] = ord(" ")


def is_timed(result: Json) -> bool:
    return isinstance(get(result, "tokens.0"), str) and bool(select(result, "timestamps.0"))


def read_words(result: Json) -> list[Segment]:
    tokens = [str(token) for token in select(result, "tokens.*")]
    starts, durations = (
        [read_time(time, key) or 0 for time in select(result, f"{key}.*")]
        for key in ("timestamps", "durations")
    )
    if len(starts) != len(tokens) or len(durations) not in (0, len(tokens)):
        raise TranscriptError("tokens, timestamps and any durations must be equally many")
    offset = read_time(result.get("start_time"), "start_time") or 0
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    words = []
    first, text = 0, ""
    for at, token in enumerate(_as_bytes(tokens, text_of(result, "text"))):
        text += decoder.decode(token)
        if not decoder.getstate()[0]:  # No character is left half read.
            end = offset + starts[at] + durations[at] if durations else None
            words.append(Segment(text, offset + starts[first], end))
            first, text = at + 1, ""
    return words


def _as_bytes(tokens: list[str], text: str) -> list[bytes]:
    letters = "".join(tokens)
    if _HAN.search(text) and _BYTE_OF_LETTER.keys() >= set(letters) and "<0x" not in letters:
        return [bytes(_BYTE_OF_LETTER[letter] for letter in token) for token in tokens]
    return [
        bytes.fromhex(byte[1])
        if (byte := _BYTE_FALLBACK.fullmatch(token))
        else token.encode(errors="ignore")
        for token in tokens
    ]
