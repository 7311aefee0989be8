"""Record the release's answers: `python -m tests.compatibility.record`.

Run it after adding a case. It takes the release from git, so today's code has no say in an answer.
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

RELEASE = "2eb4ff8"
ANSWERS = Path(__file__).with_name("answers.jsonl")
RECIPES = Path(__file__).with_name("recipes")


def record_under_release():
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE])
        Path(folder, "release.zip").write_bytes(archive)
        shutil.unpack_archive(Path(folder, "release.zip"), folder)
        shutil.copytree(Path(folder, "export/judou_export/recipes"), RECIPES, dirs_exist_ok=True)
        paths = os.pathsep.join([f"{folder}/app", f"{folder}/export"])
        command = [sys.executable, "-m", __spec__.name, folder]
        subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, check=True)


def record(scratch):
    from tests.compatibility import cases

    assert cases.judou.__file__.startswith(scratch), "the release is not the judou on the path"
    if not cases.STORE.exists():
        _train_bundles(cases, Path(mkdtemp(dir=scratch)))
    with cases.serving() as server:
        answers = {f"request {name}": cases.send(server, name) for name in cases.REQUESTS}
    answers |= {f"call {name}": cases.call(name) for name in cases.CALLS}
    for line in cases.COMMANDS:
        answers[line] = cases.run_command(line, Path(mkdtemp(dir=scratch)))
    answers |= {f"evaluate {each}": cases.evaluate(each) for each in cases.LABELLED_FILES}
    answers["pipe"] = cases.run_in_a_pipe()
    answers["domain file"] = cases.export_domain(Path(mkdtemp(dir=scratch)))
    lines = [json.dumps(pair, ensure_ascii=False) + "\n" for pair in answers.items()]
    ANSWERS.write_text("".join(lines), "utf-8")


def _train_bundles(cases, folder):
    with chdir(shutil.copytree(cases.FILES, folder / "files")):
        _write_t5_checkpoint("t5")
        for recipe, data in [
            ("punctuator.toml", "punctuated.txt"),
            ("tagger.toml", "turns.jsonl"),
            ("generative.toml", "turns.jsonl"),
        ]:
            cases.run_module(
                "judou_export", "train", recipe, "--data", data, "--model-store", cases.STORE
            )


def _write_t5_checkpoint(name):
    import torch
    import transformers
    from tokenizers import Tokenizer, models

    torch.manual_seed(0)
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "▁"]
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer(models.Unigram([(token, -1.0) for token in tokens], 3)),
        cls_token="<s>",
        pad_token="<pad>",
        eos_token="</s>",
        unk_token="<unk>",
    ).save_pretrained(name)
    sizes = {"d_model": 12, "d_ff": 12, "d_kv": 6, "num_heads": 2, "num_layers": 1}
    config = transformers.T5Config(vocab_size=len(tokens), **sizes)
    transformers.T5Model(config).save_pretrained(name)


if __name__ == "__main__":
    if sys.argv[1:]:
        record(sys.argv[1])
    else:
        record_under_release()
