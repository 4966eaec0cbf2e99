"""Do calendar arithmetic on dates that a message gives only in part."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import MAXYEAR, MINYEAR, date, timedelta
from typing import NamedTuple


class Day(NamedTuple):
    """What a message says of a day. “The 15th” has only a number, and “Monday” only a weekday."""

    year: int | None = None
    month: int | None = None
    number: int | None = None
    weekday: int | None = None  # Monday is 0

    @classmethod
    def of(cls, day: date | None) -> "Day":
        return cls(day.year, day.month, day.day) if day else UNCLEAR

    @property
    def detail(self) -> int:
        return sum(part is not None for part in (self.year, self.month, self.number))

    def nearest(self, start: date, backwards: bool = False) -> date | None:
        """Return the first such day from `start`, or None if it has none or the wrong weekday."""
        step = -1 if backwards else 1
        if self.number is None:
            if self.weekday is None:
                return None
            return shifted(start, days=step * (step * (self.weekday - start.weekday()) % 7))
        for year, month in self._months(start, step):
            if MINYEAR <= year <= MAXYEAR and 1 <= self.number <= monthrange(year, month)[1]:
                day = date(year, month, self.number)
                if self.year or step * (day - start).days >= 0:
                    return day if self.weekday in (None, day.weekday()) else None
        return None

    def _months(self, start: date, step: int) -> Iterator[tuple[int, int]]:
        if self.year and self.month:
            yield self.year, self.month
        elif self.month:
            yield from ((start.year + step * years, self.month) for years in range(9))
        else:
            yield from (month_after(start, step * months) for months in range(3))


UNCLEAR = Day()


def month_after(day: date, months: int) -> tuple[int, int]:
    year, month = divmod(12 * day.year + day.month - 1 + months, 12)
    return year, month + 1


def shifted(day: date | None, months: int = 0, days: int = 0) -> date | None:
    """Return a later or earlier day, or None beyond the calendar. A month from 31 May is 30 June."""
    if day is None:
        return None
    year, month = month_after(day, months)
    try:
        return date(year, month, min(day.day, monthrange(year, month)[1])) + timedelta(days)
    except (ValueError, OverflowError):
        return None
