"""Tiny bundles whose answers are known: each character has one label, whatever its context."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models

from judou.runtime.bundle import MANIFEST_FILE, checksum
from judou.runtime.manifest import Manifest
from judou.text.marks import KIND_LABELS
from judou.text.modes import MODES

INPUT_NAMES = ("input_ids", "attention_mask", "known")
MARKS = {"啦": "period", "吗": "question", "喂": "comma"}
VALUES = {
    "inform-操作": ["导航", "取消"],
    "inform-终点名称": ["机场", "官员批发市集"],
    "deny-poi名称": ["医院"],
}
_COMMANDS = [
    {"canonical": "navigate", "wordings": ["导航"]},
    {"canonical": "cancel", "wordings": ["取消"]},
]
_SPECIAL = {"pad": 0, "unknown": 1, "start": 2, "end": 3}
_DEVICES = {"fp32": "any", "fp16": "cuda", "int8": "cpu"}
_BALLAST_WIDTH = 1024


def write_store(store: Path, **options) -> Path:
    write_punctuator(store / "punctuation" / "1", **options)
    write_tagger(store / "navigation" / "1")
    return store


def write_punctuator(folder: Path, marks: Mapping[str, str] = MARKS, **options) -> Path:
    return _write(folder, "punctuation", KIND_LABELS, marks, **options)


def write_tagger(folder: Path, values: Mapping[str, list[str]] = VALUES) -> Path:
    labels = ["O", *(f"{edge}-{kind}" for kind in values for edge in "BI")]
    tags = {
        character: f"{'I' if index else 'B'}-{kind}"
        for kind, words in values.items()
        for value in words
        for index, character in enumerate(value)
    }
    return _write(folder, "understanding", labels, tags, closed_values={"操作": _COMMANDS})


def edit_manifest(folder: Path, **fields) -> None:
    file = folder / MANIFEST_FILE
    manifest = Manifest.model_validate_json(file.read_bytes()).model_copy(update=fields)
    file.write_text(manifest.model_dump_json(warnings=False), "utf-8")


def _write(folder, task, labels, label_of, *, ballast=0, precisions=("fp32",), **fields) -> Path:
    """The bundle appears whole, by a rename. `ballast` is matrix products to waste on a token."""
    draft = folder.with_name(f".{folder.name}")
    draft.mkdir(parents=True)
    vocabulary = {token: index for index, token in enumerate([*_SPECIAL, *label_of])}
    Tokenizer(models.WordLevel(vocabulary, "unknown")).save(str(draft / "tokenizer.json"))
    chosen = [labels.index(label_of.get(token, labels[0])) for token in vocabulary]
    graph = _graph(9 * np.eye(len(labels), dtype=np.float32)[chosen], ballast)
    for precision in precisions:
        onnx.save(graph, draft / f"{precision}.onnx")

    def entry(name: str) -> dict[str, str]:
        return {"file": name, "sha256": checksum(draft / name)}

    known, known_labels = ("mode", MODES) if task == "punctuation" else ("next_mark", KIND_LABELS)
    manifest = Manifest(
        task=task,
        inputs={known: {"labels": known_labels, "tensor": "known"}},
        heads={
            "marks" if task == "punctuation" else "tags": {
                "level": "unit",
                "labels": labels,
                "tensor": "logits",
            }
        },
        window_size=48,
        tokenizer=entry("tokenizer.json"),
        special_tokens=_SPECIAL,
        graphs={
            each: entry(f"{each}.onnx") | {"device": _DEVICES[each], "batchable": each != "int8"}
            for each in precisions
        },
        recipe={},
        seed=0,
        corpora=[],
        **fields,
    )
    (draft / MANIFEST_FILE).write_text(manifest.model_dump_json(), "utf-8")
    return draft.rename(folder)


def _graph(table: np.ndarray, ballast: int) -> onnx.ModelProto:
    weights = {"table": table}
    factors = []
    if ballast:  # an identity, multiplied out the long way
        weights["widen"] = np.eye(table.shape[1], _BALLAST_WIDTH, dtype=np.float32)
        weights["square"] = np.eye(_BALLAST_WIDTH, dtype=np.float32)
        weights["narrow"] = weights["widen"].T
        factors = ["widen", *["square"] * ballast, "narrow"]
    steps = [*(f"step{index}" for index in range(len(factors))), "logits"]
    nodes = [helper.make_node("Gather", ["table", "input_ids"], [steps[0]])]
    for index, factor in enumerate(factors):
        nodes.append(helper.make_node("MatMul", [steps[index], factor], [steps[index + 1]]))
    shape = ["windows", "tokens"]
    graph = helper.make_graph(
        nodes,
        "lookup",
        [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name in INPUT_NAMES],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, [*shape, table.shape[1]])],
        [numpy_helper.from_array(array, name) for name, array in weights.items()],
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=8)
