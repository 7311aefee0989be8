"""A model with two inputs and two heads, from training to a served bundle."""

from itertools import product
from pathlib import Path

import httpx2
import pytest
from tests.export.recipes import BILSTM, write_checkpoint, write_recipe
from tests.servers import running_server

from judou.runtime.models import load_model
from judou.scoring import Window, score_whole
from judou_export.bundling import write_bundle
from judou_export.models.kinds import NETWORKS
from judou_export.models.network import TrainingKeys
from judou_export.recipe_draft import load_recipe
from judou_export.task import Example, Signature
from judou_export.training import Trainer

TAGS = ["O", "B-inform-drink", "I-inform-drink"]
INTENTS = {"要杯": "order", "走咗": "cancel"}


class Orders:
    """The drink is the last two units, and the verb gives the intent."""

    signature = Signature.of(
        inputs={"next_mark": ["none", "comma", "period", "question"], "loud": ["no", "yes"]},
        unit_heads={"tags": TAGS},
        utterance_heads={"intent": [*INTENTS.values()]},
    )
    credits = ()

    def examples(self, stage, random):
        turns = product(["", "唔該", "麻煩你"], enumerate(INTENTS), ["奶茶", "咖啡", "可樂"])
        return [
            Example(
                Window([*opening, *verb, *drink], {"loud": [intent] * len(opening + verb + drink)}),
                {"tags": [0] * len(opening + verb) + [1, 2], "intent": [intent]},
            )
            for opening, (intent, verb), drink in turns
        ]

    def validate(self, scorer):
        return 0.0

    def tune(self, scorer):
        return {}


def train_orders(family):
    model = BILSTM if family == "bilstm" else write_checkpoint(family)
    recipe, task = load_recipe(write_recipe("cafe", model)), Orders()
    keys = TrainingKeys([key for each in task.examples(None, None) for key in each.window.keys])
    network = NETWORKS[recipe.model.kind].build(recipe.model, task.signature, keys)
    network.window_size = recipe.window_size
    Trainer(recipe.stages[0], task, network, folder=Path("run"), seed="1").train()
    return write_bundle(recipe, task, network, Path("store"))


@pytest.mark.parametrize("family", ["bilstm", "bert", "t5"])
def test_each_head_is_scored_at_its_own_level(export, family):
    scorer = load_model(train_orders(family), "cpu").scorer
    order, cancel, long = score_whole(
        scorer,
        [
            Window("唔該要杯奶茶", {}),
            Window("走咗咖啡", {"loud": [1] * 4}),
            Window("要杯奶茶" * 100, {}),
        ],
    )
    assert order["tags"].argmax(axis=1).tolist() == [0, 0, 0, 0, 1, 2]
    assert [order["intent"].argmax(), cancel["intent"].argmax()] == [0, 1]
    assert (long["tags"].shape, long["intent"].shape) == ((400, 3), (2,))


def test_a_bundle_with_two_heads_is_served(export):
    train_orders("bilstm")
    with running_server("--model-store", Path("store").resolve()) as server:
        request = {"text": "要杯奶茶", "domain": "cafe"}
        reply = httpx2.post(f"{server.url}/understand", json=request).json()
    assert [(each["slot"], each["value"]) for each in reply["semantics"]] == [("drink", "奶茶")]
