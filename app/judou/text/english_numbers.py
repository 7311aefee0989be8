"""English number words, and which of them run on as one number."""

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

WORD_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
WORD_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_SUFFIXES = {"percent", "am", "pm", "a.m", "p.m", "p", "o'clock"}


def continues_number(before: str, after: str) -> bool:
    """Return whether two words are surely one number or time, as `twenty five` and `nine pm` are.

    `hundred two` may be two numbers, so it is not.
    """
    if before in ("a", "p"):
        return after == "m"
    if before not in WORD_VALUES and before not in SCALES:
        return False
    if after in SCALES:
        return SCALES.get(before, 0) < SCALES[after]
    tens, ones = WORD_VALUES.get(before, 0), WORD_VALUES.get(after, 0)
    return after in _SUFFIXES or (tens >= 20 and 0 < ones < 10)
