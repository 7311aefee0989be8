"""The promises about text. A punctuator that wants a mark everywhere shows what the rules allow."""

import opencc
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from tests.scripted import punctuate, scripted_engine

from judou.pipeline import Engine
from judou.requests import UnderstandRequest
from judou.runtime.models import load_models
from judou.text.marks import KIND_OF_MARK

PHRASES = [
    *("你食咗飯未呀", "我哋聽日去長洲", "唔該帶我去銅鑼灣", "佢話個會改咗期", "點解會咁嘅"),
    *("導航到廣州東站", "後來他們都沒有來", "這裏的麵很乾", "不要走高速", "取消導航", "去機場"),
]
WHOLE = [
    *("3.14", "1,200", "09:45", "12：30", "80%", "三百六十五", "十二點三十分", "第二十八"),
    *("https://example.org/a.b?c=d,e", "chan.tm@example.org", "192.168.0.1:80", "ＷｉＦｉ"),
    *("don't", "naïve", "cafe\u0301", "Wi-Fi", "C++", "👨‍👩‍👧", "🇭🇰", "1️⃣", "葛\U000e0100"),
    *("<|yue|>", "[noise]"),
]
ODD = [*"，。？！、,.?!:「」（）\"'…—-$ \u3000\n\t\u200b\u200d\ufe0f𨋢é٣", "\r\n", "OK", "Mr."]

speech = st.lists(st.sampled_from(PHRASES), min_size=1, max_size=5).map("".join)
messy = st.lists(st.sampled_from(PHRASES + WHOLE + ODD) | st.text(max_size=3), max_size=12).map(
    "".join
)
modes = st.sampled_from(["auto", "utterance", "transcript"])


@pytest.fixture(scope="module")
def engines():
    trained = Engine(load_models(None, {}, "cpu", punctuator="punctuation"))
    eager = {label: scripted_engine({}, otherwise=label) for label in ("comma", "period")}
    return {"trained": trained, **eager}


@pytest.fixture(scope="module", params=["trained", "comma", "period"])
def engine(engines, request):
    return engines[request.param]


def understand(engine, text, **fields):
    return engine.understand([UnderstandRequest(text=text, **fields)])[0]


@given(text=messy, mode=modes, final=st.booleans(), route=st.sampled_from([punctuate, understand]))
def test_deleting_the_marks_gives_back_the_input(engine, text, mode, final, route):
    result = route(engine, text, mode=mode, final=final)
    characters = list(result.text)
    for mark in result.marks:
        assert characters.pop(mark.offset) == mark.mark
    assert "".join(characters) == text


@given(text=messy)
def test_no_mark_splits_a_grapheme_or_touches_another(engine, text):
    edges = {cluster.end() for cluster in regex.finditer(r"\X", text)}
    for mark in punctuate(engine, text).marks:
        assert mark.offset in edges
        assert KIND_OF_MARK.keys().isdisjoint(text[mark.offset - 1 : mark.offset + 1])


@given(before=speech, whole=st.sampled_from(WHOLE), after=speech)
def test_no_mark_goes_inside_a_number_address_word_or_tag(engine, before, whole, after):
    assert whole in punctuate(engine, before + whole + after).text


@given(text=messy, mode=modes)
def test_punctuating_again_changes_nothing(engine, text, mode):
    once = punctuate(engine, text, mode=mode).text
    assert punctuate(engine, once, mode=mode).text == once


@given(
    words=st.lists(st.sampled_from(["Where", "is", "my", "iPad", "it", "works", "5"]), min_size=1)
)
def test_english_gets_ascii_marks(engine, words):
    result = punctuate(engine, " ".join(words))
    assert result.marks
    assert result.text.isascii()


@given(text=st.text(" \t\r\n\u3000\xa0"))
def test_blank_text_comes_back_unchanged(engines, text):
    result = understand(engines["trained"], text)
    assert (result.text, result.marks, result.semantics) == (text, [], [])


def widen(text):
    return "".join(chr(ord(c) + 0xFEE0) if c.isascii() and c.isalnum() else c for c in text)


RESPELLINGS = {
    "simplified": opencc.OpenCC("t2s").convert,
    "upper case": str.upper,
    "full width": widen,
    "spaced": lambda text: regex.sub(r"(?<=\p{Han})(?=\p{Han})", " ", text),
    "tagged": lambda text: f"<|yue|><|NEUTRAL|><|Speech|><|woitn|>{text}",
}


def places(engine, text):
    """Marks and spans, placed by the letters and digits that follow them."""

    def place(offset):
        return sum(map(str.isalnum, text[offset:]))

    result = understand(engine, text)
    return (
        [(place(mark.offset), mark.mark) for mark in punctuate(engine, text).marks],
        [(place(t.start), place(t.end), t.slot, t.canonical) for t in result.semantics],
    )


@pytest.mark.parametrize("respell", RESPELLINGS.values(), ids=RESPELLINGS)
@given(text=st.lists(st.sampled_from([*PHRASES, "去K11商場", "第2個"]), max_size=4).map("".join))
def test_spelling_does_not_move_marks_or_spans(engines, respell, text):
    assert places(engines["trained"], respell(text)) == places(engines["trained"], text)


@given(length=st.integers(1, 300))
def test_every_unit_of_a_long_text_is_read(engines, length):
    assert punctuate(engines["period"], "好" * length).text == "好。" * length


@given(text=messy)
def test_values_are_slices_of_the_input_and_hold_no_new_mark(engine, text):
    result = understand(engine, text)
    for triple in result.semantics:
        assert triple.raw == text[triple.start : triple.end]
        assert not [mark for mark in result.marks if triple.start < mark.offset < triple.end]
        sentence = result.sentences[triple.sentence]
        assert sentence.start <= triple.start < sentence.end


@pytest.mark.parametrize("inside", "官员批发市")
def test_a_wrong_mark_neither_splits_nor_loses_a_value(inside):
    engine, text = scripted_engine({inside: "period"}), "导航去官员批发市集"
    assert len(punctuate(engine, text).sentences) == 2
    result = understand(engine, text)
    assert result.text == f"{text}。"
    assert [triple.value for triple in result.semantics] == ["导航", "官员批发市集"]


def test_each_request_keeps_its_own_lines_when_there_are_too_many_to_score_at_once(engines):
    places = ["机场", "官员批发市集", "医院"]
    requests = [UnderstandRequest(text=f"导航到{place}\n" * 500) for place in places]
    results = engines["comma"].understand(requests)
    for place, result in zip(places, results, strict=True):
        assert [each.value for each in result.semantics] == ["导航", place] * 500
