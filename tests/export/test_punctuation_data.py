"""From punctuated text to training examples."""

import hashlib
import json
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from tests.export.recipes import write_recipe

from judou.text.modes import MODES
from judou.text.units import unit_keys
from judou_export.commands.options import training_sources
from judou_export.corpora.registry import REGISTRY
from judou_export.loss import label_loss, teacher_loss
from judou_export.punctuation.examples import ExampleCutter
from judou_export.punctuation.labels import Cases, Marks, label_documents, label_turns, leave_open
from judou_export.punctuation.leaks import LeakFilter
from judou_export.punctuation.task import PunctuationTask
from judou_export.punctuation.validation import Validation
from judou_export.recipe_draft import load_recipe

EITHER_STOP = Marks.PERIOD | Marks.EXCLAMATION


@pytest.mark.parametrize(
    ("text", "writes", "marks"),
    [
        ("茶、水，好！", ["enumeration", "exclamation"], ["ENUMERATION", "COMMA", "EXCLAMATION"]),
        ("茶、水，好！", [], ["COMMA ENUMERATION", "COMMA ENUMERATION", "PERIOD EXCLAMATION"]),
        (
            "嗯…好；走？",
            ["enumeration", "exclamation"],
            ["NONE COMMA PERIOD", "COMMA PERIOD", "QUESTION"],
        ),
        ("好呀", [], ["NONE", "ENDS"]),
    ],
)
def test_a_label_holds_every_mark_that_the_corpus_allows(text, writes, marks):
    labelled = leave_open(label_documents([text]), writes)
    assert labelled.marks.tolist() == [sum(Marks[m] for m in each.split()) for each in marks]


def live_examples(text, **options):
    """Return whether each text that the line can give is taught as finished."""
    cutter, random = ExampleCutter(label_documents([text]), readable=True, **options), Random(1)
    examples = [each for _ in range(60) for each in cutter.turns(64, random, share=1)]
    assert all(each.labels["turn_end"][:-1].all() for each in examples)
    return {"".join(each.window.keys): each.labels["turn_end"][-1, 1] for each in examples}


def test_a_turn_is_cut_only_between_words():
    assert live_examples("我们去上海。") == {"我们": False, "我们去": False, "我们去上海": True}


def test_a_turn_is_not_cut_after_a_whole_clause():
    assert live_examples("好，我们走。") == {"好我们": False, "好我们走": True}


def test_a_taggers_turn_teaches_no_mark_but_its_end():
    text = label_turns(["不，去机场。", "取消"])
    assert text.lengths.tolist() == [4, 2]
    assert [bool(marks & Marks.NONE) for marks in text.marks.tolist()] == [1, 1, 1, 0, 1, 0]


def test_a_line_without_an_end_is_unfinished_only_in_a_corpus_that_marks_cut_offs():
    assert live_examples("我们去…") == {"我们": False}
    assert live_examples("我们去…", marks_cut_offs=True) == {"我们": False, "我们去": False}


def test_a_sentences_first_capital_teaches_nothing():
    cases = label_documents(["We use AI in Oslo 啊."]).cases.tolist()
    first = Cases.LOWER | Cases.CAPITALISED
    assert cases == [first, Cases.LOWER, Cases.UPPER, Cases.LOWER, Cases.CAPITALISED, Cases.ANY]


def test_the_loss_is_on_the_allowed_labels_together():
    logits = torch.tensor([[0.5, 0.3, 0.2]]).log()
    loss = label_loss(logits, torch.tensor([[False, True, True]]))
    assert loss.item() == pytest.approx(-np.log(0.5))


@pytest.mark.parametrize("finer_student", [True, False])
def test_a_teacher_and_its_student_may_differ_in_the_finer_marks(finer_student):
    fine = torch.tensor([[0.4, 0.1, 0.1, 0.1, 0.2, 0.1]]).log()
    coarse = torch.tensor([[0.4, 0.3, 0.2, 0.1]]).log()
    loss = teacher_loss(*((fine, coarse) if finer_student else (coarse, fine)))
    assert loss.item() == pytest.approx(-(coarse.exp() * coarse).sum().item())


