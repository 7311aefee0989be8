"""A stretch of the calendar, and arithmetic on months."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from judou.values.typed import Grain

MONTHS = {"year": 12, "quarter": 3, "month": 1}


class Period(NamedTuple):
    start: date
    grain: Grain
    end: date | None = None
    """The day after a period that is not one unit of its grain, such as a weekend."""

    def days(self) -> list[date]:
        """Return the days on which a time of day can fall. A week or a month offers none."""
        count = (self.end - self.start).days if self.end else 1
        return [self.start + timedelta(day) for day in range(count) if self.grain == "day"]


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))
