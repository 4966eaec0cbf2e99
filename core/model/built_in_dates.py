"""Dates and times of day in a message. dateparser gives their values."""

from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any

import regex

from ..examples.entities import Span

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_ORDINAL = (
    r"(?:(?:twenty|thirty)[ -])?(?:first|second|third|fifth|eighth|ninth|twelfth|twentieth|thirtieth"
    r"|(?:four|six|seven|ten|eleven|(?:thir|four|fif|six|seven|eigh|nine)teen)th)"
)
_DAY, _YEAR = rf"(?:[0-3]?\d(?:st|nd|rd|th)?|{_ORDINAL})", r"(?:,? (?:19|20)\d\d)?"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_SMALL = r"(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
_STRETCH = rf"(?:\d{{1,3}}|a|{_SMALL}) (?:day|week|month|year)s?"
_DATE = regex.compile(
    rf"\b(?:(?:{_WEEKDAY},? (?:the )?)?(?P<named>{_DAY} (?:of )?{_MONTH}{_YEAR}(?! (?:be|have|i)\b)"
    rf"|{_MONTH}\.? (?:the )?{_DAY}(?!:){_YEAR})"
    r"|(?<![./-])(?:\d{4}-\d\d-\d\d|(?P<numeric>\d\d?(?P<mark>[./-])\d\d?(?P=mark)(?:19|20)?\d\d))(?![./-]\d)"
    rf"|day (?:after tomorrow|before yesterday)|today|tomorrow|yesterday|in {_STRETCH}|{_STRETCH} ago"
    rf"|(?:(?:next|last) )?{_WEEKDAY}|(?:next|last) (?:week|month))\b",
    regex.IGNORECASE | regex.ASCII,
)
_TIME = regex.compile(
    rf"(?<![\d:.])\b(?:(?:\d\d?(?:[:.][0-5]\d)?|{_SMALL}) ?(?:[ap]m\b|[ap]\.m\b\.?)"
    rf"|(?:[01]?\d|2[0-3]):[0-5]\d\b(?!:)|noon\b|midnight\b|(?:\d\d?|{_SMALL}) o['’]?clock\b)",
    regex.IGNORECASE | regex.ASCII,
)
_LOOKS_BACK = regex.compile(
    r"\b(?:since|was|were|\w+[^\We]ed|paid|sent|bought) (?:\w+ ){0,4}$", regex.I
)


def dates(text: str) -> Iterator[Span]:
    """In ISO form. One whose day and month could be either way round keeps its words."""
    for found in _DATE.finditer(text):
        if found["numeric"]:
            days = {_parsed(found[0], "future", order) for order in ("DMY", "MDY")}
        else:
            is_past = _LOOKS_BACK.search(text[max(0, found.start() - 60) : found.start()])
            days = {_parsed(found["named"] or found[0], "past" if is_past else "future")}
        if values := {day.date().isoformat() for day in days if day}:
            yield Span("date", found.start(), found.end(), values.pop() if len(values) == 1 else "")


def times(text: str) -> Iterator[Span]:
    """On the 24-hour clock. “5 o'clock” could be morning or afternoon, and keeps its words."""
    for found in _TIME.finditer(text):
        if found[0].lower().endswith("clock"):
            yield Span("time", found.start(), found.end())
        elif moment := _parsed(found[0], "future"):
            yield Span("time", found.start(), found.end(), f"{moment:%H:%M}")


def _parsed(words: str, direction: str, order: str = "MDY") -> datetime | None:
    from text_to_num import alpha2digit

    in_digits = alpha2digit(words.lower(), "en", 0)
    moment: datetime | None = _parser(direction, order).get_date_data(in_digits).date_obj
    return moment


@cache
def _parser(direction: str, order: str) -> Any:
    from dateparser.date import DateDataParser

    settings = {"PREFER_DATES_FROM": direction, "DATE_ORDER": order}
    return DateDataParser(languages=["en"], settings=settings)
