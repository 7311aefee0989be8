"""Recipes: the TOML files that say what to train."""

import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, ValidationError

from judou.errors import JudouError, describe
from judou.runtime.manifest import Task

BUILT_IN_RECIPES = Path(__file__).parent / "recipes"
USER_DATA = "data"
"""The corpus name that stands for the file given with `--data`."""

Share = Annotated[float, Field(ge=0, le=1)]


class RecipeError(JudouError):
    """A recipe is missing or malformed."""


class _Section(BaseModel, frozen=True, extra="forbid"):
    pass


class BiLstmRecipe(_Section):
    kind: Literal["bilstm"]
    embedding_size: PositiveInt = 128
    hidden_size: PositiveInt = 160
    layers: PositiveInt = 2
    bigram_buckets: Annotated[int, Field(ge=0)] = 0
    bigram_size: PositiveInt = 32
    dropout: Share = 0.1
    han_vectors: str | None = None
    """A BERT checkpoint whose input embeddings start the Han characters off."""
    word_vectors: str | None = None
    """The same for Latin words."""
    freeze_vectors: bool = False
    vocabulary_size: PositiveInt = 12_000


class Stage(_Section):
    corpora: Annotated[dict[str, PositiveFloat], Field(min_length=1)]
    """How many times over each corpus is read in an epoch."""
    epochs: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: Annotated[float, Field(ge=0)] = 0.01
    batch_size: PositiveInt = 32
    batch_units: PositiveInt = 2048
    minutes: PositiveFloat | None = None
    """A time budget. The schedule shrinks to fit it, so the run is no longer repeatable."""


class Augmentation(_Section):
    """Extra examples for a tagger in each epoch, as shares of the real turns."""

    joined: Annotated[float, Field(ge=0)] = 0.2
    swapped: Annotated[float, Field(ge=0)] = 0.5
    templated: Annotated[float, Field(ge=0)] = 0.0
    small_talk: Annotated[float, Field(ge=0)] = 0.0
    small_talk_corpora: list[str] = []


class Recipe(_Section):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    task: Task
    seed: int = 1
    window_size: Annotated[int, Field(ge=12, le=160)] = 128
    model: BiLstmRecipe
    stages: Annotated[list[Stage], Field(min_length=1)]
    validation: list[str] = []
    """Corpora used only to pick checkpoints and thresholds."""
    held_out: dict[str, Share] = {}
    """The share of a training corpus that is set aside for the same purpose."""
    domain: str | None = None
    """A tagger's domain file: a built-in name or a path."""
    augmentation: Augmentation = Augmentation()

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(name for stage in self.stages for name in stage.corpora))


def read_toml(name: str, built_in: Path) -> dict[str, object]:
    """Read a built-in file by its name, or any other by its path."""
    known = {file.stem: file for file in built_in.glob("*.toml")}
    try:
        return tomllib.loads(known.get(name, Path(name)).read_text("utf-8-sig"))
    except FileNotFoundError as error:
        choices = ", ".join(sorted(known))
        raise RecipeError(f"{name} is neither a file nor one of: {choices}") from error
    except (OSError, ValueError) as error:
        raise RecipeError(f"{name}: {error}") from error


def load_recipe(source: str, **overrides: object) -> Recipe:
    try:
        return Recipe.model_validate(read_toml(source, BUILT_IN_RECIPES) | overrides)
    except ValidationError as error:
        raise RecipeError(f"{source}: {describe(error)}") from error
