import json

import pytest

from judou_export.corpora.punctuated import read_user_lines
from judou_export.corpora.registry import CorpusError
from judou_export.corpora.turn_readers.files import read_user_turns
from judou_export.corpora.user_files import UserFile

TURN = {"asr_1best": "播陳奕迅", "semantic": [["inform", "singer", "陳奕迅"]]}
TURNS = {
    "turns.json": json.dumps([[TURN], [TURN]], indent=1, ensure_ascii=False),
    "turns.jsonl": "\n".join([json.dumps(TURN, ensure_ascii=False)] * 2),
    "bio.txt": "\n".join(["播 O\n陳 B-singer\n奕 I-singer\n迅 I-singer\n"] * 2),
    "bioes.tsv": "\n".join(["播\tO\n陳\tB-singer\n奕\tI-singer\n迅\tE-singer\n"] * 2),
}
LINES = {
    "lines.txt": "喂，早晨。\n去邊？",
    "rows.csv": 'id,text\n1,"喂，早晨。"\n2,去邊？',
    "semicolons.csv": "sep=;\nid;Text\n1;喂，早晨。\n2;去邊？",
    "titled.csv": "Calls in May\n\ntext\tid\n喂，早晨。\t1\n去邊？\t2",
}
SAVINGS = {
    "clean": lambda text: text + "\n",
    "no last newline": str.rstrip,
    "from Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank lines": lambda text: f"\n\n{text}\n \n\n",
}


@pytest.fixture
def saved(tmp_path):
    def save(name, text, encoding="utf-8", read_as="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return UserFile(tmp_path / name, read_as)

    return save


@pytest.mark.parametrize("saving", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize("name", TURNS)
def test_every_layout_gives_the_same_turns(saved, name, saving):
    dialogues = read_user_turns(saved(name.upper(), saving(TURNS[name]))).dialogues
    assert [(turn.text, turn.triples) for (turn,) in dialogues] == [
        ("播陳奕迅", [("inform", "singer", "陳奕迅")])
    ] * 2


@pytest.mark.parametrize("saving", SAVINGS.values(), ids=SAVINGS)
@pytest.mark.parametrize("name", LINES)
def test_punctuated_text_is_read_however_it_was_saved(saved, name, saving):
    assert read_user_lines(saved(name.upper(), saving(LINES[name]))) == ["喂，早晨。", "去邊？"]


def test_spaces_around_a_name_are_not_part_of_it(saved):
    text = json.dumps({"text": "停", "semantic": [[" inform", "control ", "停"]]})
    assert read_user_turns(saved("a.jsonl", text)).turns[0].triples == [("inform", "control", "停")]


def test_another_encoding_must_be_named(saved):
    with pytest.raises(CorpusError, match="--encoding"):
        read_user_lines(saved("big5.txt", "早晨。", "big5"))
    assert read_user_lines(saved("big5.txt", "早晨。", "big5", "big5")) == ["早晨。"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", json.dumps([[TURN], [TURN, {"text": "好"}]]), "dialogue 2, turn 2: semantic"),
        ("a.json", "[\n[\n{,", "line 3"),
        ("a.json", "[]", "has no turns"),
        ("a.jsonl", json.dumps(TURN) + "\n\n{", "line 3"),
        ("a.txt", "陳 B-singer\n\n張 B-Singer", "line 3: slot 'Singer' is 'singer' elsewhere"),
        ("a.txt", "播 O\n陳 I-singer", "line 2: I-singer does not follow"),
        ("a.txt", "播 O\n\n陳 singer", "line 3: expected a token and a tag"),
    ],
)
def test_a_fault_is_named_with_its_place(saved, name, text, message):
    with pytest.raises(CorpusError, match=message):
        read_user_turns(saved(name, text))


def test_a_quote_that_swallows_a_large_table_is_named(saved):
    with pytest.raises(CorpusError, match="not valid CSV"):
        read_user_lines(saved("a.csv", 'id,text\n1,"喂。\n' + "2,去邊？\n" * 30_000))
