import json
import re
import shutil
from pathlib import Path

import httpx2
import pytest
import torch
from tests.export.recipes import BILSTM, STAGE, write_checkpoint, write_recipe
from tests.servers import running_server
from typer.testing import CliRunner

from judou import JudouError, Pipeline
from judou.runtime.bundle import open_bundle
from judou.runtime.models import load_model
from judou.scoring import Window
from judou_export.cli import app
from judou_export.models import bilstm_graph
from judou_export.models.bilstm import BiLstm
from judou_export.models.network import TrainingKeys
from judou_export.recipe_draft import load_recipe, named_bundle
from judou_export.task import Signature
from judou_export.training import Trainer

ORDERS = "--data orders.jsonl --model-store store"
CHAT = "--data chat.txt --model-store store"


def bundle_at(output):
    return open_bundle(Path(output.strip()))


def orders(text):
    result = Pipeline(model_store="store").understand(text, domain="cafe")
    return [(triple.action, triple.slot, triple.value) for triple in result.semantics]


def test_tiny_models_are_trained_exported_and_served(export):
    punctuator = bundle_at(export(f"train {write_recipe('punctuation')} {CHAT}"))
    export(f"train {write_recipe('cafe')} {ORDERS}")
    with running_server("--model-store", Path("store").resolve()) as server:
        request = {"text": "喂唔該要杯奶茶", "domain": "cafe"}
        reply = httpx2.post(f"{server.url}/understand", json=request).json()
    assert reply["text"].startswith("喂，唔該要杯奶茶")
    assert [(triple["slot"], triple["value"]) for triple in reply["semantics"]] == [
        ("drink", "奶茶")
    ]
    assert reply["models"] == {"punctuation": punctuator.id, "understanding": "cafe@1"}
    assert len(list(Path("runs").glob("*/curves.png"))) == 2


@pytest.mark.parametrize("optimizer", ["adamw", "muon"])
def test_an_interrupted_run_resumes_to_the_same_weights(export, monkeypatch, optimizer):
    recipe = write_recipe("cafe", sections=[f'[[stages]]\noptimizer = "{optimizer}"'])
    command = f"train {recipe} {ORDERS}"
    whole = bundle_at(export(f"{command} --runs other"))
    step, steps = Trainer._step, []

    def failing_step(trainer, batch):
        steps.append(batch)
        if len(steps) == 30:
            raise MemoryError
        return step(trainer, batch)

    monkeypatch.setattr(Trainer, "_step", failing_step)
    monkeypatch.setattr("judou_export.training._CHECKPOINT_SECONDS", 0)
    with pytest.raises(MemoryError):
        export(command)
    resumed = bundle_at(export(command))
    assert resumed.manifest.graphs == whole.manifest.graphs
    (checkpoint,) = Path("other").glob("*/checkpoint.pt")
    assert len(steps) == torch.load(checkpoint)["state"]["batches_in_all"] + 1


def test_a_blended_stage_ends_between_its_start_and_its_last_weights(export, monkeypatch):
    train, weights = Trainer.train, []

    def recording_train(trainer):
        state = train(trainer)
        weights.append(torch.nn.utils.parameters_to_vector(trainer._model.parameters()).detach())
        return state

    monkeypatch.setattr(Trainer, "train", recording_train)
    for blend in (0, 0.25):
        sections = ["[[stages]]\nbatches = 3", f"[[stages]]\nbatches = 3\nblend = {blend}"]
        export(f"train {write_recipe('cafe', sections=sections)} {ORDERS} --runs {blend}")
    start, end, _, blended = weights
    assert not torch.allclose(start, end)
    assert torch.allclose(blended, 0.25 * start + 0.75 * end, atol=1e-6)


