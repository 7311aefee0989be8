"""Choosing how to train a tagger on a user's own turns."""

import logging
from typing import Literal, TypeAlias

from judou.errors import JudouError
from judou_export.corpora.sources import Sources
from judou_export.recipe import Recipe, load_recipe
from judou_export.understanding.data import is_domain_file

ModelChoice: TypeAlias = Literal["auto", "compact", "pretrained"]

MANY_TURNS = 500
_FEW_TURNS = 100  # for which the pretrained recipe's batches are enough

logger = logging.getLogger(__name__)


def own_domain_recipe(
    name: str, sources: Sources, domain_file: str | None, model: ModelChoice, encoder: str | None
) -> Recipe:
    """A pretrained encoder for few turns, and the compact model for many or without a download."""
    files = [corpus for corpus in sources.files if not is_domain_file(corpus, sources)]
    count = sum(len(sources.dataset(corpus).turns) for corpus in files)
    size = f"{count} turns" if files else "templates alone"
    recipe = load_recipe("domain", name=name, domain=domain_file)
    if model == "pretrained" or encoder or (model == "auto" and count < MANY_TURNS):
        pretrained = load_recipe("domain-pretrained", name=name, domain=domain_file)
        pretrained = _with_own_encoder(pretrained, encoder) if encoder else pretrained
        checkpoint = pretrained.model.model_dump()["checkpoint"]
        if model == "pretrained" or encoder or _is_available(checkpoint):
            logger.info("%s: fine-tuning %s; --model compact overrules", size, checkpoint)
            return _reading_all(_lengthened(pretrained, max(count / _FEW_TURNS, 1)), sources)
    logger.info("%s: training the compact model; --model pretrained overrules", size)
    return _reading_all(recipe, sources)


def _is_available(checkpoint: str) -> bool:
    from transformers import AutoTokenizer

    from judou_export.models.checkpoints import from_hub

    try:
        from_hub(AutoTokenizer, checkpoint)
    except JudouError:
        logger.warning("%s would learn more from so few turns, but is out of reach", checkpoint)
        return False
    return True


def _with_own_encoder(recipe: Recipe, checkpoint: str) -> Recipe:
    """A shallow encoder still trains its upper half."""
    from transformers import AutoConfig

    from judou_export.models.checkpoints import from_hub

    depth = from_hub(AutoConfig, checkpoint).num_hidden_layers
    frozen = min(recipe.model.model_dump()["frozen_layers"], depth // 2)
    model = recipe.model.model_copy(update={"checkpoint": checkpoint, "frozen_layers": frozen})
    return recipe.model_copy(update={"model": model})


def _lengthened(recipe: Recipe, times: float) -> Recipe:
    stages = []
    for stage in recipe.stages:
        batches = round(stage.least_batches * times)
        stages.append(stage.model_copy(update={"least_batches": batches, "batches": batches}))
    return recipe.model_copy(update={"stages": stages})


def _reading_all(recipe: Recipe, sources: Sources) -> Recipe:
    """Treat each of the user's files as the recipe treats its one."""
    [share] = recipe.held_out.values()
    corpora = dict.fromkeys(sources.files, 1.0)
    stages = [stage.model_copy(update={"corpora": corpora}) for stage in recipe.stages]
    return recipe.model_copy(update={"stages": stages, "held_out": dict.fromkeys(corpora, share)})
