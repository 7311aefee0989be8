"""The `[model]` table of a recipe, for each kind of network. Reading one needs no torch."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

Share = Annotated[float, Field(ge=0, le=1)]


class NetworkSettings(BaseModel, frozen=True, extra="forbid"):
    kind: str
    dropout: Share = 0.1
    characters: str | None = None
    """A corpus of characters to add to the vocabulary, beyond those of the training text."""


class BiLstmSettings(NetworkSettings, frozen=True):
    kind: Literal["bilstm"]
    embedding_size: PositiveInt = 128
    han_vectors: str | None = None
    """A BERT checkpoint, or a built-in bundle, whose embeddings start Han characters off."""
    word_vectors: str | None = None
    """The same for Latin words."""
    freeze_vectors: bool = False
    vocabulary_size: PositiveInt = 12_000
    hidden_size: PositiveInt = 160
    layers: PositiveInt = 2
    bigram_buckets: NonNegativeInt = 0
    bigram_size: PositiveInt = 32
    unit_dropout: Share = 0.0
    """How often a unit's whole vector is withheld in training."""
    bigram_dropout: Share = 0.25
    """The same for a bigram. Rare ones would let the model recite its corpora."""


class CheckpointSettings(NetworkSettings, frozen=True):
    checkpoint: str
    latin_pieces: PositiveInt = 12_000
    """How many of the checkpoint's Latin word pieces to keep. Other scripts go altogether."""


class GenerativeSettings(CheckpointSettings, frozen=True):
    kind: Literal["generative"]


class TransformerSettings(CheckpointSettings, frozen=True):
    kind: Literal["transformer"]
    layers: PositiveInt | None = None
    """Keep only this many of the checkpoint's lower layers."""
    frozen_layers: NonNegativeInt = 0
    """Leave this many lower layers and the embeddings as they are, which trains faster."""
    start: str | None = None
    """Built-in changes to the checkpoint that a tagger starts from, such as `many-domains`."""
    int8_only: bool = False
    """Store the weights in eight bits alone, for the smallest bundle."""


ModelSettings: TypeAlias = Annotated[
    BiLstmSettings | GenerativeSettings | TransformerSettings, Field(discriminator="kind")
]
