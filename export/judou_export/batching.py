"""Training batches of similar length."""

from collections.abc import Sequence
from random import Random

from judou_export.recipe import RecipeError, Stage
from judou_export.task import Example

_BATCHES_PER_POOL = 16  # few enough that a batch is not all one short command


def make_batches(examples: Sequence[Example], stage: Stage, random: Random) -> list[list[Example]]:
    if not examples:
        raise RecipeError(f"the corpora {', '.join(stage.corpora)} give nothing to train on")
    shuffled = random.sample(examples, len(examples))
    pool_size = stage.batch_size * _BATCHES_PER_POOL
    batches: list[list[Example]] = []
    for start in range(0, len(shuffled), pool_size):
        batch: list[Example] = []
        for example in sorted(
            shuffled[start : start + pool_size], key=lambda e: -len(e.window.keys)
        ):
            padded = (len(batch) + 1) * len(batch[0].window.keys) if batch else 0
            if len(batch) == stage.batch_size or padded > stage.batch_units:
                batches.append(batch)
                batch = []
            batch.append(example)
        batches.append(batch)
    random.shuffle(batches)
    return batches
