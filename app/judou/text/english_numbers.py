"""English number words, and which of them run on as one number."""

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"

WORD_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
WORD_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6, "billion": 10**9, "trillion": 10**12}


def continues_number(before: str, after: str) -> bool:
    """As in `twenty five` and `two hundred`. `hundred two` may be two numbers, so it does not."""
    if before not in WORD_VALUES and before not in SCALES:
        return False
    if after in SCALES:
        return SCALES.get(before, 0) < SCALES[after]
    tens, ones = WORD_VALUES.get(before, 0), WORD_VALUES.get(after, 0)
    return after == "percent" or (tens >= 20 and 0 < ones < 10)
