"""The compact model's vocabulary, one token a unit, and its starting vectors."""

from collections import Counter
from pathlib import Path

import torch
from tokenizers import Regex, Tokenizer, models, normalizers
from torch import Tensor
from transformers import AutoModel, AutoTokenizer

from judou.runtime.bundle import Bundle
from judou.runtime.encoding import UnitTokenizer, WindowTokenizer
from judou.runtime.manifest import SpecialTokens
from judou.runtime.onnx_scorer import load_tokenizer
from judou.runtime.store import BUILT_IN_STORE
from judou_export.models import transformer_graph
from judou_export.models.bilstm_graph import read_weights
from judou_export.models.checkpoints import from_hub, han_rows
from judou_export.models.graph_files import load_float_graph
from judou_export.models.network import TrainingKeys
from judou_export.network_settings import BiLstmSettings
from judou_export.recipe_draft import named_bundle

_SPECIAL = ["[PAD]", "[UNK]", "[START]", "[END]"]
_NUMBER = "0"
_COMMON = 10


def build_vocabulary(
    settings: BiLstmSettings, keys: TrainingKeys
) -> tuple[WindowTokenizer, Tensor]:
    """Return the tokenizer, and a (vocabulary, embedding_size) matrix to start from."""
    counts = Counter(keys.seen)
    pretrained = _pretrained(settings.han_vectors, keys.model_store, han=True)
    # A unit seen once is left to train [UNK], unless it has a vector that means something.
    seen = [key for key, count in counts.most_common() if count > 1 and not key[0].isdigit()]
    unseen = list(pretrained) if settings.freeze_vectors else []
    tokens = list(dict.fromkeys([*_SPECIAL, _NUMBER, *keys.required, *seen, *unseen]))
    del tokens[settings.vocabulary_size :]

    vectors = torch.randn(len(tokens), settings.embedding_size) * 0.5
    for source in (pretrained, _pretrained(settings.word_vectors, keys.model_store, han=False)):
        if rows := [row for row, token in enumerate(tokens) if token in source]:
            reduced = _reduce(torch.stack([source[tokens[row]] for row in rows]), vectors.shape[1])
            vectors[rows, : reduced.shape[1]] = reduced
    return _tokenizer(tokens), vectors


def grow_vocabulary(
    tokenizer: WindowTokenizer, vectors: Tensor, keys: TrainingKeys
) -> tuple[WindowTokenizer, Tensor]:
    """Add the common units that a trained model lacks."""
    known = tokenizer.vocabulary.get_vocab()
    counts = Counter(key for key in keys.seen if key not in known and not key[0].isdigit())
    if not (added := [key for key, count in counts.items() if count >= _COMMON]):
        return tokenizer, vectors
    fresh = torch.randn(len(added), vectors.shape[1]) * 0.5
    return _tokenizer([*sorted(known, key=known.__getitem__), *added]), torch.cat([vectors, fresh])


def _tokenizer(tokens: list[str]) -> WindowTokenizer:
    tokenizer = Tokenizer(models.WordLevel({t: i for i, t in enumerate(tokens)}, "[UNK]"))
    tokenizer.normalizer = normalizers.Replace(Regex("^[0-9].*"), _NUMBER)
    return UnitTokenizer(tokenizer, SpecialTokens(pad=0, unknown=1, start=2, end=3))


def _pretrained(
    checkpoint: str | None, model_store: Path | None, *, han: bool
) -> dict[str, Tensor]:
    if checkpoint is None:
        return {}
    if checkpoint.partition("@")[0] in {folder.name for folder in BUILT_IN_STORE.iterdir()}:
        bundle = named_bundle(checkpoint, model_store)
        table = _unit_table(bundle)
        vocabulary = load_tokenizer(bundle).vocabulary.get_vocab()
    else:
        table = from_hub(AutoModel, checkpoint).get_input_embeddings().weight.detach()
        vocabulary = from_hub(AutoTokenizer, checkpoint).get_vocab()
    rows = han_rows(vocabulary) if han else {t: r for t, r in vocabulary.items() if t.isascii()}
    return {token: table[row] for token, row in rows.items()}


def _unit_table(bundle: Bundle) -> Tensor:
    if bundle.manifest.tokenisation == "unit":
        return read_weights(bundle)["units.weight"]
    return transformer_graph.read_weights(load_float_graph(bundle))[transformer_graph.TOKEN_TABLE]


def _reduce(vectors: Tensor, size: int) -> Tensor:
    """Keep the principal components, scaled like the random rows beside them."""
    centred = vectors - vectors.mean(dim=0)
    reduced: Tensor = centred @ torch.linalg.svd(centred, full_matrices=False).Vh[:size].T
    return reduced * 0.5 / reduced.std().clamp(min=1e-6)
