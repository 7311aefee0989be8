import json
from pathlib import Path

import pytest

from judou import Pipeline
from judou.errors import OntologyError
from judou.understanding.matching.spelling import spell
from judou.understanding.ontology import load_ontology

EXAMPLE = Path(__file__).parents[2] / "examples/ontology/ontology.json"
PLACES = ["旺角", "Tower 1, Lippo Centre"]


def saved(folder, name, content):
    file = folder / name
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return file


def listed(ontology, slot, name):
    return [match.value for match in ontology.lexicon(slot, closed=False).exact(spell(name))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "旺角\nTower 1, Lippo Centre"),
        ("a.txt", "\ufeff旺角\r\n\r\n \u3000Tower 1, Lippo Centre \r\n"),
        ("a", "# Hong Kong\r旺角\t\rTower 1, Lippo Centre\t\r"),
        ("a.txt", "```text\n#\xa0Hong Kong\n旺角\nTower 1, Lippo Centre\n```"),
        ("a.CSV", '"旺角",,\r\n,,\r\n"Tower 1, Lippo Centre",,\r\n'),
        ("a.csv", '旺角;\n"Tower 1, Lippo Centre"\n'),
        ("a.csv", 'sep=,\n旺角\n"Tower 1, Lippo Centre"\n'),
        ("a.json", "\ufeff" + json.dumps(PLACES)),
        ("a.json", json.dumps({"to": PLACES})),
        ("a.json.txt", json.dumps({"slots": {"to": [{"value": value} for value in PLACES]}})),
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, name, content):
    ontology = load_ontology(saved(tmp_path, name, content))
    assert [listed(ontology, "to", place) for place in PLACES] == [[place] for place in PLACES]
    assert len(ontology.lexicon("to", closed=False)) == 2


def test_the_papers_layout_reads_each_included_file_once(tmp_path):
    slots = {"to": "./lexicon/poi.txt", "from": "lexicon\\poi.txt", "route": ["走高速"]}
    places = saved(tmp_path, "lexicon/poi.txt", "旺角\n")
    file = saved(tmp_path, "o.json", json.dumps({"acts": ["inform"], "slots": slots}))
    ontology = load_ontology(file)
    assert listed(ontology, "from", "旺角") == ["旺角"]
    assert listed(ontology, "route", "走高速") == ["走高速"]
    assert ontology.lexicon("name", closed=False) is None
    assert ontology.files == [file, places]
    assert load_ontology(file).checksum == ontology.checksum
    places.write_text("中環\n", "utf-8")
    assert load_ontology(file).checksum != ontology.checksum


def test_another_encoding_is_read_once_named(tmp_path):
    file = saved(tmp_path, "a.txt", "銅鑼灣\n".encode("big5"))
    with pytest.raises(OntologyError, match="--encoding"):
        load_ontology(file)
    assert listed(load_ontology(file, encoding="big5"), "to", "铜锣湾") == ["銅鑼灣"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "\n\n", "has no entries"),
        ("a.txt", "旺角\n中環\thk-2\n", "line 2: 2 columns"),
        ("a.csv", "name,id\n旺角,1\n", "line 1: 2 columns"),
        ("a.csv", "name;id\n旺角;1\n", "line 1: 2 columns"),
        ("a.json", '["旺角",]', "not valid JSON.*line 1"),
        ("a.jsonl", '{"value": "旺角"}\n{"value": "中環"}\n', "not valid JSON.*line 2"),
        ("a.json", '{"to": ["旺角"], "to": ["中環"]}', "'to' is given twice"),
        ("a.json", '"旺角"', "list of entries or an object"),
        pytest.param("a.json", "[" * 100_000, "not valid JSON", id="deep"),
        pytest.param("a.csv", "a" * 200_000, "not valid CSV.*field limit", id="long"),
        ("a.json", '{"slots": {"to": 3}}', "slot 'to' must be a list"),
        ("a.json", '{"slots": {"to": "missing.txt"}}', "cannot read.*missing.txt"),
        ("a.json", '["旺角", {"name": "中環"}]', "entry 2: value"),
    ],
)
def test_a_faulty_file_gets_a_message_with_its_cause(tmp_path, name, content, cause):
    with pytest.raises(OntologyError, match=cause):
        load_ontology(saved(tmp_path, name, content))


@pytest.mark.parametrize(
    "name",
    [
        "名称",
        "辛德勒的名单",
        "星巴克,301",
        "- 旺角",
        "1,000 Islands",
        "你好，李焕英",
        "Tron: Legacy",
        "-18度",
        "收藏列表",
    ],
)
def test_a_name_may_look_like_a_title_a_table_or_yaml(tmp_path, name):
    ontology = load_ontology(saved(tmp_path, "a.txt", f"{name}\n中環\n"))
    assert listed(ontology, "to", name) == [name]


@pytest.mark.parametrize(
    ("name", "content"), [("to.txt", ""), ("to.txt", "# a\n"), ("to.json", "[]")]
)
def test_an_emptied_file_that_an_ontology_names_is_an_error(tmp_path, name, content):
    saved(tmp_path, name, content)
    file = saved(tmp_path, "o.json", json.dumps({"to": name, "from": ["旺角"]}))
    with pytest.raises(OntologyError, match=f"{name} has no entries"):
        load_ontology(file)


def test_the_example_works_with_the_built_in_tagger():
    pipeline = Pipeline(device="cpu", ontologies={"navigation": EXAMPLE})
    texts = ["导航去官员批发市场", "唔該帶我去赤鱲角機場", "导航去第三人民医院"]
    *places, bare = [
        result.semantics[-1]
        for result in pipeline.understand([*texts, {"text": "朗豪房", "expect": ["终点名称"]}])
    ]
    assert [(place.value, place.canonical) for place in places] == [
        ("官园批发市场", "bj-guanyuan"),
        ("香港國際機場", "hk-airport"),
        ("第三人民医院", None),
    ]
    assert (bare.slot, bare.value) == ("终点名称", "朗豪坊")
