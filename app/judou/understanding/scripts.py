"""Traditional and Simplified characters in returned values."""

import opencc

from judou.text.folding import fold_han

_TO_SIMPLIFIED, _TO_TRADITIONAL = opencc.OpenCC("hk2s"), opencc.OpenCC("s2hk")


def differ_only_in_script(heard: str, listed: str) -> bool:
    return len(heard) == len(listed) and all(
        ours == theirs or (not theirs.isascii() and fold_han(ours) == fold_han(theirs))
        for ours, theirs in zip(heard, listed, strict=True)
    )


def in_script_of(text: str, wording: str) -> str:
    """Simplified, unless the text has a character that is only Traditional."""
    simplified: str = _TO_SIMPLIFIED.convert(wording)
    if _TO_SIMPLIFIED.convert(text) == text:
        return simplified
    return wording if simplified != wording else str(_TO_TRADITIONAL.convert(wording))
