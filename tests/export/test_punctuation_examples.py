from random import Random

import pytest
from tests.export.recipes import write_recipe

from judou_export.commands.options import training_sources
from judou_export.punctuation.task import PunctuationTask
from judou_export.recipe import load_recipe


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
