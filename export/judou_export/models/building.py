"""The model that a recipe describes, ready to train."""

from collections.abc import Iterable

import torch
from torch import nn

from judou.runtime.onnx_scorer import load_encoder
from judou_export.models.bilstm import BiLstmTagger
from judou_export.models.bilstm_graph import read_weights
from judou_export.models.generative import GenerativeTagger
from judou_export.models.scorer import TorchScorer
from judou_export.models.transformer import TransformerTagger
from judou_export.models.vocabulary import build_vocabulary
from judou_export.recipe import BiLstmRecipe, Recipe, RecipeError, built_in_bundle


def build_scorer(recipe: Recipe, keys: Iterable[str], labels: list[str]) -> TorchScorer:
    """Build on the CPU, so that a seed gives the same start on any device."""
    torch.manual_seed(recipe.seed)
    model: nn.Module
    if not isinstance(recipe.model, BiLstmRecipe):
        kind = GenerativeTagger if recipe.model.kind == "generative" else TransformerTagger
        pretrained = kind(recipe.model, keys=keys, label_count=len(labels))
        model, encoder = pretrained, pretrained.encoder
    elif recipe.start_from:
        parent = built_in_bundle(recipe.start_from)
        if parent.manifest.labels != labels:
            raise RecipeError(f"cannot start from {parent.id}, which has other labels")
        encoder, weights = load_encoder(parent), read_weights(parent)
        model = BiLstmTagger(recipe.model, vectors=weights["units.weight"], label_count=len(labels))
        model.load_state_dict(weights)
    else:
        encoder, vectors = build_vocabulary(recipe.model, keys)
        model = BiLstmTagger(recipe.model, vectors=vectors, label_count=len(labels))
    return TorchScorer(model, encoder, recipe.window_size)
