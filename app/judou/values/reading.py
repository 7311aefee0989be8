"""Reading a slot's words as a typed value."""

from datetime import datetime
from fractions import Fraction

from judou.values.durations import read_duration
from judou.values.money import read_money
from judou.values.quantities import ROUGH, read_digits, read_number, read_ordinal
from judou.values.times import Time, read_time
from judou.values.typed import TypedValue, ValueType
from judou.values.wording import fold_value


def read_value(text: str, type: ValueType, now: datetime) -> TypedValue | None:
    """Return None unless all of `text` is one value of the type. Times are in the zone of `now`."""
    words = fold_value(text)
    match type:
        case "time" | "past_time" if time := read_time(words, now, past=type == "past_time"):
            return _typed_time(time, type)
        case "digits" if digits := read_digits(words):
            return TypedValue(type, digits)
        case _ if ROUGH.search(words):  # 三十几 is no more 30 than it is 39
            return None
        case "number" if (number := read_number(words)) is not None:
            return TypedValue(type, _plain(number))
        case "ordinal" if ordinal := read_ordinal(words):
            return TypedValue(type, ordinal)
        case "duration" if (seconds := read_duration(words)) is not None:
            return TypedValue(type, _plain(seconds))
        case "money" if money := read_money(words):
            return TypedValue(type, _plain(money.amount), currency=money.currency)
    return None


def _typed_time(time: Time, type: ValueType) -> TypedValue:
    return TypedValue(
        type,
        _iso(time.start),
        grain=time.grain,
        end=_iso(time.end) if time.end else None,
        alternatives=tuple(map(_iso, time.alternatives)),
    )


def _iso(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def _plain(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 else float(number)
