"""`manifest.json`: what a bundle holds and how it was made."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, Field, FiniteFloat, PositiveFloat, PositiveInt, model_validator

from judou.scoring import ACTIONS, ASKED_SLOT, BOUNDS, MARKS, MODE, NEXT_MARK, SLOTS, TAGS
from judou.text.languages import Language
from judou.text.marks import KIND_LABELS
from judou.text.modes import MODES, Mode
from judou.values.typed import ValueType

FORMAT_VERSION = 4

Task: TypeAlias = Literal["punctuation", "understanding"]
ScorerKind: TypeAlias = Literal["token-classifier", "generative"]
Tokenisation: TypeAlias = Literal["unit", "subword"]
Precision: TypeAlias = Literal["fp32", "fp16", "int8"]
GraphDevice: TypeAlias = Literal["any", "cpu", "cuda"]


class BundleFile(BaseModel):
    file: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    sha256: str


class Graph(BundleFile):
    device: GraphDevice
    batchable: bool
    """False if a text's scores would depend on the others in its batch."""


class Input(BaseModel):
    """An integer for each unit, which the graph takes beside the tokens."""

    labels: Annotated[list[str], Field(min_length=1)]
    tensor: str


class Head(BaseModel):
    level: Literal["unit", "utterance"]
    labels: Annotated[list[str], Field(min_length=1)]
    tensor: str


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


class TrainingRecord(BaseModel, frozen=True):
    """How much training the weights have had, over all runs that led to them."""

    stages: int = 0
    """How many of the recipe's stages are finished."""
    core_minutes: float = 0.0
    units: int = 0


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    task: Task
    scorer: ScorerKind = "token-classifier"
    inputs: dict[str, Input]
    heads: dict[str, Head]
    window_size: PositiveInt
    tokenizer: BundleFile
    tokenisation: Tokenisation = "unit"
    """With `subword`, a token may span several units, and the graph returns a row for each unit."""
    special_tokens: SpecialTokens
    graphs: Annotated[dict[Precision, Graph], Field(min_length=1)]
    weights: BundleFile | None = None
    """The file that holds the graphs' weights, if they share them."""
    mark_biases: dict[Mode, dict[str, float]] = {}
    """Added to a punctuator's log-probabilities, by label, before it chooses."""
    restraint: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 5.0
    """The most log-odds by which a punctuator holds back new marks in well punctuated text."""
    fluency_threshold: Annotated[float, Field(gt=0, lt=1)] = 0.5
    """Fluent text drops a unit when the `fluency` head gives `drop` more than this probability."""
    turn_end_bias: FiniteFloat = 0.0
    """Added to the log-odds that a turn has ended, since half of the training turns are cut."""
    weak_languages: list[Language] = []
    """On validation data in these, the model was over a point worse than the compact one."""
    least_confidence: float = 0.0
    """A tagger's spans below this are dropped."""
    calibration: tuple[float, float] = (1.0, 0.0)
    """The slope and intercept, in log-odds, from a span's confidence to the one reported."""
    intent_temperature: PositiveFloat = 1.0
    """What intent scores are divided by, so that their confidence is a probability."""
    out_of_domain_bias: float = 0.0
    """Added to the log-odds of `out_of_domain`, which a tagger of few turns gives too readily."""
    intent_cues: dict[str, dict[str, FiniteFloat]] = {}
    """For a tagger of few turns, the log-odds that each unit of a turn adds to each intent."""
    reply_intents: dict[str, str] = {}
    """The domain's own name for `affirm`, `negate` or `repeat`, where it has one."""
    closed_values: dict[str, list[ClosedValue]] = {}
    slot_types: dict[str, ValueType] = {}
    synonyms: dict[str, str] = {}
    """The canonical value of a wording, in any slot."""
    recipe: dict[str, Any]
    seed: int
    corpora: list[CorpusCredit]
    training: TrainingRecord | None = None
    scores: dict[str, dict[str, float]] = {}

    @property
    def main_head(self) -> str:
        return MARKS if self.task == "punctuation" else BOUNDS if BOUNDS in self.heads else TAGS

    @property
    def labels(self) -> list[str]:
        """A punctuator's marks, or the BIO tags that a tagger's heads can spell."""
        if self.main_head != BOUNDS:
            return self.heads[self.main_head].labels
        slots = [slot for slot in self.heads[SLOTS].labels if slot != ASKED_SLOT]
        kinds = [f"{action}-{slot}" for action in self.heads[ACTIONS].labels for slot in slots]
        return ["O", *(f"{position}-{kind}" for kind in kinds for position in "BI")]

    @model_validator(mode="after")
    def _check_heads(self) -> Self:
        for name in (BOUNDS, SLOTS, ACTIONS) if self.main_head == BOUNDS else [self.main_head]:
            if name not in self.heads or self.heads[name].level != "unit":
                raise ValueError(f"a bundle for {self.task} needs the unit head {name!r}")
        return self


def upgrade(fields: dict[str, Any]) -> dict[str, Any]:
    """Read a format-1 manifest, whose graph has one input and one head. Others need nothing."""
    if fields.get("format_version", 1) != 1:
        return fields
    punctuator = fields.get("task") == "punctuation"
    name, labels, head = (MODE, MODES, MARKS) if punctuator else (NEXT_MARK, KIND_LABELS, TAGS)
    return fields | {
        "format_version": 2,
        "restraint": fields.get("restraint", 0),  # a pinned bundle keeps its answers
        "inputs": {name: {"labels": labels, "tensor": "token_type_ids"}},
        "heads": {head: {"level": "unit", "labels": fields.get("labels"), "tensor": "logits"}},
    }
