"""Score how well spoken numbers are written in figures.

People's Daily marks its idioms and names, and its editors chose where to write figures. Half of its
sentences are for development. Keep the other half unread: it only ever prints totals.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import regex
import typer

from judou.text.folding import fold_word
from judou.text.numbers import DIGITS, NUMERAL, write_integer
from judou.text.passages import split_passages
from judou.values.digits import Rewrite, write_digits
from judou_export.corpora.registry import REGISTRY
from judou_export.corpora.store import CorpusStore

Sentence = list[tuple[str, str]]

SENTENCES = Path(__file__).with_name("sentences.tsv")
IDIOMS_AND_NAMES = {"i", "l", "nr", "ns", "nt", "nz"}
FIGURES = regex.compile(r"([0-9]+)(?:[.·]([0-9]+))?(%|(?=(年))?)")
AS_DIGITS = str.maketrans("0123456789", DIGITS)


def rewrites(text: str) -> list[Rewrite]:
    return [each for passage in split_passages(text) for each in write_digits(passage)]


def written(text: str) -> str:
    for start, end, figures in reversed(rewrites(text)):
        text = text[:start] + figures + text[end:]
    return text


def newspaper(development: bool) -> Iterator[Sentence]:
    [content] = CorpusStore().read(REGISTRY["peoples-daily"])
    for line in dict.fromkeys(regex.split(r"\n|[。！？]/w", content.decode())):
        if (hashlib.sha256(line.encode()).digest()[0] % 2 == 0) == development:
            yield [(fold_word(word), tag) for word, tag in regex.findall(r"(\S+)/(\w+)", line)]


def keeps_idioms(sentence: Sentence) -> bool | None:
    """Whether its idioms and names stay. None if none of them has a numeral."""
    text, kept = "", set[int]()
    for word, tag in sentence:
        if tag in IDIOMS_AND_NAMES and regex.search(NUMERAL, word.replace("么", "")):
            kept.update(range(len(text), len(text) + len(word)))
        text += word
    return all(kept.isdisjoint(range(*each[:2])) for each in rewrites(text)) if kept else None


def restores_figures(sentence: Sentence) -> bool | None:
    """Whether its figures come back from being read aloud. None if it has none, or a formula.

    Editors differ over counts below ten and over numbers left in words, so neither is judged.
    """
    text = "".join(word for word, _ in sentence)
    if not regex.search("[0-9]", text) or regex.search(r"[0-9][-—:/∶~][0-9]|[0-9]{13}", text):
        return None
    judged = regex.findall(r"[0-9]+[.·][0-9]+%?|[0-9]+%|[0-9]{2,}|[0-9](?=月)|(?<=月)[0-9]", text)
    found = iter(regex.findall(r"[0-9.]+%?", written(FIGURES.sub(read_aloud, text))))
    return all(figures.replace("·", ".") in found for figures in judged) if judged else None


def read_aloud(figures: regex.Match[str]) -> str:
    whole, places, percent, year = figures.groups()
    spelt_out = (year and len(whole) == 4) or (whole[0] == "0" and len(whole) > 1)
    words = whole.translate(AS_DIGITS) if spelt_out else write_integer(int(whole))
    words += f"点{places.translate(AS_DIGITS)}" if places else ""
    return f"百分之{words}" if percent else words


def main(
    development: Annotated[bool, typer.Option(help="Score that half, and list misses.")] = False,
) -> None:
    results: dict[str, list[bool]] = {}
    for sentence in newspaper(development):
        for judge in keeps_idioms, restores_figures:
            if (right := judge(sentence)) is not None:
                results.setdefault(f"People's Daily: {judge.__name__}", []).append(right)
                if development and not right:
                    text = "".join(word for word, _ in sentence)
                    print(judge.__name__, text, written(FIGURES.sub(read_aloud, text)), sep="\t")
    if not development:
        for row in SENTENCES.read_text("utf-8").splitlines():
            if not row.startswith("#"):
                kind, spoken, *answers = row.split("\t")
                results.setdefault(kind, []).append(written(spoken) in (answers or [spoken]))
    print("| Sentences | Count | Right |\n|---|---|---|")
    for kind, rights in results.items():
        print(f"| {kind} | {len(rights)} | {sum(rights) / len(rights):.1%} |")