def test_a_graph_that_differs_from_torch_leaves_no_bundle(export, monkeypatch):
    monkeypatch.setattr(bilstm_graph, "_GATE_ORDER", (0, 1, 2, 3))
    with pytest.raises(JudouError, match="differ from torch"):
        export(f"train {write_recipe('cafe')} {ORDERS}")
    assert list(Path("store/cafe").iterdir()) == []


@pytest.mark.parametrize("family", ["bilstm", "bert", "xlm-roberta", "t5"])
def test_every_kind_of_tagger_learns_and_exports(export, family):
    model = BILSTM if family == "bilstm" else write_checkpoint(family)
    recipe = write_recipe("cafe", model, sections=["[denoising]", "[[stages]]"][family == "t5" :])
    graphs = bundle_at(export(f"train {recipe} {ORDERS}")).manifest.graphs
    assert orders("我想走咗咖啡") == [("deny", "drink", "咖啡")]
    assert ("fp16" in graphs) == (family in ("bert", "xlm-roberta"))


def test_the_best_learning_rate_wins(export):
    rates = "--learning-rate 1e-8 --learning-rate 0.02 --learning-rate 1e-7"
    bundle = bundle_at(export(f"train {write_recipe('cafe')} {ORDERS} {rates}"))
    assert bundle.manifest.recipe["stages"][0]["learning_rate"] == 0.02


def test_a_student_learns_its_teachers_answers(export):
    """The labels only ever end a line in a full stop, so doubt about it comes from the teacher."""
    recipe = write_recipe("punctuation")
    teacher = bundle_at(export(f"train {recipe} {CHAT}"))
    Path("chat.txt").write_text(Path("chat.txt").read_text("utf-8").replace("？", "。"), "utf-8")
    student = bundle_at(export(f"distil {recipe} {CHAT} --teacher {teacher.folder}"))
    assert student.manifest.corpora[1:] == teacher.manifest.corpora
    pipeline = Pipeline(model_store="store")
    doubted, agreed = pipeline.punctuate(["飲奶茶好唔好", "喂飲奶茶啦"], mode="utterance")
    assert doubted.marks[-1].confidence < 0.75 < agreed.marks[-1].confidence


def test_a_domain_needs_only_a_file_and_a_name(export):
    export(f"train --task understanding --name cafe --model compact --epochs 1 {ORDERS}")
    assert orders("唔該要杯檸檬水") == [("inform", "drink", "檸檬水")]
    scores = export("evaluate orders.jsonl --domain cafe --model-store store --json")
    assert json.loads(scores)["f1"] > 90


def test_the_default_punctuator_adapts_to_a_house_style_and_forgets_little(export):
    things = ["訊息", "電郵", "電話", "客人", "經理", "問題"] * 4
    Path("style.txt").write_text("\n".join(f"收到，請，回覆{thing}。" for thing in things), "utf-8")
    result = CliRunner().invoke(
        app, "train --task punctuation --data style.txt --model-store store"
    )
    assert Pipeline(model_store="store").punctuate("收到請回覆同事").text == "收到，請，回覆同事。"
    scores = re.findall(r"(\S+): ([\d.]+) -> ([\d.]+)", result.stderr)
    gains = {corpus: float(after) - float(before) for corpus, before, after in scores}
    assert gains.keys() == {"data", "common-voice", "reviews"}
    assert gains["data"] > 0
    assert min(gains.values()) > -5


def test_a_recipe_starts_from_a_version_in_the_model_store(export):
    first = bundle_at(export(f"train {write_recipe('cafe')} {ORDERS}"))
    head = f'name = "cafe"\ntask = "understanding"\nstart_from = "{first.id}"\n'
    Path("more.toml").write_text(f"{head}held_out = {{ data = 0.1 }}\n[[stages]]{STAGE}")
    export(f"train more.toml {ORDERS} --epochs 1 --learning-rate 1e-8")
    assert orders("我想走咗咖啡") == [("deny", "drink", "咖啡")]
    with pytest.raises(JudouError, match="does not end in a version number"):
        named_bundle("cafe@latest")


