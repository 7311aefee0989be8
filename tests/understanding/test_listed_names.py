import pytest
from tests.understanding.scripted import triple, values

from judou.text.passages import split_passages
from judou.understanding.listed_names import find_listed, listed_input
from judou.understanding.matching.lexicon import Lexicon


@pytest.mark.parametrize(
    ("text", "names", "shown"),
    [
        ("去不見不散吧", ["不见不散", "不见"], "012220"),
        ("去北京南站", ["去北", "北京", "北京南站", "北京南站东"], "01222"),
        ("去 apple store 吧", ["Apple Store"], "0120"),
        ("去K11", ["k11"], "01"),
        ("去K11", ["K1"], "00"),
        ("长江路二百九十八号", ["长江路298号"], "122222222"),
        ("回家", ["家", ""], "00"),
    ],
)
def test_the_longest_listed_name_is_shown_to_the_tagger(text, names, shown):
    [passage] = split_passages(text)
    found = find_listed(passage, [Lexicon(names)])
    assert "".join(map(str, listed_input(len(passage.units), found))) == shown


def test_hints_under_a_star_apply_to_any_slot():
    assert values("从[from 公思]去[to 旺國]", hints={"*": ["公司", "旺角"]}) == [
        ("from", "公司"),
        ("to", "旺角"),
    ]


def test_a_slots_own_hint_outranks_the_star():
    hints = {"*": [{"value": "公司", "id": "any"}], "to": [{"value": "公司", "id": "own"}]}
    assert triple("去[to 公司]", hints=hints).canonical == "own"
    assert triple("从[from 公司]", hints=hints).canonical == "any"


def test_a_long_list_shows_only_the_names_that_sound_like_a_refusal():
    [passage] = split_passages("去北京不见不散")
    names = ["北京", "不见不散", *(f"{number}号楼" for number in range(1000))]
    assert find_listed(passage, [Lexicon(names)]) == [range(3, 7)]
