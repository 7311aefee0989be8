"""What a slot's words stand for."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

ValueType = Literal["number", "ordinal", "time", "duration", "money"]
Grain = Literal["second", "minute", "hour", "day", "week", "month", "quarter", "year"]


@dataclass(frozen=True, slots=True)
class TypedValue:
    type: ValueType
    value: int | float | str
    """An ordinal is negative from the end, a time is ISO 8601, and a duration is in seconds."""
    grain: Annotated[Grain | None, Field(exclude_if=lambda grain: grain is None)] = None
    """How exactly a time was given."""
    currency: Annotated[str | None, Field(exclude_if=lambda currency: currency is None)] = None
    """An ISO 4217 code."""
