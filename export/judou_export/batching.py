"""Groups training examples into batches of similar length."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from random import Random

from judou.scoring import Window
from judou_export.recipe import RecipeError, Stage
from judou_export.task import Example

_BATCHES_PER_POOL = 16  # This is few enough that a batch is not all one short command.


def make_batches(
    examples: Sequence[Example], stage: Stage, cost: Callable[[Window], int], random: Random
) -> list[list[Example]]:
    """Return shuffled batches. `cost` gives a window's length in the model's own tokens."""
    if not examples:
        raise RecipeError(f"the corpora {', '.join(stage.corpora)} give nothing to train on")
    shuffled = random.sample(examples, len(examples))
    pool_size = stage.batch_size * _BATCHES_PER_POOL
    batches: list[list[Example]] = []
    for start in range(0, len(shuffled), pool_size):
        pool = [(cost(each.window), each) for each in shuffled[start : start + pool_size]]
        room = 0
        for length, example in sorted(pool, key=itemgetter(0), reverse=True):
            if not room:
                batches.append([])
                room = min(max(stage.batch_units // length, 1), stage.batch_size)
            batches[-1].append(example)
            room -= 1
    random.shuffle(batches)
    return batches
