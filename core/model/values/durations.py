"""Read lengths of time, as ISO 8601 durations."""

from decimal import Decimal
from typing import NamedTuple

from .context import Context
from .grammar import either, lexicon, rule
from .numbers import HALF, decimal_text

MINUTE, HOUR, DAY = 60, 3600, 86_400  # seconds


class Length(NamedTuple):
    """A length of time in three parts, as neither a month nor a day always lasts as long."""

    months: Decimal = Decimal(0)
    days: Decimal = Decimal(0)
    seconds: Decimal = Decimal(0)


def _times(count: Decimal, unit: Length) -> Length:
    days, part_of_day = divmod(count * unit.days, 1)
    return Length(count * unit.months, days, count * unit.seconds + part_of_day * DAY)


lexicon(
    "unit",
    {
        "second seconds sec secs": Length(seconds=Decimal(1)),
        "minute minutes min mins": Length(seconds=Decimal(MINUTE)),
        "hour hours hr hrs h": Length(seconds=Decimal(HOUR)),
        "day days night nights": Length(days=Decimal(1)),
        "week weeks wk wks": Length(days=Decimal(7)),
        "fortnight fortnights": Length(days=Decimal(14)),
        "month months": Length(months=Decimal(1)),
        "year years yr yrs": Length(months=Decimal(12)),
    },
)


@rule("units", "<count> -? <unit>")
def _counted(count: Decimal, unit: Length, context: Context) -> Length | None:
    return _times(count, unit) if count < 10**6 and not context.precedes("-?old|-?hand") else None


@rule("units", "a|an <unit>")
def _single(unit: Length, context: Context) -> Length | None:
    """Refuse a rate, as in “twice a day” or “$50 a night”, and the ordinal in “a second card”."""
    is_rate = context.follows(r"once|twice|times|\d[\d.,]*(?: ?[\p{L}\p{Sc}]+)?(?<! in| for| and)")
    return None if is_rate or context.words == "a second" else unit


rule("units", "a? quarter of? an? hour")(lambda: Length(seconds=Decimal(15 * MINUTE)))
rule("units", "<figure> <unit> and a? half")(lambda count, unit: _times(count + HALF, unit))
rule("units", "a|an <unit> and a? half")(lambda unit: _times(1 + HALF, unit))
either("length", "<units>")


@rule("length", "<units> and|,? <units>", "<units> and|,? <units> ,? and? <units>")
def _summed(*parts: Length) -> Length | None:
    if list(parts) != sorted(set(parts), reverse=True):  # the largest unit comes first
        return None
    return Length(*(sum(column, Decimal(0)) for column in zip(*parts, strict=True)))


@rule("duration", "<length>")
def _duration(length: Length) -> str:
    if length.months % 1:
        return ""
    years, months = divmod(length.months, 12)
    hours, seconds = divmod(length.seconds, HOUR)
    minutes, seconds = divmod(seconds, MINUTE)
    days, time = _parts(Y=years, M=months, D=length.days), _parts(H=hours, M=minutes, S=seconds)
    return f"P{days}T{time}" if time else f"P{days or '0D'}"


def _parts(**counts: Decimal) -> str:
    return "".join(f"{decimal_text(count)}{letter}" for letter, count in counts.items() if count)


either("count_of_units", "[number] -? <unit>")