def test_validation_tunes_and_scores_the_finer_marks_and_capitals():
    marks = {
        "茶": [0.1, 0.5, 0, 0, 0.4, 0],
        "水": [0.1, 0.8, 0, 0, 0.1, 0],
        "ai": [0, 0, 1, 0, 0, 0],
    }
    cases = {"ai": [0, 0, 1], "use": [0, 1, 0]}

    def score(windows):
        def rows(table, default, keys):
            return np.log(np.array([table.get(key, default) for key in keys], np.float32) + 1e-6)

        return [
            {"marks": rows(marks, [1] + [0] * 5, w.keys), "cases": rows(cases, [1, 0, 0], w.keys)}
            for w in windows
        ]

    text = leave_open(label_documents(["茶、水，We use AI。"]), ["enumeration", "capitals"])
    tuned = Validation({"own": text}).tune(SimpleNamespace(score=score, window_size=32))
    assert tuned["mark_biases"]["utterance"]["enumeration"] == 0.25
    row = tuned["scores"]["validation --mode utterance"]
    assert (row["f1"], row["enumeration"], row["capitals"]) == (100, 100, 50)


def test_running_text_is_cut_in_mid_sentence_too():
    cutter = ExampleCutter(label_documents(["甲乙丙丁戊。" * 500]), readable=True)
    windows = [example.window for example in cutter.mixed(32, Random(1), single_share=0.5)]
    running = [each.keys for each in windows if MODES[each.inputs["mode"][0]] == "transcript"]
    assert {keys[0] for keys in running} == {keys[-1] for keys in running} == {*"甲乙丙丁戊"}
    assert max(map(len, running)) == 32


@pytest.mark.parametrize(
    ("line", "leaks"),
    [
        ("佢话：今日天气咁好啊，出去", True),
        ("今日天氣噉好呀", False),
        ("完全唔同嘅另外一句說話", False),
    ],
)
def test_eight_shared_units_leak_whatever_their_spelling(line, leaks):
    protected = LeakFilter([label_documents(["今日天氣噉好呀出去行下"])])
    assert (protected.clean(label_documents([line])).keys() == []) == leaks


def test_the_task_drops_test_text_from_a_corpus_that_copies_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    lines = ["今日天氣噉好呀出去行下。", "唔係啩？", "我哋聽日去長洲。"]
    contents = {
        "hkcancor": "text\n今日天氣咁好啊，出去行下。\n唔係啩，噉快？",
        "ctcpc": json.dumps(lines),
        "ud-cantonese": "# text = 你食咗飯未呀？",
    }
    for name in [name for name in REGISTRY if REGISTRY[name].role == "test" and name != "hkcancor"]:
        monkeypatch.delitem(REGISTRY, name)
    for name, content in contents.items():
        (tmp_path / name).write_text(content, "utf-8")
        files = {name: hashlib.sha256(content.encode()).hexdigest()}
        local = REGISTRY[name].model_copy(
            update={"files": files, "repository": ".", "package": None}
        )
        monkeypatch.setitem(REGISTRY, name, local)
    stages = [{"corpora": {"ctcpc": 1}, "epochs": 1, "learning_rate": 1}]
    recipe = load_recipe(write_recipe("punctuation"), stages=stages, validation=["ud-cantonese"])
    task = PunctuationTask(recipe, training_sources(tmp_path, [], "utf-8"))
    (example,) = task.examples(recipe.stages[0], Random(1))
    assert tuple(example.window.keys) == unit_keys("我哋聽日去長洲")


@pytest.mark.parametrize(
    ("settings", "share"),
    [
        ({}, 0.78),
        ({"single_share": 0.4}, 0.4),
        ({"single_share": 0.4, "single_utterances": True}, 1),
    ],
)
def test_a_recipe_sets_the_share_of_single_sentences(tmp_path, monkeypatch, settings, share):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "orders.txt").write_text("要杯奶茶。\n" * 6000, "utf-8")
    recipe = load_recipe(write_recipe("punctuation"), **settings)
    task = PunctuationTask(recipe, training_sources(None, ["orders.txt"], "utf-8"))
    examples = task.examples(recipe.stages[0], Random(1))
    singles = sum(len(example.window.keys) == len("要杯奶茶") for example in examples)
    assert singles / len(examples) == pytest.approx(share, abs=0.04)
