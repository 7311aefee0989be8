"""The format of written turns and talk, and the files that the project has in it."""

from collections import Counter
from itertools import chain

import pytest

from judou.text.units import unit_keys
from judou_export.corpora.punctuated import read_written_talk
from judou_export.corpora.registry import REGISTRY, WRITTEN, CorpusError
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.turn_readers.files import read_corpus_turns
from judou_export.corpora.turn_readers.written import read_written_turns
from judou_export.corpora.turns import Request, Triple
from judou_export.punctuation.labels import label_corpus
from judou_export.punctuation.leaks import LeakFilter
from judou_export.understanding.alignment import align

CORPORA = {name: corpus for name, corpus in REGISTRY.items() if corpus.written}
LONGEST_STOCK_PHRASE = 7  # Anyone may say 取消导航, so short turns recur.


def turns_of(name):
    return read_corpus_turns(REGISTRY[name], CorpusStore()).turns


def test_a_turn_has_its_requests_values_and_meanings():
    [turn] = read_written_turns(
        "# A comment\n{affirm}对，{deny:go}别[do=open 开][to K11]ok\n"
    ).turns
    assert (turn.text, turn.intent, turn.line) == ("对，别开K11 ok", "affirm", 2)
    assert turn.requests == [Request(0, "affirm"), Request(2, "go", refused=True)]
    assert turn.triples == [Triple("deny", "do", "开"), Triple("deny", "to", "K11")]
    assert (turn.offsets, turn.canonicals) == ([(3, 4), (4, 7)], ["open", None])


def test_a_question_holds_until_a_blank_line():
    asked, other = read_written_turns("? to: 旺角站 | 太子站\n{go}[to#2 太子]\n\n{go}走").turns
    assert (asked.expect, asked.hints, asked.canonicals) == ("to", ["旺角站", "太子站"], ["太子站"])
    assert (other.expect, other.hints) == (None, [])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("去旺角", "expected {intent}"),
        ("{go}", "expected {intent}"),
        ("{go}去[to 旺角", "expected .slot value"),
        ("{go}去[旺角]", "expected .slot value"),
        ("{go}去[to#1 旺角]", "picks an entry"),
    ],
)
def test_a_fault_is_named_with_its_line(line, message):
    with pytest.raises(CorpusError, match=f"line 2: .*{message}"):
        read_written_turns(f"{{go}}走\n{line}")


def test_brackets_in_talk_flag_what_is_dropped():
    assert [*read_written_talk("[呃，]好。\n\n行。\n".encode())] == [
        ("呃，好。", [True, True, False, False]),
        ("行。", [False, False]),
    ]


def test_every_written_file_belongs_to_a_corpus():
    files = {file.relative_to(WRITTEN).as_posix() for file in WRITTEN.glob("*/*.t[xu]*")}
    assert files == {*chain.from_iterable(corpus.files for corpus in CORPORA.values())}


@pytest.mark.parametrize("name", ["written-navigation", "written-domains", "written-more-domains"])
def test_every_training_turn_can_be_learnt(name):
    assert [turn.text for turn in turns_of(name) if not [*align(turn)]] == []


def test_no_long_held_out_turn_is_in_the_training_text():
    def long_turns(*roles):
        names = [n for n, c in CORPORA.items() if c.role in roles and c.layout == "written-turns"]
        spoken = (unit_keys(turn.text) for name in names for turn in turns_of(name))
        return {"".join(keys) for keys in spoken if len(keys) > LONGEST_STOCK_PHRASE}

    assert long_turns("training") & long_turns("validation", "test") == set()


@pytest.mark.parametrize("file", sorted(WRITTEN.glob("*/*.txt")), ids=lambda file: file.name)
def test_talk_has_paired_brackets_and_no_long_turn_twice(file):
    lines = file.read_text("utf-8").splitlines()
    for line in lines:
        brackets = "".join(each for each in line if each in "[]")
        assert brackets == "[]" * (len(brackets) // 2), line
    assert [line for line, count in Counter(lines).items() if count > 1 and len(line) > 40] == []


def test_written_talk_hardly_overlaps_a_public_test_set(corpora):
    store = CorpusStore(corpora)
    talk = label_corpus(REGISTRY["written-talk"], store)
    tests = [label_corpus(REGISTRY[name], store) for name in ("hkcancor", "vcsum", "cs2w")]
    assert len(LeakFilter(tests).clean(talk).lengths) > 0.99 * len(talk.lengths)


def test_no_long_held_out_line_is_in_the_training_talk():
    def long_lines(*patterns):
        files = [file for pattern in patterns for file in WRITTEN.glob(pattern)]
        lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
        return {keys for keys in map(unit_keys, lines) if len(keys) > LONGEST_STOCK_PHRASE}

    assert long_lines("talk/*.txt") & long_lines("*-validation/*.txt", "*-test/*.txt") == set()
