"""Recipes: the TOML files that say what to train."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    Field,
    PositiveFloat,
    PositiveInt,
    SerializeAsAny,
    ValidationError,
    field_validator,
    model_validator,
)

from judou.errors import JudouError, describe
from judou.runtime.bundle import Bundle
from judou.runtime.manifest import Task
from judou.runtime.store import DEFAULT_PUNCTUATOR, list_bundles

BUILT_IN_RECIPES = Path(__file__).parent / "recipes"
USER_DATA = "data"
"""The corpus name that stands for the file given with `--data`."""

Share = Annotated[float, Field(ge=0, le=1)]
Times = Annotated[float, Field(ge=0)]


class RecipeError(JudouError):
    """A recipe is missing or malformed."""


class Section(BaseModel, frozen=True, extra="forbid"):
    pass


class NetworkSettings(Section, frozen=True):
    """The `[model]` table. Each kind of network adds its own fields."""

    kind: str
    dropout: Share = 0.1
    characters: str | None = None
    """A corpus of characters to add to the vocabulary, beyond those of the training text."""


class Stage(Section):
    corpora: Annotated[dict[str, PositiveFloat], Field(min_length=1)]
    """How many times over each corpus is read in an epoch."""
    epochs: PositiveInt
    learning_rate: PositiveFloat
    head_boost: PositiveFloat = 1.0
    """How many times faster the head learns. It starts untrained, which holds a short run back."""
    embedding_boost: PositiveFloat = 1.0
    """The same for embeddings, of which a batch reaches only a few."""
    optimizer: Literal["adamw", "muon"] = "adamw"
    """`muon` is for hidden matrices; the other weights still use AdamW."""
    utterance_weight: PositiveFloat = 1.0
    """Of an utterance-level head's loss, whose few and noisy labels can drown out the units'."""
    weight_decay: Annotated[float, Field(ge=0)] = 0.01
    batch_size: PositiveInt = 32
    batch_units: PositiveInt = 2048
    least_batches: PositiveInt = 1
    """A small corpus is read again until an epoch has this many batches."""
    keep: Literal["best", "last"] = "best"
    """`last` suits a validation set too small to tell the late epochs apart."""
    with_held_out: bool = False
    """A tagger's stage also learns the held-out turns. Nothing is then tuned on them."""
    batches: PositiveInt | None = None
    """A budget for all epochs together. The schedule shrinks to fit it."""
    minutes: PositiveFloat | None = None
    """The same in time, which makes a run unrepeatable."""


class Augmentation(Section):
    """Extra examples for a tagger in each epoch, as shares of the real turns."""

    joined: Times = 0.0
    swapped: Times = 0.0
    renamed: Times = 0.0
    misheard: Times = 0.0
    templated: Times = 0.0
    small_talk: Times = 0.0
    small_talk_corpora: list[str] = []
    borrowed: Times = 0.0
    """From the corpora that the domain file borrows."""
    other_topics: Times = 0.0
    """Built-in requests on topics that the domain is not about, as out-of-domain turns."""
    fillers: Times = 0.0
    listed: Share = 0.0
    """The share of all examples that show which names a client's lists hold."""


class Recipe(Section):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    task: Task
    description: str | None = None
    """Added to the model card."""
    seed: int = 1
    window_size: Annotated[int, Field(ge=12, le=160)] = 128
    model: SerializeAsAny[NetworkSettings]
    start_from: str | None = None
    """A built-in bundle, NAME or NAME@VERSION, to go on from. Only its dropouts may be changed."""
    denoising: Stage | None = None
    """Before tagging, learn to write the manual transcript from the ASR text."""
    stages: Annotated[list[Stage], Field(min_length=1)]
    validation: list[str] = []
    """Corpora used only to pick checkpoints and thresholds."""
    held_out: dict[str, Share] = {}
    """The share of a training corpus that is set aside for the same purpose."""
    readable: bool = False
    """Also teach a punctuator 、, ！ and capitals."""
    single_utterances: bool = False
    """Show a punctuator no running text, as the paper does."""
    single_share: Share = 0.78
    """Otherwise, the share of examples that are one sentence, and not a run of them."""
    domain: str | None = None
    """A tagger's domain file: a built-in name or a path."""
    augmentation: Augmentation = Augmentation()

    @field_validator("model", mode="before")
    @classmethod
    def _read_settings_of_kind(cls, table: Any) -> Any:
        from judou_export.models.kinds import NETWORKS  # torch takes seconds to import

        kind = str(table.get("kind")) if isinstance(table, dict) else None
        if kind not in NETWORKS:
            raise ValueError(f"its kind must be one of: {', '.join(NETWORKS)}")
        return NETWORKS[kind].settings_type.model_validate(table)

    @model_validator(mode="after")
    def _check_name(self) -> Self:
        if self.name == DEFAULT_PUNCTUATOR and self.task != "punctuation":
            raise ValueError(f"a tagger cannot be named {DEFAULT_PUNCTUATOR!r}")
        return self

    @property
    def corpora(self) -> list[str]:
        stages = filter(None, [self.denoising, *self.stages])
        return list(dict.fromkeys(name for stage in stages for name in stage.corpora))


def read_toml(name: str, built_in: Path) -> dict[str, object]:
    """Read a built-in file by its name, or any other by its path."""
    known = {file.stem: file for file in built_in.glob("*.toml")}
    try:
        return tomllib.loads(known.get(name, Path(name)).read_text("utf-8-sig"))
    except FileNotFoundError as error:
        choices = ", ".join(sorted(known))
        raise RecipeError(f"{name} is neither a file nor one of: {choices}") from error
    except (OSError, ValueError, RecursionError) as error:
        raise RecipeError(f"{name}: {error}") from error


def load_recipe(source: str, **overrides: object) -> Recipe:
    fields = read_toml(source, BUILT_IN_RECIPES) | overrides
    if parent := fields.get("start_from"):
        inherited = built_in_bundle(str(parent)).manifest.recipe
        own = fields.get("model")
        dropouts = {k: v for k, v in own.items() if "dropout" in k} if isinstance(own, dict) else {}
        fields["model"] = inherited["model"] | dropouts
        fields["readable"] = inherited.get("readable", False)
    try:
        return Recipe.model_validate(fields)
    except ValidationError as error:
        raise RecipeError(f"{source}: {describe(error)}") from error


def built_in_bundle(reference: str) -> Bundle:
    """Find NAME@VERSION, or the highest version of NAME."""
    name, _, version = reference.partition("@")
    if version and not version.isdecimal():
        raise RecipeError(f"{reference!r} does not end in a version number")
    bundles = list_bundles(None, {name: int(version)} if version else {})
    if name not in bundles:
        raise RecipeError(f"{name!r} is not one of the built-in bundles: {', '.join(bundles)}")
    return bundles[name]