def test_a_tagger_that_gains_labels_and_words_starts_with_its_old_scores(export):
    old = bundle_at(export(f"train {write_recipe('cafe')} {ORDERS}"))
    settings, labels = load_recipe("cafe.toml").model, old.manifest.heads["bounds"].labels
    heads = {name: head.labels for name, head in old.manifest.heads.items()}
    signature = Signature.of(
        inputs={name: each.labels for name, each in old.manifest.inputs.items()},
        unit_heads=heads | {"bounds": ["new", *labels]},
        utterance_heads={"intent": ["affirm", "negate"]},
    )
    grown = BiLstm.from_bundle(settings, signature, old, TrainingKeys(["yes"] * 10 + ["rare"]))
    assert {"yes", "rare"} & grown.tokenizer.vocabulary.get_vocab().keys() == {"yes"}
    windows = [Window([*"我想走咗咖啡"], {})]
    [before], [after] = load_model(old).scorer.score(windows), grown.score(windows)
    assert (
        after["bounds"][:, 1:].argmax(axis=1).tolist() == before["bounds"].argmax(axis=1).tolist()
    )
    fewer = Signature.of(inputs={}, unit_heads=heads | {"bounds": labels[:2]})
    with pytest.raises(JudouError, match="other labels"):
        BiLstm.from_bundle(settings, fewer, old, TrainingKeys([]))


@pytest.mark.parametrize("family", ["bilstm", "xlm-roberta"])
def test_a_run_goes_on_from_the_bundle_of_its_first_stage(export, family):
    model = BILSTM if family == "bilstm" else f"{write_checkpoint(family)}\nint8_only = true"
    recipe = write_recipe("cafe", model, sections=["[[stages]]", "[[stages]]\nbatches = 2"])
    first = bundle_at(export(f"train {recipe} {ORDERS} --stages 1"))
    shutil.rmtree("runs")
    shutil.rmtree(family, ignore_errors=True)  # The bundle is enough, without the checkpoint.
    resume = f"train {recipe} {ORDERS} --resume-from {first.folder}"
    before, after = first.manifest.training, bundle_at(export(resume)).manifest.training
    assert orders("我想走咗咖啡") == [("deny", "drink", "咖啡")]
    assert (before.stages, after.stages) == (1, 2)
    assert before.units < after.units < 1.1 * before.units
    with pytest.raises(JudouError, match="does not hold the first stages"):
        export(f"{resume} --epochs 9")
    with pytest.raises(JudouError, match="nothing to train"):
        export(f"{resume} --stages 1")


def test_a_punctuator_learns_to_drop_the_fillers_that_training_inserts(export):
    recipe = Path(write_recipe("punctuation"))
    recipe.write_text(f"fluency = true\nverbatim = 1\n{recipe.read_text()}")
    export(f"train {recipe} {CHAT} --epochs 6")
    result = Pipeline(model_store="store").punctuate("喂唔該誒飲奶茶啦", fluent=True)
    assert result.text == "喂，唔該飲奶茶啦。"


def test_compare_prints_a_cell_for_each_order_of_data(export):
    recipe = write_recipe("punctuation", write_checkpoint("bert"), sections=["[[stages]]"] * 2)
    table = export(f"compare {recipe} --encoder bert --data chat.txt --data test=chat.txt")
    header, _, row = (line.strip("| ").split(" | ") for line in table.splitlines())
    assert header == ["Encoder", "written", "spoken", "written-then-spoken"]
    assert row[0] == "bert"
    assert [float(cell) > 80 for cell in row[1:]] == [True] * 3


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_training_uses_cuda_when_there_is_one(export):
    torch.cuda.reset_peak_memory_stats()
    export(f"train {write_recipe('cafe')} {ORDERS}")
    assert torch.cuda.max_memory_allocated() > 0
    assert orders("我想走咗咖啡") == [("deny", "drink", "咖啡")]
