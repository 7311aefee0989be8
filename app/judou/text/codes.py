"""What is said letter by letter: acronyms such as a p i, and codes such as 沪C六D八二一."""

import re
from collections.abc import Iterator, Sequence

from judou.text.english_words import EVERYDAY_WORDS
from judou.text.numbers import SPELT_DIGIT

_PROVINCE = "[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼]"
# In an outline, a stands for a Latin word and 0 for figures.
_CODE = re.compile(
    rf"{_PROVINCE}a(?:[a0]|{SPELT_DIGIT})*+|[a0](?:{SPELT_DIGIT}++[a0])++{SPELT_DIGIT}*+"
)
_PLATE = re.compile(r"[a-z](?=\D*\d|.{0,4}[^a-z\d])[^\W_]{5,6}")
_WORDS = re.compile("aa+")


def find_codes(keys: Sequence[str], outline: str) -> Iterator[range]:
    """Yield the units of each number plate, and of each code with digits between its letters."""
    for code in _CODE.finditer(outline):
        first, stop = code.span()
        if code[0][0] in "a0" or _PLATE.fullmatch("".join(keys[first + 1 : stop])):
            yield range(first, stop)


def find_spelt_letters(keys: Sequence[str], outline: str) -> Iterator[range]:
    """Yield each row of single letters. In English, one that has `a` or `I` may be words."""
    for words in _WORDS.finditer(outline):
        said = keys[words.start() : words.end()]
        lengths = "".join("1" if len(key) == 1 else "-" for key in said)
        longer = [key for key in said if len(key) > 1]
        is_english = longer and (len(said) == len(keys) or not EVERYDAY_WORDS.isdisjoint(longer))
        for row in re.finditer("11+", lengths):
            units = range(words.start() + row.start(), words.start() + row.end())
            if not is_english or {keys[units[0]], keys[units[-1]]}.isdisjoint("ai"):
                yield units
