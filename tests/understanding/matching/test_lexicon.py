from random import Random

from tests.understanding.scripted import understand

from judou.understanding.matching import lexicon
from judou.understanding.matching.lexicon import Lexicon

CHARACTERS = "永富康华金美丽海德宝嘉翠利顺兴怡恒祥彩天龙圣安丰景明乐盛和昌泰辉荣福邦田峰涛光基业"


def invent(count, seed):
    random = Random(seed)
    return ["".join(random.choices(CHARACTERS, k=4)) + "人民广场" for _ in range(count)]


def test_the_index_finds_a_misheard_name_among_many_that_end_alike():
    entries = Lexicon([*invent(20_000, 0), "青河湾人民广场", "旺角道人民广场"])
    assert entries.nearest("清何弯人民广场")[0].value == "青河湾人民广场"
    assert entries.nearest("旺国道人民广场")[0].value == "旺角道人民广场"


def test_a_very_long_name_matches_only_as_spelt():
    name = CHARACTERS * 2
    entries = Lexicon([name])
    assert [match.value for match in entries.nearest(name)] == [name]
    assert entries.nearest(name[1:]) == []


def test_an_empty_list_matches_nothing():
    assert Lexicon([]).nearest("旺角") == []


def test_comparisons_grow_with_the_text_and_not_with_the_hints(monkeypatch):
    compared, distance = [], lexicon.distance
    monkeypatch.setattr(lexicon, "distance", lambda *pair: compared.append(pair) or distance(*pair))
    markup = "".join(f"去[to {name}]" for name in invent(200, 1))
    assert len(understand(markup, hints={"to": invent(1000, 2)}).semantics) == 200
    assert 200 <= len(compared) <= 200 * 15
