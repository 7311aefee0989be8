"""The typed value that a slot's words stand for."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

ValueType = Literal["number", "ordinal", "time", "duration", "money", "digits", "past_time"]
Grain = Literal["second", "minute", "hour", "day", "week", "month", "quarter", "year"]

_LEFT_OUT_IF_EMPTY = Field(exclude_if=lambda value: not value)


@dataclass(frozen=True, slots=True)
class TypedValue:
    type: ValueType
    value: int | float | str
    """An ordinal is negative from the end, a time is ISO 8601, and a duration is in seconds.

    Digits are a string, which keeps its leading zeros.
    """
    grain: Annotated[Grain | None, _LEFT_OUT_IF_EMPTY] = None
    """The smallest unit in which a time was given."""
    currency: Annotated[str | None, _LEFT_OUT_IF_EMPTY] = None
    """The ISO 4217 code of an amount of money."""
    end: Annotated[str | None, _LEFT_OUT_IF_EMPTY] = None
    """The end of a span of time, such as 今晚 or 七点到九点. `value` is then its start."""
    alternatives: Annotated[tuple[str, ...], _LEFT_OUT_IF_EMPTY] = ()
    """The other readings of an hour that was said without its half of the day, likeliest first."""
