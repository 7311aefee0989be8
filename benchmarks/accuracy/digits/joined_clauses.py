"""Real clauses that lose the mark between two numerals, as they do in a recogniser's text.

The words are right if they get no figure but those that they get with the mark in place.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import regex
from benchmarks.accuracy.digits.cases import Case, is_for_development, only_says
from benchmarks.accuracy.digits.newspaper import FIGURES, read_aloud
from benchmarks.accuracy.digits.side_by_side import in_english

from judou.text.english_numbers import SCALES, WORD_VALUES
from judou.text.folding import fold_word
from judou.values.wording import any_of
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore

CORPORA = {
    "Mandarin": ("peoples-daily", "crosstalk", "taiwan-meetings", "vcsum-train", "live-streams"),
    "Cantonese": ("cantocaptions", "restaurant-reviews"),
    "English": ("podcasts", "ted-en-train"),
}
MOST_FROM_A_CORPUS = 300

_NUMERAL = r"[\d零一二两兩三四五六七八九十廿百千万萬亿億]"
_CLAUSE = r"(?:[\p{Han}、\d%％]|(?<=\d)[.．·](?=\d)){2,30}"
_CHINESE_JOIN = regex.compile(
    rf"[，。？！；](?={_NUMERAL})(?<=({_CLAUSE})(?<={_NUMERAL}[点點%％]?).)(?=({_CLAUSE}))"
)
_NUMBER_WORD = rf"\b(?:{any_of([*WORD_VALUES, *SCALES, 'point'])}|(?<![$.,:-])[0-9]{{1,3}})\b"
_ENGLISH_JOIN = regex.compile(
    rf"[,.?!] (?<=((?:\b[a-z']+ ){{1,8}}{_NUMBER_WORD}). )(?=({_NUMBER_WORD}(?: [a-z']+){{1,8}}))"
)


def cases(corpora: Path | None, development: bool, write: Callable[[str], str]) -> Iterator[Case]:
    sources = Sources(CorpusStore(corpora))
    for language, names in CORPORA.items():
        find_pairs = english_pairs if language == "English" else chinese_pairs
        mark, space = (", ", " ") if language == "English" else ("，", "")
        for name in names:
            pairs = dict.fromkeys(find_pairs("\n".join(sources.documents(name))))
            half = [pair for pair in pairs if is_for_development("".join(pair)) == development]
            for pair in half[:MOST_FROM_A_CORPUS]:
                yield Case(
                    f"Joined clauses get no new figure: {language}",
                    space.join(pair),
                    only_says([write(mark.join(pair))]),
                )


def chinese_pairs(text: str) -> Iterator[tuple[str, ...]]:
    for join in _CHINESE_JOIN.finditer(text):
        yield tuple(
            FIGURES.sub(read_aloud, fold_word(clause)).replace("、", "") for clause in join.groups()
        )


def english_pairs(text: str) -> Iterator[tuple[str, ...]]:
    for join in _ENGLISH_JOIN.finditer(text.lower()):
        yield tuple(
            regex.sub("[0-9]+", lambda figures: in_english(int(figures[0])), clause)
            for clause in join.groups()
        )
