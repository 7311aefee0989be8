"""Writing Chinese in one script, a character for a character."""

from functools import cache
from typing import Literal, TypeAlias

import opencc

Script: TypeAlias = Literal["simplified", "traditional", "hong-kong"]

_REGIONS = {"traditional": "tw", "hong-kong": "hk"}
# OpenCC would take 睇吓 for a fright and 食晒 for sunshine.
_CANTONESE = "吓晒搵"
_IN_BOTH_SCRIPTS = "著"  # Traditional text writes 看著 for 看着, but 著名 is the same in both.


def convert_script(clause: str, script: Script, *, is_cantonese: bool = False) -> str:
    """Convert a clause, which may mix the scripts. Its words are never exchanged for others."""
    simplified = _convert("hk2s", clause)
    if script == "simplified":
        in_context = _convert("tw2s", _convert("s2tw", simplified))
        pairs = zip(clause, simplified, in_context, strict=True)
        converted = [word if old in _IN_BOTH_SCRIPTS else new for old, new, word in pairs]
    else:
        converted = _to_traditional(clause, simplified, _REGIONS[script])
    kept = _CANTONESE if is_cantonese else ""
    # OpenCC turns 嗰 and 喎 into characters that nobody writes, and that few fonts have.
    return "".join(
        new if "\u4e00" <= new <= "\u9fff" and old not in kept else old
        for old, new in zip(clause, converted, strict=True)
    )


def _to_traditional(clause: str, simplified: str, region: str) -> list[str]:
    """Only Simplified text is ambiguous, so 范先生來了 must not come out as 範先生來了."""
    variants, guessed = _convert(f"t2{region}", clause), _convert(f"s2{region}", simplified)
    is_traditional = clause != simplified and all(
        old.encode("big5", "ignore") or old != simple or old == guess
        for old, simple, guess in zip(clause, simplified, guessed, strict=True)
    )
    return [
        variant if is_traditional or old != simple else guess
        for old, simple, variant, guess in zip(clause, simplified, variants, guessed, strict=True)
    ]


def _convert(config: str, text: str) -> str:
    converted: str = _converter(config).convert(text)
    return converted


@cache
def _converter(config: str) -> opencc.OpenCC:
    return opencc.OpenCC(config)
