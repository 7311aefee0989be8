"""The fields of a recipe, which is a TOML file that says what to train."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, model_validator

from judou.errors import JudouError
from judou.runtime.manifest import Task
from judou.runtime.store import DEFAULT_PUNCTUATOR
from judou_export.network_settings import ModelSettings, Share

USER_DATA = "data"
"""The corpus name that stands for the file given with `--data`."""

Times = Annotated[float, Field(ge=0)]


class RecipeError(JudouError):
    """A recipe is missing or malformed."""


class Section(BaseModel, frozen=True, extra="forbid"):
    pass


class Stage(Section):
    corpora: Annotated[dict[str, PositiveFloat], Field(min_length=1)]
    """How many times over each corpus is read in an epoch."""
    epoch_units: PositiveInt | None = None
    """A punctuator's epoch has this many units, and `corpora` then gives their proportions."""
    verbatim: Share | None = None
    """In place of the recipe's share."""
    epochs: PositiveInt
    learning_rate: PositiveFloat
    decay: Annotated[float, Field(ge=0, le=0.97)] = 0.97
    """The learning rate falls to zero over this last share of the stage."""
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
    blend: Share = 0.0
    """The stage ends with this share of the weights that it began with, and so forgets less."""
    with_held_out: bool = False
    """A tagger's stage also learns the held-out turns. Nothing is then tuned on them."""
    batches: PositiveInt | None = None
    """A budget for all epochs together. The schedule shrinks to fit it."""
    minutes: PositiveFloat | None = None
    """The same in time, which makes a run unrepeatable."""
    core_minutes: PositiveFloat | None = None
    """The same in processor time, summed over the cores."""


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
    """Written turns of domains that this one is not like, as out-of-domain turns."""
    replies: Times = 0.1
    """Written turns that say yes, no or "again", alone and before a request."""
    refused: Times = 0.0
    """Turns that refuse a whole request."""
    chosen: Times = 0.0
    """Written replies to a question or a list, with this domain's values."""
    asked: Share = 0.1
    """The share of all other examples that are shown as following a question."""
    fillers: Times = 0.0
    corrected: Times = 0.0
    """Turns in which the speaker takes a value back and gives another."""
    negated: Times = 0.0
    """Turns that refuse a value."""
    bare: Times = 0.0
    """A value alone, as the answer to a question."""
    noise: Times = 0.0
    """Strings of unrelated characters, as out-of-domain turns."""
    typed: Share = 0.0
    """The share of all examples that show where the grammar reads a time, number or amount."""
    listed: Share = 0.0
    """The share of all examples that show which names a client's lists hold."""


class Recipe(Section):
    name: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    task: Task
    description: str | None = None
    """Added to the model card."""
    seed: int = 1
    window_size: Annotated[int, Field(ge=12, le=256)] = 128
    model: ModelSettings
    start_from: str | None = None
    """A bundle, NAME or NAME@VERSION, to go on from. Only its dropouts may be changed."""
    rehearsed: list[str] = []
    """Corpora on which a punctuator keeps that bundle's answers, so that it does not forget."""
    denoising: Stage | None = None
    """Before tagging, learn to write the manual transcript from the ASR text."""
    stages: Annotated[list[Stage], Field(min_length=1)]
    validation: list[str] = []
    """Corpora used only to pick checkpoints and thresholds."""
    held_out: dict[str, Share] = {}
    """The share of a training corpus that is set aside for the same purpose."""
    folds: Annotated[int, Field(ge=2)] | None = None
    """Instead of `held_out`, score and calibrate a tagger by cross-validation."""
    readable: bool = False
    """Also teach a punctuator 、, ！ and capitals."""
    fluency: bool = False
    """Also teach a punctuator which units are hesitations, stutters or abandoned starts."""
    verbatim: Share = 0.0
    """The share of a punctuator's text that is given such disfluencies, and homophones."""
    turn_end: bool = False
    """Also teach a punctuator whether the speaker has finished."""
    single_utterances: bool = False
    """Show a punctuator no running text, as the paper does."""
    single_share: Share = 0.78
    """Otherwise, the share of examples that are one sentence, and not a run of them."""
    domain: str | None = None
    """A tagger's domain file: a built-in name or a path."""
    augmentation: Augmentation = Augmentation()
    bio_tags: bool = False
    """Give a tagger one head of `B-action-slot` tags, as the paper does, and one intent a turn."""

    @model_validator(mode="after")
    def _check_name(self) -> Self:
        if self.name == DEFAULT_PUNCTUATOR and self.task != "punctuation":
            raise ValueError(f"a tagger cannot be named {DEFAULT_PUNCTUATOR!r}")
        return self

    @property
    def corpora(self) -> list[str]:
        stages = filter(None, [self.denoising, *self.stages])
        return list(dict.fromkeys(name for stage in stages for name in stage.corpora))
