"""Pretrained checkpoints, and their vocabularies cut down to folded units."""

from collections.abc import Mapping
from typing import Any

import regex
import torch
from pydantic import PositiveInt
from tokenizers import Tokenizer, models
from torch import nn
from transformers import AutoTokenizer

from judou.errors import JudouError
from judou.runtime.encoding import UnitEncoder
from judou.runtime.manifest import SpecialTokens
from judou.text.folding import fold_han
from judou_export.models.network import TrainingKeys
from judou_export.recipe import NetworkSettings

_HAN = regex.compile(r"▁?(\p{Han})")
_LATIN_PIECE = regex.compile(r"(?:##)?[a-z0-9'.,:%-]+")


class CheckpointSettings(NetworkSettings, frozen=True):
    checkpoint: str
    latin_pieces: PositiveInt = 12_000
    """How many of the checkpoint's Latin word pieces to keep. Other scripts go altogether."""


def from_hub(loader: Any, checkpoint: str, **options: Any) -> Any:
    try:
        return loader.from_pretrained(checkpoint, **options)
    except OSError as error:
        raise JudouError(f"cannot load the checkpoint {checkpoint}: {error}") from error


def han_rows(vocabulary: Mapping[str, int]) -> dict[str, int]:
    """Map each folded Han character to its own row, or else to a variant's."""
    found = [(m[1], row) for t, row in sorted(vocabulary.items()) if (m := _HAN.fullmatch(t))]
    folded = {fold_han(character): row for character, row in found}
    return {key: vocabulary.get(key, row) for key, row in folded.items()}


def adapt_vocabulary(settings: CheckpointSettings, body: Any, keys: TrainingKeys) -> UnitEncoder:
    """Keep Han characters and common Latin pieces, and add the characters that `keys` need.

    Every checkpoint ends up as WordPiece, which never writes a token for a word's start alone.
    """
    original = from_hub(AutoTokenizer, settings.checkpoint)
    vocabulary: dict[str, int] = original.get_vocab()
    end = original.sep_token or original.eos_token
    special = {
        "pad": original.pad_token,
        "unknown": original.unk_token,
        "start": original.cls_token or end,
        "end": end,
    }
    # In their old order, because RoBERTa derives positions from the padding token's index.
    rows = {t: vocabulary[t] for t in sorted(special.values(), key=vocabulary.__getitem__)}
    rows |= _latin_rows(vocabulary, settings.latin_pieces) | han_rows(vocabulary)
    added = sorted(filter(_HAN.fullmatch, {*keys.seen, *keys.required} - rows.keys()))
    kept = body.get_input_embeddings().weight.detach()[list(rows.values())]
    fresh = kept.mean(dim=0) + torch.randn(len(added), kept.shape[1]) * kept.std(dim=0) / 2
    body.set_input_embeddings(nn.Embedding.from_pretrained(torch.cat([kept, fresh]), freeze=False))

    ids = {token: index for index, token in enumerate([*rows, *added])}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token=original.unk_token))
    special_ids = SpecialTokens(**{role: ids[token] for role, token in special.items()})
    return UnitEncoder(tokenizer, special_ids)


def _latin_rows(vocabulary: Mapping[str, int], count: int) -> dict[str, int]:
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)  # the commonest come first
    pieces = tokens
    if "▁" in vocabulary:
        pieces = [token[1:] if token.startswith("▁") else f"##{token}" for token in tokens]
    latin = [(p, t) for p, t in zip(pieces, tokens, strict=True) if _LATIN_PIECE.fullmatch(p)]
    return {
        piece: vocabulary[token]
        for rank, (piece, token) in enumerate(latin)
        if rank < count or len(piece.removeprefix("##")) == 1
    }
