"""Cases from People's Daily, which marks its idioms and names, and whose editors chose figures."""

from collections.abc import Iterator

import regex
from benchmarks.accuracy.digits.cases import Case, is_for_development
from benchmarks.accuracy.digits.idioms import idioms_stay

from judou.text.folding import fold_word
from judou.text.numbers import DIGITS, write_integer
from judou_export.corpora.registry import REGISTRY
from judou_export.corpora.store import CorpusStore

FIGURES = regex.compile(r"([0-9]+)(?:[.·]([0-9]+))?(%|(?=(年))?)")
AS_DIGITS = str.maketrans("0123456789", DIGITS)


def cases(development: bool) -> Iterator[Case]:
    [content] = CorpusStore().read(REGISTRY["peoples-daily"])
    for line in dict.fromkeys(regex.split(r"\n|[。！？]/w", content.decode())):
        if is_for_development(line) == development:
            tagged = [(fold_word(word), tag) for word, tag in regex.findall(r"(\S+)/(\w+)", line)]
            yield from figures_come_back("".join(word for word, _ in tagged))
            yield from idioms_stay("People's Daily", tagged)


def figures_come_back(text: str) -> Iterator[Case]:
    """Yield a case unless the sentence has no figures, or has a formula.

    Editors differ over counts below ten and over numbers left in words, so neither is judged.
    """
    judged = regex.findall(r"[0-9]+[.·][0-9]+%?|[0-9]+%|[0-9]{2,}|[0-9](?=月)|(?<=月)[0-9]", text)

    def is_right(written: str) -> bool:
        found = iter(regex.findall(r"[0-9.]+%?", written))
        return all(figures.replace("·", ".") in found for figures in judged)

    if judged and not regex.search(r"[0-9][-—:/∶~][0-9]|[0-9]{13}", text):
        yield Case("People's Daily: figures come back", FIGURES.sub(read_aloud, text), is_right)


def read_aloud(figures: regex.Match[str]) -> str:
    whole, places, percent, year = figures.groups()
    spelt_out = (year and len(whole) == 4) or (whole[0] == "0" and len(whole) > 1)
    words = whole.translate(AS_DIGITS) if spelt_out else write_integer(int(whole))
    words += f"点{places.translate(AS_DIGITS)}" if places else ""
    return f"百分之{words}" if percent else words
