"""`manifest.json`: what a bundle holds and how it was made."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BaseModel, Field, PositiveInt

from judou.text.modes import Mode

FORMAT_VERSION = 1

Task: TypeAlias = Literal["punctuation", "understanding"]
Precision: TypeAlias = Literal["fp32", "fp16", "int8"]
GraphDevice: TypeAlias = Literal["any", "cpu", "cuda"]


class BundleFile(BaseModel):
    file: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    sha256: str


class Graph(BundleFile):
    device: GraphDevice
    batchable: bool
    """False if a text's scores would depend on the others in its batch."""


class SpecialTokens(BaseModel):
    start: int
    end: int
    pad: int
    unknown: int


class ClosedValue(BaseModel):
    """One meaning of a slot that has few, and the ways to say it."""

    canonical: str | int
    wordings: list[str]


class CorpusCredit(BaseModel):
    name: str
    source: str
    licence: str
    credit: str


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    task: Task
    scorer: Literal["token-classifier", "generative"] = "token-classifier"
    labels: Annotated[list[str], Field(min_length=1)]
    window_size: PositiveInt
    tokenizer: BundleFile
    special_tokens: SpecialTokens
    graphs: Annotated[dict[Precision, Graph], Field(min_length=1)]
    mark_biases: dict[Mode, dict[str, float]] = {}
    """Added to a punctuator's log-probabilities, by label, before it chooses."""
    least_confidence: float = 0.0
    """A tagger's spans below this are dropped."""
    calibration: tuple[float, float] = (1.0, 0.0)
    """The slope and intercept, in log-odds, from a span's confidence to the one reported."""
    closed_values: dict[str, list[ClosedValue]] = {}
    recipe: dict[str, Any]
    seed: int
    corpora: list[CorpusCredit]
    scores: dict[str, dict[str, float]] = {}
