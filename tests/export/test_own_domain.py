"""From a user's files to a served domain, as docs/own-domain.md does it."""

import json
import logging
from pathlib import Path
from random import Random

import httpx2
import pytest
from tests.export.recipes import write_checkpoint
from tests.servers import running_server

from judou import Pipeline
from judou.errors import JudouError
from judou.runtime.bundle import open_bundle
from judou_export.corpora.sources import Sources
from judou_export.corpora.store import CorpusStore
from judou_export.corpora.user_files import UserFile
from judou_export.experiment import Experiment
from judou_export.recipe import RecipeError
from judou_export.understanding import own_domain
from judou_export.understanding.domain_file import DomainFile, load_domain
from judou_export.understanding.intent_cues import fit_cues
from judou_export.understanding.tagged import Tagged
from judou_export.understanding.templates import Templates

BOOKING = Path(__file__).parents[2] / "examples" / "booking"
TRAIN = "train --task understanding --model-store store"
TEMPLATES = """
types = { minutes = "duration" }
[intents]
start = ["(幫我|)焗[minutes <minutes>]"]
stop = ["(停|熄)(咗|)焗爐"]
"""


def test_the_booking_example_trains_and_holds_a_dialogue(export, monkeypatch):
    files = f"--data {BOOKING}/nlu.yml --domain-file {BOOKING}/domain.toml"
    monkeypatch.setattr(
        Experiment, "cross_validate", lambda *_: []
    )  # It takes three times as long.
    export(f"{TRAIN} --name booking {files} --model compact")
    store = Path("store").resolve()
    with running_server("--model-store", store, env={"JUDOU_RASA_DOMAIN": "booking"}) as server:

        def post(route, text, **fields):
            return httpx2.post(server.url + route, json={"text": text, **fields}).json()

        now = "2027-03-01T10:00:00+08:00"
        booked = post("/understand", "聽日下晝三點半訂四位", domain="booking", now=now)
        weather = post("/understand", "把空调温度调到二十度", domain="booking")
        turns = ("我要订位", "聽晚八點", "七个人", "靠窗就最好", "冇錯")
        dialogue = [post("/model/parse", text, now=now) for text in turns]
    assert booked["intent"]["name"] == "book"
    assert [(triple["slot"], triple["typed"]["value"]) for triple in booked["semantics"]] == [
        ("when", "2027-03-02T15:30:00+08:00"),
        ("party", 4),
    ]
    assert (weather["intent"]["name"], weather["semantics"]) == ("out_of_domain", [])
    assert [
        (turn["intent"]["name"], {each["entity"]: each["value"] for each in turn["entities"]})
        for turn in dialogue
    ] == [
        ("book", {}),
        ("inform", {"when": "2027-03-02T20:00:00+08:00"}),
        ("inform", {"party": 7}),
        ("inform", {"seating": "window"}),
        ("affirm", {}),
    ]


def test_few_turns_are_scored_by_models_that_did_not_learn_them(export):
    # Each intent has one turn, so only a model that had seen a turn could get it right.
    rows = [f"{first}{second},{first}{second}" for first in "開熄" for second in "焗爐鐘半個停"]
    Path("turns.csv").write_text("\n".join(["text,intent", *rows]), "utf-8")
    write_checkpoint("bert")
    output = export(f"{TRAIN} --name oven --data turns.csv --encoder bert --learning-rate 0.003")
    manifest = open_bundle(Path(output.strip())).manifest
    assert manifest.scores["cross-validation"]["intent"] == 0
    assert len(manifest.heads["intent"].labels) == len(rows) + 4
    assert len(manifest.intent_cues) == len(rows)
    assert not [*Path("runs").iterdir()]


def test_a_unit_is_a_cue_for_the_intent_that_has_it_however_rare_that_is():
    turns = [Tagged(tuple("請開")).asking("start")] * 20
    turns += [Tagged(tuple("請停")).asking("stop"), Tagged(("雨",)).asking("out_of_domain")]
    cues = fit_cues(turns)
    assert cues["start"]["開"] == cues["stop"]["停"] > cues["stop"]["請"] == cues["start"]["請"]
    assert cues["start"]["停"] < 0
    assert "雨" not in cues["start"]
    assert fit_cues(turns[:20]) == {}


def test_templates_alone_train_a_pretrained_encoder(export):
    Path("oven.toml").write_text(TEMPLATES, "utf-8")
    write_checkpoint("bert")
    output = export(
        f"{TRAIN} --name oven --domain-file oven.toml --encoder bert --learning-rate 0.003"
    )
    assert [*open_bundle(Path(output.strip())).manifest.graphs] == ["fp32", "fp16", "int8"]
    baked, stopped = Pipeline(model_store="store").understand(["焗半個鐘", "熄焗爐"], domain="oven")
    assert (baked.intent.name, stopped.intent.name) == ("start", "stop")
    assert baked.semantics[0].typed.value == 1800


@pytest.mark.parametrize(
    ("turns", "model", "available", "kind"),
    [
        (499, "auto", True, "transformer"),
        (500, "auto", True, "bilstm"),
        (10, "auto", False, "bilstm"),
        (10, "compact", True, "bilstm"),
        (500, "pretrained", True, "transformer"),
    ],
)
def test_the_model_is_chosen_and_named(
    tmp_path, monkeypatch, caplog, turns, model, available, kind
):
    caplog.set_level(logging.INFO, "judou_export")
    monkeypatch.setattr(own_domain, "_is_available", lambda _: available)
    file = tmp_path / "turns.jsonl"
    file.write_text((json.dumps({"text": "好", "intent": "affirm"}) + "\n") * turns)
    sources = Sources(CorpusStore(), {"data": UserFile(file)})
    assert (
        own_domain.own_domain_recipe("cafe", sources, None, model, None).build().model.kind == kind
    )
    assert ("the compact model" in caplog.text) == (kind == "bilstm")


def test_more_turns_get_more_batches(tmp_path):
    def batches(turns):
        file = tmp_path / "turns.csv"
        file.write_text("text,intent\n" + "好,affirm\n" * turns, "utf-8")
        sources = Sources(CorpusStore(), {"data": UserFile(file)})
        recipe = own_domain.own_domain_recipe("cafe", sources, None, "pretrained", None).build()
        return sum(stage.batches for stage in recipe.stages)

    assert batches(20) == batches(100) == batches(400) / 4


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("去<nowhere>", "has no phrases"),
        ("<twice>", "without end"),
        ("去[to 旺角", "expected"),
        ("去(旺角|中環", "expected"),
    ],
)
def test_a_faulty_template_is_named(template, message):
    domain = DomainFile(templates=[template], phrases={"twice": ["<twice><twice>"]})
    with pytest.raises(RecipeError, match=message):
        Templates(domain).draw(1, Random(1))


def test_a_domain_file_nested_too_deeply_is_named(tmp_path):
    (file := tmp_path / "deep.toml").write_text("templates = " + "[" * 10_000)
    with pytest.raises(JudouError, match=r"deep\.toml"):
        load_domain(str(file))
