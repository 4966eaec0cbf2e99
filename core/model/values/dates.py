"""Read single dates. A `named_day` stands by itself, and a `day` may also count from one."""

from datetime import date

from .context import Context
from .days import UNCLEAR, Day, shifted
from .durations import Length
from .grammar import either, lexicon, rule, shape

_MONTHS = (
    "january jan, february feb, march mar, april apr, may, june jun, july jul, august aug, "
    "september sept sep, october oct, november nov, december dec"
)
_WEEKDAYS = "monday, tuesday tues tue, wednesday, thursday thurs thu, friday fri, saturday, sunday"

lexicon("month", {names: number for number, names in enumerate(_MONTHS.split(","), 1)})
lexicon("weekday", {names: number for number, names in enumerate(_WEEKDAYS.split(","))})
lexicon("short_weekday", {"mon": 0, "wed": 2, "sat": 5, "sun": 6})  # alone, these are other words
lexicon("step", {"this current": 0, "next": 1, "last previous": -1})
lexicon("direction", {"after from": 1, "before": -1})
shape("day_number", r"(\d\d?)(?:st|nd|rd|th)?", int)
shape("four_digits", r"(?:19|20)\d\d", int)
shape("two_digits", r"\d\d", int)
lexicon("century", {"nineteen": 19, "twenty": 20})
either("any_weekday", "<weekday>", "<short_weekday>")
either("year", "<four_digits>")
rule("year", "<century> <two_digits>")(lambda century, rest: 100 * century + rest)
rule("year", "<step> year")(lambda step, context: context.now.year + step)
either("in_year", ",|of|in|-|/? <year>")


# Days of the calendar


@rule("calendar_day", "the? <day_number> day? of|-|/|.? <month> <in_year>?")
def _day_and_month(number: int, month: int, year: int | None, context: Context) -> Day | None:
    is_verb = context.words == "one may" or (month == 5 and context.precedes("be|have|i|not"))
    return None if is_verb else Day(year, month, number)


@rule(
    "calendar_day",
    "<month> .|-|/? the? <day_number> <in_year>?",
    "<month> ,? on the <nth> <in_year>?",
)
def _month_and_day(month: int, number: int, year: int | None) -> Day:
    return Day(year, month, number)


@rule("calendar_day", "the? <day_number> day? of <step> month", "the? <nth> <step> month")
def _day_of_month(number: int, step: int, context: Context) -> Day:
    return Day.of(shifted(context.now.date(), step))._replace(number=number)


@rule("calendar_day", "<step> month ,? on? the <nth>")
def _month_and_its_day(step: int, number: int, context: Context) -> Day:
    return _day_of_month(number, step, context)


def _in_either_order(first: str, mark: str, second: str, year: str) -> Day:
    """Read 25/12/2027. 12/05/2027 could be two days, and 25/12/87 lacks its century."""
    month, number = sorted([int(first), int(second)])
    if not 1 <= month <= 12 or month < number <= 12 or 50 <= int(year) < 100:
        return UNCLEAR
    return Day(int(year if len(year) == 4 else f"20{year}"), month, number)


shape("year_last", r"([0-3]?\d)([./-])([0-3]?\d)\2((?:19|20)?\d\d)", _in_either_order)
shape("year_first", r"(\d{4})[./-](0?[1-9]|1[0-2])[./-](\d\d?)", lambda *ymd: Day(*map(int, ymd)))
either("calendar_day", "<year_last>", "<year_first>")
rule("calendar_day", "<four_digits> ,|-|/? <month> -|/? <day_number>")(Day)


@rule("nth_day", "the <nth>", "the <nth> day? of the month")
def _nth_day(number: int) -> Day | None:
    return Day(number=number) if number <= 31 else None


# Days that count from today

either("named_day", "<calendar_day>")
rule("named_day", "<weekday>")(lambda weekday: Day(weekday=weekday))
rule("days_ahead", "today|tonight|tonite", "this morning|afternoon|evening")(lambda: 0)
rule("days_ahead", "tomorrow|tmrw")(lambda: 1)
rule("days_ahead", "yesterday", "last night")(lambda: -1)


@rule("named_day", "<days_ahead>")
def _from_today(days: int, context: Context) -> Day:
    return Day.of(shifted(context.now.date(), days=days))


@rule("named_day", "this? <any_weekday> ,|.|-? <calendar_day>", "<any_weekday> ,? <nth_day>")
def _with_weekday(weekday: int, day: Day) -> Day:
    return day._replace(weekday=weekday) if day.number else day


@rule("named_day", "<calendar_day> ,? <weekday>")
def _before_weekday(day: Day, weekday: int) -> Day:
    return _with_weekday(weekday, day)


@rule("named_day", "<any_weekday> ,|of? <step> week")
def _weekday_of_week(weekday: int, step: int, context: Context) -> Day:
    return _from_today(7 * step + weekday - context.now.weekday(), context)


@rule("named_day", "<step> week ,|on? <any_weekday>")
def _week_and_weekday(step: int, weekday: int, context: Context) -> Day:
    return _weekday_of_week(weekday, step, context)


@rule("named_day", "<step> <any_weekday>")
def _stepped_weekday(step: int, weekday: int, context: Context) -> Day:
    """Read “next Friday” only where the coming Friday is also that of next week."""
    today = context.now.date()
    if step == 0:
        return Day.of(Day(weekday=weekday).nearest(today, bool(context.is_past)))
    is_clear = step * (weekday - today.weekday()) <= 0
    return _weekday_of_week(weekday, step, context) if is_clear else UNCLEAR


@rule("named_day", "this? coming|upcoming|past <any_weekday>")
def _closest_weekday(weekday: int, context: Context) -> Day:
    step = -1 if "past" in context.words else 1
    start = shifted(context.now.date(), days=step)
    return Day.of(start and Day(weekday=weekday).nearest(start, step < 0))


either("day", "<named_day>")


@rule("day", "<length> <direction> <named_day>")
def _offset(length: Length, direction: int, day: Day, context: Context) -> Day | None:
    # “For 3 days from Monday” and “2 nights from Monday” start on Monday.
    is_stay = context.follows("for") or " night" in context.words
    if is_stay or length.seconds or length.months % 1:
        return None
    months, days = direction * int(length.months), direction * int(length.days)
    return Day.of(shifted(resolved(day, context), months, days))


@rule("day", "in <length>", "in? <length> from now", "<length> ago")
def _offset_from_today(length: Length, context: Context) -> Day | None:
    direction = -1 if context.words.endswith("ago") else 1
    return _offset(length, direction, Day.of(context.now.date()), context._replace(before=""))


@rule("day", "the? day <direction> <named_day>")
def _adjacent_day(direction: int, day: Day, context: Context) -> Day:
    return Day.of(shifted(resolved(day, context), days=direction))


# Normal forms


def resolved(day: Day, context: Context) -> date | None:
    """Return the next such day, or the last one in a sentence about the past."""
    today = context.now.date()
    if day == Day(weekday=today.weekday()):  # on a Friday, “Friday” is today or a week away
        return None
    is_past = False if day.year else context.is_past
    return None if is_past is None else day.nearest(today, is_past)


@rule("date", "<day>", "[nth_day] <no_noun>")
def _date(day: Day, *_: str, context: Context) -> str | None:
    is_choice = context.words.startswith(("the first", "the second", "the third")) and not day.month
    if is_choice and not context.follows("on|by|until|till|from|since"):  # “I'll take the second”
        return None
    return str(resolved(day, context) or "")
