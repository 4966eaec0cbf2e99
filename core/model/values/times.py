"""Read times of day. A time is held as its possible readings, in minutes after midnight."""

from datetime import UTC, timedelta
from itertools import product

from .context import Context
from .durations import Length
from .grammar import either, keep_words, lexicon, rule, shape

Readings = frozenset[int]
HALF_DAY, DAY = 12 * 60, 24 * 60
_NO_DAY_PART = "good|a|per|one|1"  # “good morning”, “per night”


def _readings(hour: str, minute: str | int = 0) -> Readings | None:
    """Return both halves of the day for “7:30”, and one for “07:30” or “19:30”."""
    if int(hour) > 23 or int(minute) > 59:
        return None
    minutes = 60 * int(hour) + int(minute)
    is_24_hour = hour.startswith("0") or int(hour) > 12
    return frozenset([minutes] if is_24_hour else [minutes, (minutes + HALF_DAY) % DAY])


def _within(readings: Readings, first_hour: int) -> Readings:
    """Return the reading in the twelve hours from `first_hour`. “07:30 pm” has one, “19:30 am” none."""
    twelve_hours_on = {minutes + HALF_DAY for minutes in readings if 60 <= minutes < HALF_DAY}
    start = 60 * first_hour
    return frozenset(time for time in readings | twelve_hours_on if (time - start) % DAY < HALF_DAY)


# The hour at which each one's twelve hours begin
lexicon("meridiem", {"am": 0, "pm": 12})
lexicon("day_part", {"morning": 0, "afternoon": 11, "evening": 13, "night tonight tonite": 17})

lexicon("noon", {"noon midday": frozenset([HALF_DAY]), "midnight": frozenset([0])})
lexicon("past", {"past after": 1, "to before till": -1})
shape("hour", r"\d\d?", _readings)
shape("with_colon", r"(\d\d?):(\d\d)(?::00)?", _readings)
shape("without_colon", r"(\d\d?)\.?(\d\d)", _readings)
shape("minute", r"[0-5]\d")
either("minutes", "<minute>", "oh|o <digit_or_two>")
either("at", "at|around|about|by|from|between|before|after|until|till", "at around|about")

# A face is what a clock shows. Only some faces are a time with no more said.
either("sure_face", "<with_colon> oclock?", "<hour> oclock")
either("face", "<sure_face>", "<hour>", "<without_colon>")
rule("face", "<digit_or_two> -? <minutes>")(_readings)

either("exact", "<sure_face>", "<noon>")
rule("exact", "<face> <meridiem>")(_within)
rule("exact", "<face> <noon>")(lambda face, noon: face & noon or None)  # 12 noon
rule("offset", "half past")(lambda: 30)
rule("offset", "a? quarter <past>")(lambda direction: 15 * direction)


@rule("offset", "<digit_or_two> minute|minutes|min|mins? <past>")
def _offset(minutes: str, direction: int, context: Context) -> int | None:
    """Refuse the range in “5 to 6” and the count in “for 10 after 6”, which look the same."""
    if "min" not in context.words and not context.words.endswith("past"):
        is_range = direction < 0 and int(minutes) <= 12 and not context.follows("at")
        if minutes not in ("5", "10", "20", "25") or is_range or context.follows("for"):
            return None
    return int(minutes) * direction if int(minutes) < 60 else None


@rule("offset_time", "<offset> <exact>", "<offset> <hour>")
def _shifted(offset: int, readings: Readings) -> Readings:
    return frozenset((minutes + offset) % DAY for minutes in readings)


# A clock is a time by itself, and a loose one needs a part of the day.
either("loose", "<exact>", "<offset_time>", "<face>")
either("clock", "<exact>", "<offset_time>")
rule("clock", "<loose> in the? early|late? <day_part>", "<loose> at|early|late <day_part>")(_within)


rule("after_day_part", "<day_part> ,? <at>? <loose>")(lambda hour, _, time: _within(time, hour))
either("any_time", "<clock>", "<face>")
rule("on_day_part", "this|last|on? <named_day>? <day_part>")(lambda _, first_hour: first_hour)


def _normal_form(readings: Readings) -> str:
    return "{:02}:{:02}".format(*divmod(min(readings), 60)) if len(readings) == 1 else ""


rule("time", "<clock>")(_normal_form)
keep_words("time", "five|ten to <clock>")  # a time or a range


@rule("time", "[after_day_part] <no_noun>")
def _after_day_part(time: Readings, _: str, context: Context) -> str | None:
    is_date_too = context.words.startswith("toni")
    return None if is_date_too or context.follows(_NO_DAY_PART) else _normal_form(time)


@rule("time", "<day_part> ,? <at>? [any_time] <no_noun>")
def _after_day(first_hour: int, at: bool, time: Readings, _: str, context: Context) -> str | None:
    """Read the time in “tonight at 7”, where the part of the day belongs to the date."""
    return None if context.follows(_NO_DAY_PART) else _normal_form(_within(time, first_hour))


@rule("time", "[clock] <on_day_part>", "at|around|by|until [face] <on_day_part>")
def _before_day(time: Readings, first_hour: int) -> str:
    return _normal_form(_within(time, first_hour))


@rule("time", "in <length>", "<length> from now", "<length> ago")
def _from_now(length: Length, context: Context) -> str | None:
    if length.months or length.days or not 60 <= length.seconds < 60 * DAY:
        return "" if length.seconds else None
    offset = timedelta(seconds=int(length.seconds)) * (-1 if context.words.endswith("ago") else 1)
    # By way of UTC, as the clocks may change in between.
    return f"{(context.now.astimezone(UTC) + offset).astimezone(context.now.tzinfo):%H:%M}"


@rule(
    "time",
    "<day_part>? from? [any_time] <to> [clock] <on_day_part>?",
    "<day_part>? from? [clock] <to> [face] <on_day_part>? <no_noun>",
    "<day_part>? between [any_time] <and> [clock] <on_day_part>?",
    "<day_part>? between [clock] <and> [face] <on_day_part>? <no_noun>",
    "<day_part>? from [face] <to> [face] <on_day_part>",
    "<day_part> from|between? [face] <to> [face] <on_day_part>? <no_noun>",
)
def _range(
    before: int | None, starts: Readings, link: bool, ends: Readings, after: int | None, *_: str,
    context: Context,
) -> tuple[str, str] | None:  # fmt: skip
    """Take the readings that make the shortest range, so that “3 to 5pm” starts at 15:00."""
    is_party_size = context.follows("for") and len(starts) > 1  # “a table for 2 until 7pm”
    if context.is_change or is_party_size:
        return None
    if before is not None and len(starts) > 1:
        starts = _within(starts, before)
    if after is not None and len(ends) > 1:
        ends = _within(ends, after)
    if not (starts and ends and 1 in (len(starts), len(ends))):
        return "", ""
    start, end = min(product(starts, ends), key=lambda pair: (pair[1] - pair[0] - 1) % DAY)
    return _normal_form(frozenset([start])), _normal_form(frozenset([end]))
