"""Recipes and checkpoints small enough to train in a second or two."""

from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer, models

BILSTM = 'kind = "bilstm"\nembedding_size = 32\nhidden_size = 32\nlayers = 1\nbigram_buckets = 31'
STAGE = """
corpora = { data = 1 }
epochs = 3
least_batches = 20
batch_size = 16
learning_rate = 0.01
keep = "last"
"""


def write_recipe(name: str, model: str = BILSTM, *, sections=("[[stages]]",)) -> str:
    task = "punctuation" if name == "punctuation" else "understanding"
    head = f'name = "{name}"\ntask = "{task}"\nheld_out = {{ data = 0.1 }}\n[model]\n{model}\n'
    Path(f"{name}.toml").write_text(head + "".join(f"{each}{STAGE}" for each in sections))
    return f"{name}.toml"


def write_checkpoint(family: str) -> str:
    """Random weights, and a vocabulary that lacks most characters. Returns the `[model]` table."""
    torch.manual_seed(0)
    tokens = ["<s>", "<pad>", "</s>", "<unk>", "▁", "▁ok", "a", "我", "茶", "我想", "ж"]
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer(models.Unigram([(token, -1.0) for token in tokens], 3)),
        cls_token="<s>",
        pad_token="<pad>",
        eos_token="</s>",
        unk_token="<unk>",
    )
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    inner = {"d_ff": 32, "d_kv": 16} if family == "t5" else {"intermediate_size": 32}
    config = transformers.AutoConfig.for_model(family, vocab_size=len(tokens), **sizes, **inner)
    if family == "t5":
        config.num_decoder_layers = 1
    transformers.AutoModel.from_config(config).save_pretrained(family)
    tokenizer.save_pretrained(family)
    kind = "generative" if family == "t5" else "transformer"
    return f'kind = "{kind}"\ncheckpoint = "{family}"'
