"""Measure terms by sound, loops, redone marks and the review list."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

import regex
import rjieba
import typer
from benchmarks.running_text import Sample, Validation, load_texts
from pypinyin import lazy_pinyin
from ToJyutping import get_jyutping_list

from judou import Pipeline
from judou.text.hallucinations import find_hallucinations
from judou.text.passages import split_passages
from judou.text.terms import Terms
from judou.text.timed_text import TimedText
from judou.text.units import find_units, unit_keys
from judou.understanding.misheard_terms import MisheardTerms
from judou_export.commands.options import Corpora
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.punctuation.evaluation import evaluate_punctuation, strip_marks

main = typer.Typer(add_completion=False, help=__doc__)

_HAN = regex.compile(r"\p{Han}+")
_MARKS = "，。？"
_SOURCES_OF_TERMS = ("vcsum-train", "kdconv")
_SHORT_LIST, _LONG_LIST, _SWAPS = 500, 10_000, 500


def _chinese(corpora: Path | None, validation: bool, sample: int | None) -> dict[str, list[str]]:
    texts = load_texts(corpora, validation=validation, sample=sample)
    return {name: each for name, each in texts.items() if "-en" not in name}


def _fold(text: str) -> str:
    return "".join(unit_keys(text))


def _nouns(text: str) -> Iterator[tuple[int, str]]:
    """Yield the nouns and pairs of nouns of three to eight characters, with their offsets."""
    offset = 0
    for (word, tag), (following, next_tag) in pairwise([*rjieba.tag(text), ("", "")]):
        noun = word + following if next_tag.startswith("n") and len(following) > 1 else word
        if tag.startswith("n") and len(word) > 1 and 3 <= len(noun) <= 8 and _HAN.fullmatch(noun):
            yield offset, noun
        offset += len(word)


def _other_terms(corpora: Path | None, speech: str) -> list[str]:
    """Return terms of other talks, some on like subjects, that the speech does not hold."""
    sources = Sources(CorpusStore(corpora), for_training=False)
    text = "\n".join("\n".join(sources.documents(name))[:700_000] for name in _SOURCES_OF_TERMS)
    folded = _fold(speech)
    held = {folded[at : at + size] for size in range(3, 9) for at in range(len(folded))}
    terms = sorted({noun for _, noun in _nouns(text) if _fold(noun) not in held})
    return Random(0).sample(terms, _LONG_LIST)


def _sounds(text: str, is_cantonese: bool) -> list[str]:
    """These readings come from other libraries than the matcher's table, and have no tones."""
    if is_cantonese:
        return [(reading or "")[:-1] for _, reading in get_jyutping_list(text)]
    return lazy_pinyin(text)


def _swap(texts: Sequence[str], is_cantonese: bool) -> list[tuple[str, int, str]]:
    """Return clauses with a misheard term, each with the term's offset and its right spelling.

    A homophone is chosen as often as the texts have it, as a recogniser prefers common characters.
    """
    random, homophones = Random(0), dict[str, Counter[str]]()
    for character, count in Counter("".join(_HAN.findall("".join(texts)))).items():
        homophones.setdefault(_sounds(character, is_cantonese)[0], Counter())[character] = count
    clauses = {
        noun: (text[max(at - 12, 0) : at + len(noun) + 12], min(at, 12))
        for text in map(strip_marks, texts)
        for at, noun in _nouns(text)
    }
    swapped = []
    for term, (clause, at) in random.sample(sorted(clauses.items()), min(len(clauses), _SWAPS)):
        index = random.randrange(len(term))
        others = homophones.get(_sounds(term, is_cantonese)[index], Counter())
        if pool := [each for each in others.elements() if _fold(each) != _fold(term[index])]:
            misheard = clause[: at + index] + random.choice(pool) + clause[at + index + 1 :]
            swapped.append((misheard, at, term))
    return swapped


def _corrections(texts: Sequence[str], terms: Sequence[str]) -> Iterator[list[tuple[int, str]]]:
    index = MisheardTerms([Terms(terms)])
    for text in texts:
        yield [
            (passage.starts[match.units[0]], match.spelling)
            for passage in split_passages(text)
            for match in index.find(passage)
        ]


@main.command()
def terms(*, corpora: Corpora = None, validation: Validation = False, show: bool = False) -> None:
    """Count the misheard terms that are recovered, and the corrections made in clean text."""
    for name, texts in _chinese(corpora, validation, None).items():
        others, swapped = _other_terms(corpora, "".join(texts)), _swap(texts, "vcsum" not in name)
        clean = list(map(strip_marks, texts))
        for size in _SHORT_LIST, _LONG_LIST:
            listed = [*(term for _, _, term in swapped), *others][:size]
            found = _corrections([clause for clause, _, _ in swapped], listed)
            right = sum(
                (at, term) in each for (_, at, term), each in zip(swapped, found, strict=True)
            )
            wrong = [
                f"{text[at : at + len(term)]}>{term}"
                for text, each in zip(clean, _corrections(clean, others[:size]), strict=True)
                for at, term in each
            ]
            characters = sum(map(len, clean))
            print(
                f"{name}, {size} terms: {right / len(swapped):.1%} of {len(swapped)} recovered; "
                f"{len(wrong)} wrong in {characters} characters, "
                f"{20_000 * len(wrong) / characters:.2f} in 20,000",
                *(wrong if show else ()),
            )


