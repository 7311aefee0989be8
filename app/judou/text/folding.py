"""One spelling for everything that a model should not tell apart."""

import unicodedata
from functools import cache

import opencc
import regex

_SIMPLIFIERS = [opencc.OpenCC(config) for config in ("hk2s", "tw2s", "t2s")]

# Each group folds to its first character: particles that corpora and recognisers spell
# differently, then variants that OpenCC converts only within certain phrases.
_SPELLINGS = (
    "啊呀𠻺 咁噉 啰囖咯 喇嚹嘞 嘅𠸏 㗎嘎噶𠺢 啫唧 㖞𡁜 添𠻹 畀俾 诶欸 嚟唻 "
    "么幺 了瞭 借藉 征徵 伙夥 复覆 你妳 只祇 画划 沉沈 链鍊 仿彷 苏甦 钟锺 巨钜 具俱 "
    "像象 夫伕 背揹 昵暱 里哩 待呆 矿鑛"
)
_PREFERRED = {other: group[0] for group in _SPELLINGS.split() for other in group[1:]}

# Normalising sorts a run of combining marks in quadratic time. No language needs more than 30.
_EXCESS_COMBINING_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]++")


@cache  # bounded by the number of Han characters
def fold_han(character: str) -> str:
    character = unicodedata.normalize("NFKC", character)
    for simplifier in _SIMPLIFIERS:
        character = simplifier.convert(character)
    return _PREFERRED.get(character, character)


def fold_word(word: str) -> str:
    if word.isascii():
        return word.lower()
    word = _EXCESS_COMBINING_MARKS.sub(r"\1", word)
    return unicodedata.normalize("NFKC", word).casefold().replace("’", "'")
