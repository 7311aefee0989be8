"""Model-labelled commands, written apart from the training templates and mostly in Cantonese."""

from pathlib import Path

import opencc
import pytest

from judou_export.corpora.turn_readers.files import read_user_turns
from judou_export.corpora.user_files import UserFile
from judou_export.understanding.evaluation import evaluate_understanding

TURNS = read_user_turns(UserFile(Path(__file__).with_name("commands.jsonl"))).turns


def test_most_unseen_commands_are_exactly_right(pipeline):
    assert evaluate_understanding(TURNS, pipeline.understand).headline["accuracy"] >= 85


def test_small_talk_gives_no_triple(pipeline):
    results = pipeline.understand([turn.text for turn in TURNS if not turn.triples])
    assert len(results) > 10
    assert [result.text for result in results if result.semantics] == []


@pytest.mark.parametrize("spell", [str, opencc.OpenCC("t2s").convert], ids=["hant", "hans"])
@pytest.mark.parametrize(
    ("text", "slot", "value"),
    [
        ("唔該帶我去旺角", "终点名称", "旺角"),
        ("去中環點行", "终点名称", "中環"),
        ("唔好行高速", "路线偏好", "唔好行高速"),
    ],
)
def test_a_value_keeps_the_users_script(pipeline, spell, text, slot, value):
    (triple,) = pipeline.understand(spell(text)).semantics
    assert (triple.action, triple.slot, triple.value) == ("inform", slot, spell(value))
