"""The bodies that only HTTP has. A single text's are in `judou.requests` and `judou.results`."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from judou.api.errors import Problem
from judou.requests import PunctuateRequest, Restoration, UnderstandRequest
from judou.results import Punctuated, Understood


class BatchRequest(BaseModel, extra="forbid"):
    """Its items are checked one by one, so that a bad one spares the rest."""

    items: list[Any]


class PunctuateBatch(BatchRequest):
    items: list[PunctuateRequest]


class UnderstandBatch(BatchRequest):
    items: list[UnderstandRequest]


class Failure(BaseModel):
    error: Problem


class PunctuatedBatch(BaseModel):
    results: list[Punctuated | Failure] = Field(description="One for each item, in order.")


class UnderstoodBatch(BaseModel):
    results: list[Understood | Failure] = Field(description="One for each item, in order.")


class Status(BaseModel):
    status: Literal["ok"]


class ModelInfo(BaseModel):
    name: str
    version: int
    task: str
    checksum: str = Field(description="The SHA-256 of the graph in use.")
    device: str = Field(description="Where the graph really runs: `cpu` or `cuda`.")
    precision: str
    labels: list[str]
    restore: list[Restoration] = Field(description="The names that `restore` may have.")
    fluent: bool = Field(description="Whether a request may ask it for `fluent` text.")
    window_size: int
    scores: dict[str, dict[str, float]]
    ontology: str | None = Field(description="The checksum of the domain's ontology.")


class Limits(BaseModel):
    max_characters: int
    max_items: int
    max_hints: int
    max_terms: int
    max_body_bytes: int
    max_file_bytes: int
    deadline: float
    file_deadline: float


class Models(BaseModel):
    models: list[ModelInfo]
    punctuator: str = Field(description="The one that answers a request which names none.")
    limits: Limits
    reload_errors: list[str] = Field(description="Why newer files are not in service.")
