"""Find numbers, amounts, dates, times and e-mail addresses, with no marked examples.

Patterns say where one may be, and a library says what it means. Words are read in English only.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime

import regex

from ..examples.entities import Span, valid_spans, without_overlaps
from .built_in_dates import dates, times

_EMAIL = regex.compile(
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.\p{L}{2,24}\b"
)
_DIGITS = regex.compile(
    r"(?<![\p{Latin}\d_#]|\d[.,:/-]|\p{Latin}-)(?:(?<!\S)-)?(?>[0-9]{1,15}(?:[.,][0-9]{1,6}){0,4})"
    r"(?![\p{Latin}\d_]|[:/]\d|-\d{3})"
)
_WORD = regex.compile(r"\p{L}+(?:-\p{L}+)?|\S")
# “One” is more often a pronoun: “the blue one”, “which one”.
_PRONOUN_ONE = regex.compile(
    r"\b(?:the|this|that|which|no|any|each|another|an?|my|your)(?: \p{L}+)? $",
    regex.I | regex.REVERSE,
)
_CURRENCIES = {
    "dollar": "$", "buck": "$", "euro": "€", "pound": "£", "quid": "£", "rupee": "₹", "rs": "₹",
    "yen": "¥", "cent": "cent",
}  # fmt: skip
_CODES = "usd|eur|gbp|inr|jpy|cad|aud|chf|cny"
_CURRENCY_BEFORE = regex.compile(rf"(\p{{Sc}}|\b(?:{_CODES}|rs))\.? ?$", regex.I | regex.REVERSE)
_CURRENCY_AFTER = regex.compile(
    rf" ?(?:(\p{{Sc}})(?! ?\d)|({_CODES}|{'|'.join(_CURRENCIES)})s?\b(?! of))", regex.I
)
LOOK_BACK = 40  # characters


def find_built_in(text: str, kinds: Collection[str], now: datetime | None = None) -> list[Span]:
    """A number that is part of a date, a time, an amount or an address is not also a number."""
    if not kinds:
        return []
    numbers = sorted([*_in_digits(text), *_in_words(text)], key=lambda span: span.start)
    emails = (
        Span("email", one.start(), one.end(), one[0].lower()) for one in _EMAIL.finditer(text)
    )
    ranked = [*emails, *_amounts(text, numbers), *dates(text), *times(text), *numbers]
    return list(valid_spans(text, (s for s in without_overlaps(text, ranked) if s.entity in kinds)))


def _in_digits(text: str) -> Iterator[Span]:
    from price_parser.parser import parse_number

    for found in _DIGITS.finditer(text):
        digits = found[0].removeprefix("-")
        # The library would read “0.125” as thousands, and a code such as 007 keeps its zeros.
        number = digits if regex.fullmatch(r"\d+|0\.\d+", digits) else parse_number(digits)
        if number is not None:
            yield Span(
                "number", found.start(), found.end(), f"{'-' * (digits != found[0])}{number}"
            )


@dataclass
class _Token:
    """A word, as text2num takes it."""

    word: str

    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def _in_words(text: str) -> Iterator[Span]:
    from text_to_num import find_numbers

    words = list(_WORD.finditer(text))
    tokens = [_Token(word[0].lower() if word[0].isascii() else ".") for word in words]
    for found in find_numbers(tokens, "en", 0):
        start, end = words[found.start].start(), words[found.end - 1].end()
        is_one = text[start:end].lower() == "one"
        is_pronoun = is_one and _PRONOUN_ONE.search(text, max(0, start - LOOK_BACK), start)
        if not (found.is_ordinal or is_pronoun or end - start == 1):  # it reads “o” as a zero
            yield Span("number", start, end, found.text)


def _amounts(text: str, numbers: list[Span]) -> Iterator[Span]:
    for _, start, end, value in numbers:
        before = _CURRENCY_BEFORE.search(text, max(0, start - LOOK_BACK), start)
        if unit := before or _CURRENCY_AFTER.match(text, end):
            name = unit[unit.lastindex]
            currency = _CURRENCIES.get(name.lower(), name.upper())
            yield Span(
                "amount", min(start, unit.start()), max(end, unit.end()), f"{value} {currency}"
            )
