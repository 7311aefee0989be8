"""Choosing how to train a tagger on a user's own turns."""

import logging
from typing import Literal, TypeAlias

from judou.errors import JudouError
from judou_export.corpora.sources import Sources
from judou_export.recipe_draft import RecipeDraft
from judou_export.understanding.data import is_domain_file

ModelChoice: TypeAlias = Literal["auto", "compact", "pretrained"]

MANY_TURNS = 500
_FEW_TURNS = 100  # The pretrained recipe's batches are enough for so many.
_FOLDS = 3

logger = logging.getLogger(__name__)


def own_domain_recipe(
    name: str, sources: Sources, domain_file: str | None, model: ModelChoice, encoder: str | None
) -> RecipeDraft:
    """Choose a pretrained encoder for few turns, and the compact model for many or offline."""
    files = [corpus for corpus in sources.files if not is_domain_file(corpus, sources)]
    count = sum(len(sources.dataset(corpus).turns) for corpus in files)
    size = f"{count} turns" if files else "templates alone"
    if model == "pretrained" or encoder or (model == "auto" and count < MANY_TURNS):
        pretrained = RecipeDraft.read("domain-pretrained").with_fields(
            name=name, domain=domain_file
        )
        pretrained = _with_own_encoder(pretrained, encoder) if encoder else pretrained
        checkpoint = pretrained.fields["model"]["checkpoint"]
        if model == "pretrained" or encoder or _is_available(checkpoint):
            logger.info("%s: fine-tuning %s; --model compact overrules", size, checkpoint)
            return _reading_all(_lengthened(pretrained, max(count / _FEW_TURNS, 1)), sources, count)
    logger.info("%s: training the compact model; --model pretrained overrules", size)
    recipe = RecipeDraft.read("domain-compact" if 0 < count < MANY_TURNS else "domain")
    return _reading_all(recipe.with_fields(name=name, domain=domain_file), sources, count)


def _is_available(checkpoint: str) -> bool:
    from transformers import AutoTokenizer

    from judou_export.models.checkpoints import from_hub

    try:
        from_hub(AutoTokenizer, checkpoint)
    except JudouError:
        logger.warning("%s would learn more from so few turns, but is out of reach", checkpoint)
        return False
    return True


def _with_own_encoder(recipe: RecipeDraft, checkpoint: str) -> RecipeDraft:
    """The built-in start fits no other encoder. A shallow one still trains its upper half."""
    from transformers import AutoConfig

    from judou_export.models.checkpoints import from_hub

    depth = from_hub(AutoConfig, checkpoint).num_hidden_layers
    frozen = min(recipe.fields["model"]["frozen_layers"], depth // 2)
    return recipe.with_model(checkpoint=checkpoint, frozen_layers=frozen, start=None)


def _lengthened(recipe: RecipeDraft, times: float) -> RecipeDraft:
    stages = []
    for stage in recipe.stages:
        batches = round(stage["least_batches"] * times)
        stages.append(stage | {"least_batches": batches, "batches": batches})
    return recipe.with_fields(stages=stages)


def _reading_all(recipe: RecipeDraft, sources: Sources, turns: int) -> RecipeDraft:
    """Treat each of the user's files as the recipe treats its one.

    A share of few turns is too small to score on and too precious to leave out, so those are
    cross-validated instead.
    """
    corpora = dict.fromkeys(sources.files, 1.0)
    recipe = recipe.with_stage_settings(corpora=corpora)
    if 0 < turns < MANY_TURNS:
        return recipe.with_fields(held_out={}, folds=_FOLDS)
    [share] = recipe.fields["held_out"].values()
    return recipe.with_fields(held_out=dict.fromkeys(corpora, share))
