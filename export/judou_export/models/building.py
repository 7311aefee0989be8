"""The model that a recipe describes, ready to train."""

import torch

from judou_export.models.bilstm import BiLstmTagger
from judou_export.models.scorer import TorchScorer
from judou_export.models.vocabulary import build_vocabulary
from judou_export.recipe import Recipe
from judou_export.task import TrainingTask


def build_scorer(recipe: Recipe, task: TrainingTask, device: str) -> TorchScorer:
    torch.manual_seed(recipe.seed)
    encoder, vectors = build_vocabulary(recipe.model, task.keys())
    model = BiLstmTagger(recipe.model, vectors=vectors, label_count=len(task.labels))
    return TorchScorer(model.to(device), encoder, recipe.window_size)