@main.command()
def time(*, corpora: Corpora = None, validation: Validation = False, rounds: int = 9) -> None:
    """Give the time with 10,000 terms as a ratio of the time with none."""
    *_, texts = _chinese(corpora, validation, None).values()
    speech = strip_marks("".join(texts))
    pipelines = Pipeline(device="cpu"), Pipeline(device="cpu", terms=_other_terms(corpora, speech))

    def seconds(pipeline: Pipeline, requests: Sequence[str]) -> float:
        began = process_time()
        for request in requests:
            pipeline.punctuate(request, restore=["terms"])
        return process_time() - began

    print(f"The first request, which builds the index: {seconds(pipelines[1], ['你好']):.2f} s")
    for size in 15, 300, 3000:
        ratios = []
        for start in range(0, 3000 * rounds, 3000):
            requests = [speech[at : at + size] for at in range(start, start + 3000, size)]
            plain, listed = (seconds(pipeline, requests) for pipeline in pipelines)
            ratios.append(listed / plain)
        print(f"{size} characters a request: {median(ratios):.2f}")


@main.command()
def loops(*, corpora: Corpora = None, validation: Validation = False) -> None:
    """Count the characters of real speech that are taken for loops or credits."""
    for name, texts in load_texts(corpora, validation=validation, sample=None).items():
        speech = list(map(strip_marks, texts))
        found = [each for text in speech for each in find_hallucinations(TimedText(text))]
        dropped, characters = sum(end - start for start, end, _ in found), sum(map(len, speech))
        print(f"{name}: {dropped} of {characters} characters, {dropped / characters:.4%}")


def _spoil(text: str, random: Random) -> str:
    """For a fifth of the marks, move the mark by a few characters or add one anywhere."""
    characters = list(text)
    places = [at for at in range(len(text) - 1) if _HAN.fullmatch(text[at : at + 2])]
    for at, mark in enumerate(text[:-1]):
        if mark in _MARKS and places and random.random() < 0.2:
            near = [place for place in places if abs(place - at) <= 5]
            if near and random.random() < 0.5:
                characters[at] = ""
            else:
                near, mark = places, random.choice("，。")
            place = random.choice(near)
            characters[place] = text[place] + mark
    return "".join(characters)


@main.command()
def redo(
    *,
    corpora: Corpora = None,
    validation: Validation = False,
    sample: Sample = None,
    punctuator: str = "punctuation",
) -> None:
    """Score text with spoilt marks as it is, stripped and punctuated, and with `redo_marks`."""
    pipeline, random = Pipeline(device="cpu", punctuator=punctuator), Random(0)
    print(
        "| Corpus | As it is | Stripped first | `redo_marks` | Unspoilt, redone |\n"
        + "|---" * 5
        + "|"
    )
    for name, texts in _chinese(corpora, validation, sample).items():
        spoilt = [_spoil(text, random) for text in texts]
        results = [
            pipeline.punctuate(list(map(strip_marks, spoilt))),
            pipeline.punctuate(spoilt, redo_marks=True),
            pipeline.punctuate(texts, redo_marks=True),
        ]
        answers = [spoilt, *([result.text for result in each] for each in results)]
        reports = [evaluate_punctuation(texts, lambda _, each=each: each) for each in answers]
        print(f"| `{name}` |", " | ".join(f"{each.headline['f1']:.1f}" for each in reports), "|")


def _breaks(text: str) -> set[int]:
    """Return the indices of the units that a mark follows, except at the end."""
    gaps = [gap for passage in split_passages(text) for gap in passage.gaps]
    return {index for index, gap in enumerate(gaps[:-1]) if gap.written}


@main.command()
def review(
    *,
    corpora: Corpora = None,
    validation: Validation = False,
    sample: Sample = None,
    punctuator: str = "punctuation",
) -> None:
    """Count the missing and false breaks at the top of the list, down to a tenth of all places."""
    pipeline = Pipeline(device="cpu", punctuator=punctuator)
    for name, texts in load_texts(corpora, validation=validation, sample=sample).items():
        lines = list(map(strip_marks, texts))
        with TemporaryDirectory() as folder:
            (file := Path(folder, "speech.txt")).write_text("\n".join(lines), "utf-8")
            answers = pipeline.convert(file).splitlines()
            doubts = list(map(json.loads, pipeline.convert(file, to="review").splitlines()))
        ends = [[unit.end for unit in find_units(line)] for line in lines]
        errors = {
            (f"line {number}", ends[number - 1][index])
            for number, (text, answer) in enumerate(zip(texts, answers, strict=True), 1)
            if len(find_units(text)) == len(ends[number - 1])
            for index in _breaks(text) ^ _breaks(answer)
        }
        places = sum(map(len, ends))
        top = {(each["record"], each["end"]) for each in doubts[: places // 10]}
        print(
            f"{name}: {len(errors & top) / len(errors):.1%} of {len(errors)} wrong breaks; "
            f"the whole list has {len(doubts) / places:.1%} of {places} places"
        )
