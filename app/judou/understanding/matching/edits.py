"""How one spelling was heard as another: an edit distance in which like sounds are cheap."""

from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from judou.understanding.matching.sounds import UNLIKE, Language, languages


class Mishearing(NamedTuple):
    at: int
    """The index in what was heard."""
    heard: str
    listed: str
    """Either is empty where the other spelling has one character more."""
    cost: float


def distance(heard: str, listed: str, language: Language) -> float:
    _, heard, listed = _without_common_ends(heard, listed)
    return round(_table(heard, listed, language)[-1][-1], 2)


def edits(heard: str, listed: str) -> list[Mishearing]:
    """The cheapest edits in either language, in order."""
    skipped, heard, listed = _without_common_ends(heard, listed)
    tables = {language: _table(heard, listed, language) for language in languages()}
    language = min(tables, key=lambda each: tables[each][-1][-1])
    table, found = tables[language], []
    row, column = len(heard), len(listed)
    while row or column:
        ours, theirs = heard[row - 1 : row], listed[column - 1 : column]
        cost = language.cost(ours, theirs)
        if not (row and column and table[row][column] == table[row - 1][column - 1] + cost):
            extra = row and table[row][column] == table[row - 1][column] + UNLIKE
            ours, theirs, cost = (ours, "", UNLIKE) if extra else ("", theirs, UNLIKE)
        row, column = row - len(ours), column - len(theirs)
        if cost:
            found.append(Mishearing(skipped + row, ours, theirs, cost))
    return found[::-1]


def _without_common_ends(heard: str, listed: str) -> tuple[int, str, str]:
    start = Prefix.similarity(heard, listed)
    end = Postfix.similarity(heard[start:], listed[start:])
    return start, heard[start : len(heard) - end], listed[start : len(listed) - end]


def _table(heard: str, listed: str, language: Language) -> list[list[float]]:
    cost = language.cost
    table = [[UNLIKE * column for column in range(len(listed) + 1)]]
    for ours in heard:
        above = table[-1]
        row = [above[0] + UNLIKE]
        for theirs, diagonal, over in zip(listed, above, above[1:], strict=False):
            row.append(min(diagonal + cost(ours, theirs), over + UNLIKE, row[-1] + UNLIKE))
        table.append(row)
    return table
