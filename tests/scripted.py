"""Tiny punctuators whose every decision is known, so that no test of code depends on weights.

Each is a real bundle, which commands and servers can load. Its graph is a table: a unit gets the
label that the script gives its key, wherever it stands.
"""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from tests.runtime.bundles import write_tagger
from tokenizers import Tokenizer, models

from judou.pipeline import Engine
from judou.requests import PunctuateRequest
from judou.runtime.bundle import MANIFEST_FILE, checksum, open_bundle
from judou.runtime.manifest import Manifest
from judou.runtime.models import load_model
from judou.text.marks import CASE_LABELS, KIND_LABELS, MARK_LABELS
from judou.text.modes import MODES
from judou.text.units import unit_keys

MARKS = {
    **dict.fromkeys(["喂", "well"], "comma"),
    **dict.fromkeys(["啦", "now", "charging"], "period"),
    **dict.fromkeys(["吗", "呀", "right"], "question"),
    **dict.fromkeys(["果", "橙", "apples"], "enumeration"),
    **dict.fromkeys(["哇", "嘩", "wow"], "exclamation"),
}
CASES = {
    **dict.fromkeys(["paris", "iphone", "html"], "capitalised"),
    **dict.fromkeys(["ai", "ai's", "5g", "u.s"], "upper"),
}
DROPS = dict.fromkeys(["嗯", "呃", "um"], "drop")
ENDS = dict.fromkeys(["票", "吗"], "finished")

_SPECIAL = {"pad": 0, "unknown": 1, "start": 2, "end": 3}
_UNLIKELY = -6  # A pause of two seconds outweighs these log-odds.
_UNLIKELIER = {"question": -12, "enumeration": -30, "exclamation": -30}


def write_scripted_store(store):
    write_scripted_punctuator(store / "punctuation/1")
    write_scripted_punctuator(store / "punctuation-large/1")
    write_tagger(store / "navigation/1")
    return store


def write_scripted_punctuator(
    folder,
    marks=MARKS,
    *,
    otherwise="none",
    cases=CASES,
    drops=DROPS,
    ends=ENDS,
    heads=("marks", "cases", "fluency"),
    finer=True,
    **manifest_fields,
):
    """Each script maps a unit to its label, or to the probabilities of several labels."""
    scripts = {
        "marks": (MARK_LABELS if finer else KIND_LABELS, _fold(marks), otherwise),
        "cases": (CASE_LABELS, _fold(cases), "lower"),
        "fluency": (["keep", "drop"], _fold(drops), "keep"),
        "turn_end": (["unfinished", "finished"], _fold(ends), "unfinished"),
    }
    scripts = {head: scripts[head] for head in heads}
    scripted_keys = {key for _, script, _ in scripts.values() for key in script}
    tokens = [*(f"[{name}]" for name in _SPECIAL), *sorted(scripted_keys)]
    tables = {
        head: np.array([_logits(labels, script.get(key, usual)) for key in tokens], np.float32)
        for head, (labels, script, usual) in scripts.items()
    }
    folder.mkdir(parents=True)
    vocabulary = {token: index for index, token in enumerate(tokens)}
    Tokenizer(models.WordLevel(vocabulary, "[unknown]")).save(str(folder / "tokenizer.json"))
    onnx.save(_graph(tables), folder / "model.onnx")

    def entry(name):
        return {"file": name, "sha256": checksum(folder / name)}

    fields = {
        "format_version": 2,
        "task": "punctuation",
        "inputs": {"mode": {"labels": MODES, "tensor": "mode"}},
        "heads": {
            head: {"level": "unit", "labels": labels, "tensor": head}
            for head, (labels, _, _) in scripts.items()
        },
        "window_size": 64,
        "tokenizer": entry("tokenizer.json"),
        "special_tokens": _SPECIAL,
        "graphs": {"fp32": entry("model.onnx") | {"device": "any", "batchable": True}},
        "restraint": 0,
        "recipe": {},
        "seed": 0,
        "corpora": [],
    }
    manifest = Manifest.model_validate(fields | manifest_fields)
    (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(), "utf-8")
    return folder


def scripted_model(marks=MARKS, *, name="punctuation", **options):
    with TemporaryDirectory() as store:
        folder = write_scripted_punctuator(Path(store, name, "1"), marks, **options)
        return load_model(open_bundle(folder), "cpu")


def scripted_engine(marks=MARKS, **options):
    """The options are those of `write_scripted_punctuator`."""
    return Engine({"punctuation": scripted_model(marks, **options), "navigation": _tagger()})


def punctuate(engine, text=None, **fields):
    return engine.punctuate([PunctuateRequest(text=text, **fields)])[0]


@cache
def _tagger():
    with TemporaryDirectory() as store:
        return load_model(open_bundle(write_tagger(Path(store, "navigation/1"))), "cpu")


def _fold(script):
    return {unit_keys(unit)[0]: choice for unit, choice in script.items()}


def _logits(labels, choice):
    if isinstance(choice, str):
        return [0 if label == choice else _UNLIKELIER.get(label, _UNLIKELY) for label in labels]
    return np.log([choice.get(label, 1e-6) for label in labels])


def _graph(tables):
    shape = ["windows", "tokens"]
    graph = helper.make_graph(
        [helper.make_node("Gather", [f"{head}_table", "input_ids"], [head]) for head in tables],
        "script",
        [
            helper.make_tensor_value_info(name, TensorProto.INT64, shape)
            for name in ("input_ids", "attention_mask", "mode")
        ],
        [
            helper.make_tensor_value_info(head, TensorProto.FLOAT, [*shape, table.shape[1]])
            for head, table in tables.items()
        ],
        [numpy_helper.from_array(table, f"{head}_table") for head, table in tables.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)
