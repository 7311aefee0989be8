"""Turns with intents, as Rasa, a spreadsheet or a script writes them."""

import json
import re

import pytest

from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turn_readers.columns import read_nlpcc
from judou_export.corpora.turn_readers.files import read_user_turns
from judou_export.corpora.user_files import UserFile

TEXT = "訂四位"
ENTITY = {"entity": "party", "start": 1, "end": 2, "value": "四"}
RASA_EXAMPLE = {"text": TEXT, "intent": "book", "entities": [ENTITY]}


def nlu(*lines, intent="book"):
    return f"nlu:\n- intent: {intent}\n  examples: |\n" + "".join(f"    {each}\n" for each in lines)


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return read_user_turns(UserFile(tmp_path / name))

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("nlu.yml", nlu("- 訂[四](party)位")),
        ("nlu.yaml", "\ufeff" + nlu("", "-訂[四](party)位  ").replace("\n", "\r\n")),
        ("nlu.yml", nlu('- 訂[四]{"entity": "party"}位')),
        ("nlu.yml", nlu('- 訂[四][{"entity": "party"}, {"entity": "count"}]位')),
        ("nlu.yml", nlu("- 訂【四】（party）位")),
        ("nlu.yml", "nlu:\n- intent: book\n  examples:\n  - text: |\n      訂[四](party)位\n"),
        ("nlu.json", json.dumps({"rasa_nlu_data": {"common_examples": [RASA_EXAMPLE]}})),
        ("a.jsonl", json.dumps(RASA_EXAMPLE)),
        ("a.json", json.dumps([{"text": TEXT, "intent": "book", "slots": {"party": "四"}}])),
        (
            "a.jsonl",
            json.dumps({"text": TEXT, "intent": "book", "semantic": [["inform", "party", "四"]]}),
        ),
        ("a.csv", "text,intent\n訂[四](party)位,book"),
        (
            "a.csv",
            'Bookings;;\r\n;;\r\nid; Intent ;"TEXT"\r\n1; book ;"訂[四](party)位";\r\n;;\r\n',
        ),
        ("a.tsv", "text\tintent\n訂[四] (party)位\tbook\n"),
    ],
)
def test_every_layout_gives_the_same_turn(read, name, text):
    [turn] = read(name, text).turns
    assert (turn.text, turn.intent, turn.triples) == (TEXT, "book", [("inform", "party", "四")])


def test_columns_take_their_intents_from_the_file_beside_them(read, tmp_path):
    (tmp_path / "a.txt.intent").write_text("stop\nplay\n")
    assert [turn.intent for turn in read("a.txt", "停 O\n\n播 O\n").turns] == ["stop", "play"]
    with pytest.raises(CorpusError, match=r"1 turns, but its \.intent file has 2"):
        read("a.txt", "停 O\n")


def test_synonyms_and_lookup_tables_are_kept(read):
    text = nlu("- 去[港島](city:HK)", '- 去[鵬城]{"entity": "city", "value": "SZ"}')
    text += "- synonym: HK\n  examples: |\n    - 香港\n- lookup: city\n  examples: |\n    - 澳門\n"
    dataset = read("nlu.yml", text)
    assert dataset.synonyms == {"港島": "HK", "鵬城": "SZ", "香港": "HK"}
    assert dataset.lookups == {"city": ["澳門"]}


def test_a_role_names_the_slot_or_denies_the_value(read):
    example = (
        '- 去[澳門]{"entity": "city", "role": "to"}唔係[珠海]{"entity": "city", "role": "deny"}'
    )
    [turn] = read("nlu.yml", nlu(example)).turns
    assert turn.triples == [("inform", "city.to", "澳門"), ("deny", "city", "珠海")]


@pytest.mark.parametrize("name", ["nlu.yml", "a.csv"])
@pytest.mark.parametrize(
    ("examples", "slots"),
    [
        (["【紧急】(请尽快)"], []),
        (["【紧急】(ASAP)"], []),
        (["【紧急】（请尽快）", "【重要】（请尽快）", "訂[四](party)位"], ["party"]),
        (["【紧急】(请尽快)訂【四】（party）位"], ["party"]),
        (["去【旺角】（终点）", "去[中環](终点)"], ["终点", "终点"]),
        (["去【旺角】（终点）", "去【中環】（终点）", "【紧急】(请尽快)"], ["终点", "终点"]),
    ],
)
def test_chinese_brackets_mark_a_value_only_before_a_slot(read, name, examples, slots):
    table = "text,intent\n" + "".join(f"{each},book\n" for each in examples)
    turns = read(name, table if name == "a.csv" else nlu(*(f"- {each}" for each in examples))).turns
    assert [triple.slot for turn in turns for triple in turn.triples] == slots
    for turn, example in zip(turns, examples, strict=True):
        assert turn.triples or turn.text == example
        assert [turn.text[start:end] for start, end in turn.offsets] == [
            triple.value for triple in turn.triples
        ]


