"""Recipes derived from other recipes."""

from judou_export.corpora.registry import REGISTRY
from judou_export.recipe import Recipe, RecipeError


def with_encoder(recipe: Recipe, checkpoint: str) -> Recipe:
    if not hasattr(recipe.model, "checkpoint"):
        raise RecipeError("--encoder needs a recipe for a pretrained model")
    model = recipe.model.model_copy(update={"checkpoint": checkpoint})
    return recipe.model_copy(update={"model": model})


def with_stage_settings(recipe: Recipe, **settings: float | None) -> Recipe:
    stages = [stage.model_copy(update=settings) for stage in recipe.stages]
    denoising = recipe.denoising and recipe.denoising.model_copy(update=settings)
    return recipe.model_copy(update={"stages": stages, "denoising": denoising})


def openly_licensed(recipe: Recipe) -> Recipe:
    if recipe.start_from:
        raise RecipeError(f"--open-only cannot undo what {recipe.start_from} was trained on")
    closed = {name for name, corpus in REGISTRY.items() if not corpus.open}
    stages = [
        stage.model_copy(update={"corpora": corpora})
        for stage in recipe.stages
        if (corpora := {name: times for name, times in stage.corpora.items() if name not in closed})
    ]
    if not stages:
        raise RecipeError(f"no corpus of the recipe {recipe.name} has an open licence")
    return recipe.model_copy(update={"stages": stages})
