"""A start is stored as rounded changes, and reaches a network with other labels and characters."""

from pathlib import Path

import pytest
import torch
from tests.export.recipes import write_checkpoint, write_recipe

from judou.runtime.manifest import TrainingRecord
from judou_export import bundling
from judou_export.models import starts
from judou_export.models.network import TrainingKeys
from judou_export.models.transformer import Transformer
from judou_export.network_settings import TransformerSettings
from judou_export.task import Signature
from judou_export.training import Trainer


def build(labels, text, **settings):
    torch.manual_seed(len(text))
    signature = Signature.of(inputs={}, unit_heads={"intent": labels})
    chosen = TransformerSettings(kind="transformer", checkpoint="bert", **settings)
    return Transformer.build(chosen, signature, TrainingKeys([*text]))


def vector(network, character):
    row = network.tokenizer.vocabulary.token_to_id(character)
    return network.body.get_input_embeddings()(torch.tensor(row))


def distance(got, want):
    return ((got - want).norm() / want.norm()).item()


@pytest.fixture
def trained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(starts, "BUILT_IN_STARTS", tmp_path)
    write_checkpoint("bert")
    labels = ["affirm", "book"]
    untrained, trained = build(labels, "喺我"), build(labels, "喺我")
    for weight in trained.parameters():
        weight.detach().add_(torch.randn_like(weight) / 10)
    card = starts.StartCard(
        checkpoint="bert",
        labels={"intent": labels},
        characters=["喺", "我"],
        corpora=[],
        training=TrainingRecord(),
    )
    starts.write_start(tmp_path / "tiny.npz", trained, untrained, card)
    return trained


def test_a_start_brings_characters_that_the_checkpoint_and_the_turns_lack(trained):
    network = build(["affirm"], "啱", start="tiny")
    for character in "喺我":
        assert distance(vector(network, character), vector(trained, character)) < 0.1


def test_a_start_brings_most_of_each_change_and_the_labels_that_it_shares(trained):
    plain, started = (build(["cancel", "book"], "啱", start=start) for start in (None, "tiny"))
    before, got, want = (
        each.body.encoder.layer[0].output.dense.weight for each in (plain, started, trained)
    )
    assert distance(got - before, want - before) < 0.5
    assert distance(started.heads["intent"].weight[1], trained.heads["intent"].weight[1]) < 0.1
    assert distance(started.heads["intent"].weight[0], trained.heads["intent"].weight[0]) > 0.5


@pytest.mark.parametrize("start", ['start = "tiny"', ""])
def test_only_models_from_one_start_are_averaged(trained, export, monkeypatch, start):
    heads, train, write = [], Trainer.train, bundling.write_bundle

    def recording_train(trainer):
        state = train(trainer)
        heads.append(trainer._model.heads["bounds"].weight.detach().clone())
        return state

    def recording_write(recipe, task, network, *others, **options):
        heads.append(network.heads["bounds"].weight.detach().clone())
        return write(recipe, task, network, *others, **options)

    monkeypatch.setattr(Trainer, "train", recording_train)
    monkeypatch.setattr(bundling, "write_bundle", recording_write)
    model = f'kind = "transformer"\ncheckpoint = "bert"\n{start}'
    recipe = Path(write_recipe("cafe", model, sections=["[[stages]]\nbatches = 3"]))
    recipe.write_text(recipe.read_text().replace("held_out = { data = 0.1 }", "folds = 2"))
    export(f"train {recipe} --data orders.jsonl --model-store store")
    first, second, last, written = heads
    assert not torch.allclose(first, last)
    assert torch.allclose(written, (first + second + last) / 3 if start else last, atol=1e-6)
