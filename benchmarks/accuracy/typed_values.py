"""Score typed values on Microsoft's Recognizers-Text specs.

A case is one entity of a spec, read from its own words as a slot's value would be. The grammar was
written with the `development` half. Keep the other half unread: it only ever prints totals.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from math import isclose
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import regex
import typer

from judou.values.reading import read_value
from judou.values.typed import ValueType

SPECS = (
    "Number/Chinese/NumberModel.json",
    "Number/Chinese/OrdinalModel.json",
    "NumberWithUnit/Chinese/CurrencyModel.json",
    "DateTime/Chinese/DateTimeModel.json",
)
TYPES: dict[str, ValueType] = {
    "number": "number",
    "ordinal": "ordinal",
    "currency": "money",
    "duration": "duration",
    **dict.fromkeys(("date", "time", "datetime", "daterange"), "time"),
}
# The specs call a year, a month or a week a range. Other ranges are not one of our types.
ONE_PERIOD = regex.compile(r"[\dX]{4}(-\d\d)?(-W\d\d)?")


class Case(NamedTuple):
    text: str
    type: ValueType
    now: datetime
    answers: list[dict[str, Any]]
    """The specs list each reading of an ambiguous time. Any of them is right."""


def read_cases(folder: Path, development: bool) -> Iterator[Case]:
    for name in SPECS:
        for spec in json.loads((folder / name).read_text("utf-8-sig")):
            if (hashlib.sha256(spec["Input"].encode()).digest()[0] % 2 == 0) != development:
                continue
            now = spec.get("Context", {}).get("ReferenceDateTime", "2016-11-07T00:00:00")
            for entity in spec["Results"]:
                kind = entity["TypeName"].removeprefix("datetimeV2.")
                resolution = entity.get("Resolution") or {}
                answers = resolution.get("values", [resolution])
                if kind in TYPES and (kind != "daterange" or all(map(is_one_period, answers))):
                    yield Case(
                        entity["Text"], TYPES[kind], datetime.fromisoformat(f"{now[:19]}Z"), answers
                    )


def is_one_period(answer: dict[str, Any]) -> bool:
    return "Mod" not in answer and bool(ONE_PERIOD.fullmatch(answer["timex"]))


def is_right(case: Case, answer: dict[str, Any]) -> bool:
    typed = read_value(case.text, case.type, case.now)
    expected = answer.get("value") or answer.get("start")
    if typed is None or expected in (None, "not resolved"):
        return typed is None and expected in (None, "not resolved")
    if isinstance(typed.value, str):
        day, clock = typed.value.removesuffix("+00:00").split("T")
        return expected in (clock, f"{day} {clock}") or (expected, clock) == (day, "00:00:00")
    return (
        bool(regex.fullmatch(r"[-+.\dEe]+", expected))
        and isclose(typed.value, float(expected), rel_tol=1e-12)
        and answer.get("isoCurrency", typed.currency) == typed.currency
    )


def main(
    corpora: Annotated[Path, typer.Option(envvar="JUDOU_CORPORA", help="A corpus mirror.")],
    development: Annotated[bool, typer.Option(help="Score that half, and list misses.")] = False,
) -> None:
    cases, right = Counter[str](), Counter[str]()
    for case in read_cases(corpora / "microsoft/Recognizers-Text/Specs", development):
        cases.update([case.type, "all"])
        if any(is_right(case, answer) for answer in case.answers):
            right.update([case.type, "all"])
        elif development:
            print(case.text, case.answers, read_value(case.text, case.type, case.now))
    print("| Type | Cases | Right |\n|---|---|---|")
    for name in [*dict.fromkeys(TYPES.values()), "all"]:
        print(f"| {name} | {cases[name]} | {right[name] / cases[name]:.1%} |")