@pytest.mark.parametrize(
    "example",
    [
        "訂[四]位(party)",
        "訂【四】位（party:4）",
        '訂[四]位{"entity": "party"}',
        '訂[四]｛"entity": "party"｝位',
        "訂[四(party)位",
        "訂四](party)位",
        "訂[四]位(人數)",
        "訂四(人數)位",
        "訂[[四](人數)位](party)",
    ],
)
def test_a_mistyped_mark_is_refused_with_its_line(read, example):
    with pytest.raises(CorpusError, match=r"nlu\.yml: line 5: .*\[value\]"):
        read("nlu.yml", nlu("- [兩](人數)位", f"- {example}"))


def test_ordinary_brackets_are_text(read, caplog):
    text = "用iPhone(pro)", "【通知】改咗時間，四位(大人)"
    assert tuple(turn.text for turn in read("a.yml", nlu(*(f"- {t}" for t in text))).turns) == text
    assert caplog.messages == []


GROUPED = RASA_EXAMPLE | {"entities": [ENTITY | {"group": 1}]}


@pytest.mark.parametrize(
    ("name", "text", "warning"),
    [
        ("a.yml", nlu('- [四]{"entity": "party", "group": "1"}'), "line 4: 四 .* its group"),
        ("a.jsonl", f"{json.dumps(GROUPED)}\n" * 3, "line 1: 四 .* group.*2 more .* line 2"),
        ("a.yml", nlu('- [四]{"entity": "party", "rol": "x"}'), "line 4: 'rol' is not a key"),
        ("a.yml", nlu('- [四][{"entity": "a"}, {"entity": "b"}]'), "line 4: 四 has several"),
        ("a.yml", nlu("- 訂[四]位"), r"line 4: \[四\] has no \(slot\)"),
        ("a.csv", "text,intent\n去【旺角】（终点）,go", "line 2: 【旺角】（终点） is read as text"),
        ("a.yml", nlu("- 好") + "- regex: tel\n  examples: [x]", "line 5: the regex 'tel'"),
        (
            "a.json",
            json.dumps(
                {"rasa_nlu_data": {"common_examples": [RASA_EXAMPLE], "regex_features": [{}]}}
            ),
            "line 1: the regex",
        ),
    ],
)
def test_what_is_not_learnt_gets_one_warning(read, caplog, name, text, warning):
    assert read(name, text).turns
    [message] = caplog.messages
    assert re.search(f"{name}: {warning}", message)


def test_a_canonical_value_is_kept_in_json_lines(read):
    example = RASA_EXAMPLE | {"entities": [ENTITY | {"value": 4}]}
    assert read("a.jsonl", json.dumps(example)).synonyms == {"四": "4"}


def test_an_intent_named_no_is_not_false(read):
    assert read("nlu.yml", nlu("- 唔係", intent="no")).turns[0].intent == "no"


def test_a_misheard_nlpcc_value_is_taken_as_heard():
    [turn] = read_nlpcc("1\t播體驗\tmusic.play\t播<song>體驗||體面</song>\n").turns
    assert (turn.text, turn.triples) == ("播體驗", [("inform", "song", "體驗")])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.yml", nlu("- 好", "- 訂[四](party位"), "line 5: a bracket is not closed"),
        ("a.yml", nlu("- 訂[四]{entity: party}位"), "line 4: .*JSON"),
        ("a.yml", nlu("- 好", "訂位"), "line 5: an example starts with '- '"),
        ("a.yml", nlu("- 好") + "\t- intent: x", "line 5: not YAML"),
        ("a.yml", nlu("- 好") + "- intnet: x\n  examples: ''", "line 5: expected an intent"),
        ("a.yml", nlu("- 好") + nlu("- 得"), "line 5: nlu is given twice"),
        ("a.yml", nlu("- 好", "- 得").replace("|", ">"), "line 3: expected `examples: |`"),
        ("a.yml", "intents:\n- book", "a list under the key nlu"),
        ("a.csv", "text,intent\n好,affirm\n訂位,", "line 3: no intent"),
        ("a.csv", "text,intent\n喂,訂位,book", "line 2: too many cells"),
        ("a.csv", 'text,intent\n好,affirm\n"訂位,book', "after line 2: not CSV"),
        ("a.csv", "text,intent\n訂位,book\n訂枱,Book", "line 3: intent 'Book' is 'book' elsewhere"),
        ("a.csv", "句子,意圖\n訂位,book", "line 1: .* a header with the columns text and intent"),
        (
            "a.json",
            '{"rasa_nlu_data": {"common_examples": [\n{"text": "{"},\n'
            + json.dumps(RASA_EXAMPLE | {"text": "訂"})
            + "]}}",
            "line 3: party overlaps or is outside the text",
        ),
    ],
)
def test_a_fault_names_its_line(read, name, text, message):
    with pytest.raises(CorpusError, match=message):
        read(name, text)
