"""Read ranges of dates: two ends, as in “Oct 12-14”, or one period, as in “next week”."""

from datetime import date

from .context import Context
from .dates import resolved
from .days import Day, shifted
from .grammar import either, rule

LONGEST_RANGE = 183  # days, where the year has to be inferred

rule("bare_day", "the? <day_number>")(lambda number: Day(number=number))
either("range_end", "<day>", "<nth_day>")


@rule(
    "date",
    "[range_end] <to> [day]",
    "[range_end] <to> [nth_day] <no_noun>",
    "[bare_day] <to> [calendar_day]",
    "[calendar_day] <to> [bare_day] <no_noun>",
    "between [range_end] <and> [range_end]",
    "between [bare_day] <and> [calendar_day]",
    "[nth_day] <and> [calendar_day]",
    "[calendar_day] <and> [nth_day] <no_noun>",
)
def _range(first: Day, link: bool, last: Day, *_: str, context: Context) -> tuple[str, str] | None:
    """Resolve the end that says more, and count the other from it, so that they are in order."""
    if context.is_change and first.detail == last.detail:
        return None
    gap = 0 if first.number and last.number else 1  # “Monday to Monday” lasts a week
    if last.detail > first.detail or (last.detail == first.detail and context.is_past):
        end = resolved(last, context)
        start = (latest := shifted(end, days=-gap)) and first.nearest(latest, backwards=True)
    else:
        start = resolved(first, context)
        end = (earliest := shifted(start, days=gap)) and last.nearest(earliest)
    if not (start and end and start <= end):
        return "", ""
    is_likely = (first.year and last.year) or (end - start).days <= LONGEST_RANGE
    return (str(start), str(end)) if is_likely else ("", "")


def _period(start: date | None, months: int = 0, days: int = 0) -> str:
    end = shifted(start, months, days - 1)
    return f"{start}/{end}" if end else ""


@rule("period", "<step> week|weekend|month|year")
def _stepped_period(step: int, context: Context) -> str:
    today, unit = context.now.date(), context.words.split()[-1]
    if unit.endswith("year"):
        return _period(shifted(today.replace(month=1, day=1), 12 * step), months=12)
    if unit.endswith("month"):
        return _period(shifted(today.replace(day=1), step), months=1)
    monday = shifted(today, days=7 * step - today.weekday())
    if unit.endswith("week"):
        return _period(monday, days=7)
    is_clear = step < 1 or today.weekday() >= 5  # on a Tuesday, “next weekend” may be this one
    return _period(shifted(monday, days=5), days=2) if is_clear else ""


@rule("period", "<month> <in_year>")
def _month_of_year(month: int, year: int) -> str:
    return _period(Day(year, month, 1).nearest(date.min), months=1)


@rule("date", "<period>")
def _whole_period(period: str, context: Context) -> str:
    """Keep the words of “early next week”, and of “the last week”, which may be seven days."""
    return "" if context.follows("the|of|(?:early|earlier|mid|later?)(?:-| in)?") else period
