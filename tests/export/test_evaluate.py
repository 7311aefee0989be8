import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from tests.runtime.bundles import write_tagger
from tests.scripted import write_scripted_store
from tests.understanding.scripted import understand
from typer.testing import CliRunner

from judou.results import Triple as Found
from judou_export.cli import app
from judou_export.corpora.turn_readers.json_layouts import read_json_lines
from judou_export.corpora.turn_readers.omissions import Omissions
from judou_export.corpora.turns import Triple, Turn
from judou_export.punctuation.evaluation import (
    evaluate_fluency,
    evaluate_punctuation,
    evaluate_readable,
)
from judou_export.understanding.alignment import align
from judou_export.understanding.evaluation import evaluate_understanding


def test_marks_are_scored_by_kind_and_place():
    answers = {"喂你好重2.5斤": "喂，你好，重2.5斤。", "去邊": None}
    report = evaluate_punctuation(
        ["喂，你好！重2.5斤。", "去邊？"], lambda texts: [answers[text] for text in texts]
    )
    assert report.headline == {"precision": 66.67, "recall": 50.0, "f1": 57.14, "places": 85.71}
    assert report.tally.scores("comma") == {"precision": 50.0, "recall": 100.0, "f1": 66.67}


def test_finer_marks_and_capitals_are_scored_but_not_sentence_starts():
    answers = {"茶水we use ai in oslo then go": "茶、水。We use Ai in Oslo. Then go."}
    report = evaluate_readable(
        ["茶、水！We use AI in Oslo, then go."], lambda texts: [answers[text] for text in texts]
    )
    assert report.headline == {"enumeration": 100, "exclamation": 0, "capitals": 50}


def test_deletions_are_scored_whichever_copy_of_a_repeat_goes():
    labelled = [("嗯我我去", [True, True, False, False]), ("看看吧", [False] * 3)]
    report = evaluate_fluency(labelled, lambda texts: ["嗯，我去。", "看吧。"])
    assert report.headline == {"precision": 50, "recall": 50, "f1": 50, "deleted": 28.571}


def test_a_turn_is_right_only_if_all_its_triples_are():
    def heard(text):
        fields = {"value": text, "raw": text, "start": 0, "end": 2, "sentence": 0}
        found = Found(action="inform", slot="to", confidence=0.9, **fields)
        return SimpleNamespace(text=text, semantics=[found], intent=None)

    wanted = [Triple("inform", "to", "機場")]
    turns = [Turn("機場", wanted), Turn("雞場", wanted), Turn("機場", []), Turn("機場", wanted)]
    report = evaluate_understanding(turns, [heard(turn.text) for turn in turns])
    assert report.headline == {"accuracy": 50.0, "precision": 50.0, "recall": 66.67, "f1": 57.14}
    assert report.notes[0] == "expected calibration error: 40.0 points"


@pytest.mark.parametrize(
    ("reading", "accuracy"),
    [
        ({}, 100),
        ({"canonical": "2027-12-20"}, 100),
        ({"canonical": "2026-12-20"}, 0),
        ({"typed": {"value": "2026-12-20T00:00:00+08:00"}}, 0),
    ],
)
def test_a_typed_value_is_scored_if_the_file_gives_it(reading, accuracy):
    labelled = {"action": "inform", "slot": "when", "value": "十二月二十号"} | reading
    line = {"text": "十二月二十号", "now": "2027-01-02T10:00:00+08:00", "semantics": [labelled]}
    [turn] = read_json_lines(json.dumps(line), Omissions()).turns
    result = understand("[when 十二月二十号]", now=turn.now)
    assert evaluate_understanding([turn], [result]).headline["accuracy"] == accuracy


@pytest.mark.parametrize(
    ("new", "old", "status", "listed"),
    [("茶", "水", 0, "won: 要茶"), ("水", "茶", 1, "lost: 要茶")],
)
def test_a_version_that_loses_more_turns_than_it_wins_fails(export, new, old, status, listed):
    write_tagger(Path("store/cafe/1"), {"inform-drink": [old]})
    write_tagger(Path("store/cafe/2"), {"inform-drink": [new]})
    Path("few.turns").write_text("{order}要[drink 茶]\n{order}你好", "utf-8")
    command = "evaluate few.turns --domain cafe --model-store store --against store/cafe/1"
    result = CliRunner().invoke(app, command, catch_exceptions=False)
    assert (result.exit_code, listed in result.stderr) == (status, True)
    assert "你好" not in result.stderr


def test_a_misheard_value_is_found_through_the_manual_transcript():
    turn = Turn("去雞場啦", [Triple("inform", "to", "機場")], "(side)去機場啦")
    values = {"".join(tagged.value(*tagged.spans)) for tagged in align(turn)}
    assert values == {"机场", "鸡场"}


def test_evaluate_prints_the_table_and_the_errors(export):
    write_scripted_store(Path("store"))
    Path("two.txt").write_text("多謝你。\n多，謝，你？\n", "utf-8")
    lines = export("evaluate two.txt --errors --model-store store").splitlines()
    assert lines[:2] == ["- 多，謝，你？", "+ 多謝你。"]
    assert lines[-2].split() == ["overall", "50.00", "25.00", "33.33", "4"]
