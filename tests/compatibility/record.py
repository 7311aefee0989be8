"""Have a release write its bundles and other files: `python -m tests.compatibility.record COMMIT`.

The folder that is named after the commit must hold `files/`, which is what a user would write.
This script then runs under the release's own code, taken from git, and fills in the rest. It uses
the names that the releases had, so it does not follow when today's code is renamed.
"""

import json
import os
import runpy
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).parent
RECIPES = ("punctuator.toml", "tagger.toml", "transformer.toml", "generative.toml")
KEYS = ["喂", "要", "杯", "ok", "oka", "奶", "茶", "鱷", "啦"]
ORDERS = ["要杯奶茶", "要杯大杯豆漿"]


def run_under_release(commit):
    with TemporaryDirectory() as checkout:
        archive = Path(checkout, "release.zip")
        subprocess.run(["git", "archive", "--output", archive, commit], check=True)
        shutil.unpack_archive(archive, checkout)
        paths = os.pathsep.join([f"{checkout}/app", f"{checkout}/export", checkout])
        command = [sys.executable, __file__, commit, checkout]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, check=True)


def record(release, checkout):
    import judou

    assert judou.__file__.startswith(str(checkout)), "the release is not the judou on the path"
    for written in ("model_store", "recipes", "annotated"):
        shutil.rmtree(release / written, ignore_errors=True)
    copy_new_recipes(checkout / "export/judou_export/recipes", release / "recipes")
    store = release / "model_store"
    with chdir(shutil.copytree(release / "files", checkout / "files")):
        train_bundles(store)
        annotate(release / "annotated")
        recorded = {
            "scores": {folder.parent.name: score(folder) for folder in sorted(store.glob("*/*"))},
            "turns": {name: read_turns(name) for name in files("turns*", but=".intent")},
            "punctuated": {name: read_punctuated(name) for name in files("punctuated*")},
            "ontologies": {name: resolve(store, name) for name in files("ontology*")},
        }
    # Each entry has a line of its own, so that a diff can be read.
    sections = [
        f'"{kind}": {{\n' + ",\n".join(as_json({k: v})[1:-1] for k, v in entries.items()) + "\n}"
        for kind, entries in recorded.items()
    ]
    (release / "recorded.json").write_text("{" + ",\n".join(sections) + "}\n", "utf-8")


def as_json(value):
    return json.dumps(value, ensure_ascii=False)


def files(pattern, but=None):
    return sorted(file.name for file in Path().glob(pattern) if file.suffix != but)


def export(*arguments):
    sys.argv = ["judou-export", *map(str, arguments)]
    try:
        runpy.run_module("judou_export", run_name="__main__")
    except SystemExit as stop:
        assert not stop.code, arguments


def copy_new_recipes(source, target):
    """Users copy built-in recipes to change them. One that another release has is left out."""
    known = {file.read_bytes() for file in HERE.glob("*/recipes/*.toml")}
    target.mkdir()
    for file in source.glob("*.toml"):
        if file.read_bytes() not in known:
            shutil.copy(file, target)


def train_bundles(store):
    write_checkpoints()
    for recipe in RECIPES:
        is_punctuator = 'task = "punctuation"' in Path(recipe).read_text("utf-8")
        data = "punctuated.txt" if is_punctuator else "turns.jsonl"
        export("train", recipe, "--data", data, "--model-store", store)


def write_checkpoints():
    import torch
    import transformers
    from tokenizers import Tokenizer, models

    torch.manual_seed(0)
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁ok", "a"]
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer(models.Unigram([(token, -1.0) for token in tokens], 3)),
        cls_token="<s>",
        pad_token="<pad>",
        eos_token="</s>",
        unk_token="<unk>",
    )
    sizes = {"hidden_size": 12, "num_hidden_layers": 1, "num_attention_heads": 2}
    for family, inner in {
        "bert": {"intermediate_size": 12, "max_position_embeddings": 260},
        "t5": {"d_ff": 12, "d_kv": 6, "num_decoder_layers": 1},
    }.items():
        config = transformers.AutoConfig.for_model(family, vocab_size=len(tokens), **sizes, **inner)
        transformers.AutoModel.from_config(config).save_pretrained(family)
        tokenizer.save_pretrained(family)


def annotate(folder):
    from tests.export.labelling.scripted_llm import ScriptedLlm, outputs

    folder.mkdir()
    os.environ["no_proxy"] = "127.0.0.1"
    with ScriptedLlm() as llm:
        llm.script = {"喂飲奶茶啦": [outputs("喂，飲奶茶啦。")]}
        llm.otherwise = lambda text: outputs(f"{text}？")
        options = ["--endpoint", llm.url, "--model", "scripted"]
        export("annotate", "raw.txt", "--output", folder / "corpus.txt", *options)
        llm.shutdown()


def score(folder):
    """Return a window, and the log-probabilities that the bundle gives it."""
    from judou.runtime.bundle import open_bundle
    from judou.runtime.models import load_model
    from judou.scoring import Window

    bundle = open_bundle(folder)
    scorer, manifest = load_model(bundle, "cpu").scorer, bundle.manifest
    alternating = [at % 2 for at in range(len(KEYS))]
    if manifest.format_version == 1:
        cue, head = ("mode", "marks") if manifest.task == "punctuation" else ("next_mark", "tags")
        inputs, heads = {cue: alternating}, {head: scorer.score([Window(KEYS, alternating)])[0]}
    else:
        inputs = dict.fromkeys(manifest.inputs, alternating)
        [heads] = scorer.score([Window(KEYS, inputs)])
    rounded = {head: scores.astype(float).round(3).tolist() for head, scores in heads.items()}
    return {"keys": KEYS, "inputs": inputs, "heads": rounded}


def read_turns(name):
    from judou_export.corpora.sources import Sources
    from judou_export.corpora.user_files import UserFile

    sources = Sources(None, {name: UserFile(Path(name))})
    if hasattr(sources, "dataset"):
        fields = vars(sources.dataset(name))
    else:
        fields = {"dialogues": sources.dialogues(name)}
    dialogues = [
        [{key: value for key, value in vars(turn).items() if key != "line"} for turn in dialogue]
        for dialogue in fields["dialogues"]
    ]
    return fields | {"dialogues": dialogues}


def read_punctuated(name):
    from judou_export.corpora.punctuated import read_user_lines
    from judou_export.corpora.user_files import UserFile

    return read_user_lines(UserFile(Path(name)))


def resolve(store, ontology):
    from judou import Pipeline

    pipeline = Pipeline(model_store=store, ontologies={"drinks": ontology}, device="cpu")
    return {
        text: [(each.value, each.canonical, each.resolved_by) for each in result.semantics]
        for text, result in zip(ORDERS, pipeline.understand(ORDERS, domain="drinks"), strict=True)
    }


if __name__ == "__main__":
    match sys.argv[1:]:
        case [commit]:
            run_under_release(commit)
        case [commit, checkout]:
            record(HERE / commit, Path(checkout))
        case _:
            raise SystemExit(__doc__)
