"""Loads pretrained checkpoints, and cuts their vocabularies down to what folded units need."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import regex
import torch
from tokenizers import Regex, Tokenizer, models, pre_tokenizers
from torch import nn
from transformers import AutoTokenizer

from judou.errors import JudouError
from judou.runtime.manifest import SpecialTokens
from judou.text.folding import fold_han
from judou_export.models.network import TrainingKeys
from judou_export.network_settings import CheckpointSettings

_WORD_START = "▁"
_HAN = regex.compile(r"▁?(\p{Han})")
_HAN_PIECE = regex.compile(r"▁?\p{Han}+")
_LATIN_PIECE = regex.compile(r"(?:##|▁)?[a-z0-9'.,:%-]+")
_RARE = -20.0  # This is the log-probability of a character that the checkpoint lacks.
_COMMONEST_WORDS = 50_000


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


def cut_to_subwords(
    settings: CheckpointSettings, body: Any, keys: TrainingKeys
) -> tuple[Tokenizer, SpecialTokens]:
    """Keep the checkpoint's Chinese words and its way of splitting text, and drop other scripts."""
    original = from_hub(AutoTokenizer, settings.checkpoint)
    model = json.loads(original.backend_tokenizer.to_str())["model"]
    if model["type"] != "Unigram":  # BERT's own tokens are single characters.
        return cut_to_characters(settings, body, keys)
    counts = Counter(keys.seen)
    pieces = _folded_pieces(model["vocab"])
    scores = {piece: model["vocab"][row][1] for piece, row in pieces.items()}
    latin = _useful_latin(scores, counts, settings.latin_pieces)
    kept = {piece: row for piece, row in pieces.items() if piece in latin or not _is_latin(piece)}
    tokens, special = _replace_table(body, original, kept, [*counts, *keys.required])
    return _unigram({token: scores.get(token, _RARE) for token in tokens}, special.unknown), special


def cut_to_characters(
    settings: CheckpointSettings, body: Any, keys: TrainingKeys
) -> tuple[Tokenizer, SpecialTokens]:
    """Keep single Han characters and common Latin pieces.

    The result is WordPiece, which never writes a token for the start of a word alone.
    """
    original = from_hub(AutoTokenizer, settings.checkpoint)
    vocabulary: dict[str, int] = original.get_vocab()
    kept = _latin_rows(vocabulary, settings.latin_pieces) | han_rows(vocabulary)
    tokens, special = _replace_table(body, original, kept, [*{*keys.seen}, *keys.required])
    ids = {token: index for index, token in enumerate(tokens)}
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token=original.unk_token))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Split(Regex(r"\p{Han}"), "isolated")]
    )
    return tokenizer, special


def _replace_table(
    body: Any, original: Any, kept: Mapping[str, int], needed: Iterable[str]
) -> tuple[list[str], SpecialTokens]:
    """Leave `body` the kept rows, add the Han characters that it lacks, and list its tokens."""
    vocabulary: dict[str, int] = original.get_vocab()
    end = original.sep_token or original.eos_token
    special = {
        "pad": original.pad_token,
        "unknown": original.unk_token,
        "start": original.cls_token or end,
        "end": end,
    }
    # They keep their order, because RoBERTa derives positions from the padding token's index.
    rows = {t: vocabulary[t] for t in sorted(special.values(), key=vocabulary.__getitem__)}
    rows |= kept
    added = sorted(filter(_HAN.fullmatch, {*needed} - rows.keys()))
    known = body.get_input_embeddings().weight.detach()[list(rows.values())]
    fresh = known.mean(dim=0) + torch.randn(len(added), known.shape[1]) * known.std(dim=0) / 2
    body.set_input_embeddings(nn.Embedding.from_pretrained(torch.cat([known, fresh]), freeze=False))
    tokens = [*rows, *added]
    body.config.vocab_size = len(tokens)
    return tokens, SpecialTokens(**{role: tokens.index(token) for role, token in special.items()})


def _folded_pieces(vocabulary: list[tuple[str, float]]) -> dict[str, int]:
    """Map each folded Han or Latin piece to its own row, or else to its likeliest variant's."""
    rows: dict[str, int] = {}
    for row, (piece, _) in sorted(enumerate(vocabulary), key=lambda entry: -entry[1][1]):
        han = _HAN_PIECE.fullmatch(piece)
        folded = "".join(map(fold_han, piece)) if han else piece.lower()
        wanted = han or _is_latin(folded) or piece == _WORD_START
        if wanted and (folded == piece or folded not in rows):
            rows[folded] = row
    return rows


def _useful_latin(scores: Mapping[str, float], counts: Counter[str], limit: int) -> set[str]:
    """Choose the Latin pieces that the training text uses most, and then the likeliest others.

    A multilingual checkpoint's likeliest pieces belong to many languages besides English.
    """
    whole = _unigram({"<unk>": _RARE, **scores}, unknown=0)
    uses: Counter[str] = Counter()
    for word, count in counts.most_common(_COMMONEST_WORDS):
        uses.update(dict.fromkeys(whole.encode(word).tokens, count))
    latin = sorted(filter(_is_latin, scores), key=lambda piece: (-uses[piece], -scores[piece]))
    return {*latin[:limit], *(piece for piece in latin if len(piece) == 1)}


def _unigram(scores: Mapping[str, float], unknown: int) -> Tokenizer:
    tokenizer = Tokenizer(models.Unigram([*scores.items()], unknown))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    return tokenizer


def _latin_rows(vocabulary: Mapping[str, int], count: int) -> dict[str, int]:
    tokens = sorted(vocabulary, key=vocabulary.__getitem__)  # The commonest come first.
    pieces = tokens
    if _WORD_START in vocabulary:
        pieces = [t[1:] if t.startswith(_WORD_START) else f"##{t}" for t in tokens]
    latin = [(p, t) for p, t in zip(pieces, tokens, strict=True) if _is_latin(p)]
    return {
        piece: vocabulary[token]
        for rank, (piece, token) in enumerate(latin)
        if rank < count or len(piece.removeprefix("##")) == 1
    }


def _is_latin(piece: str) -> bool:
    return _LATIN_PIECE.fullmatch(piece) is not None
