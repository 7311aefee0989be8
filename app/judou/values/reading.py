"""Read a slot's words as a typed value."""

from datetime import datetime
from fractions import Fraction

from judou.values.durations import read_duration
from judou.values.money import read_money
from judou.values.quantities import read_number, read_ordinal
from judou.values.times import read_time
from judou.values.typed import TypedValue, ValueType


def read_value(text: str, type: ValueType, now: datetime) -> TypedValue | None:
    """Give None unless all of `text` is one value of the type. Times are in the zone of `now`."""
    match type:
        case "number" if (number := read_number(text)) is not None:
            return TypedValue(type, _plain(number))
        case "ordinal" if ordinal := read_ordinal(text):
            return TypedValue(type, ordinal)
        case "time" if time := read_time(text, now):
            return TypedValue(type, time.start.isoformat(timespec="seconds"), grain=time.grain)
        case "duration" if (seconds := read_duration(text)) is not None:
            return TypedValue(type, _plain(seconds))
        case "money" if money := read_money(text):
            return TypedValue(type, _plain(money.amount), currency=money.currency)
    return None


def _plain(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 else float(number)
