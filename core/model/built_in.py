"""Find numbers, amounts, dates, times, durations and e-mail addresses, with no marked examples.

The rules are in `values`. This module chooses among the phrases that they match.
"""

from collections.abc import Collection, Iterator
from datetime import datetime

import regex

from ..examples.entities import Span, valid_spans, without_overlaps
from .values.grammar import ValueParser

# Each kind's symbol in the grammar. The first wins a tie.
SYMBOLS = {kind: kind for kind in ("amount", "date", "time", "duration", "ordinal", "number")}
# “In ten minutes” is a time. For a bot that asks for no times, it holds a duration or a number.
INNER_SYMBOLS = {"duration": "duration", "ordinal": "ordinal", "number": "count_of_units"}

_EMAIL = regex.compile(
    r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,5}\.\p{L}{2,24}\b"
)
# A phrase neither starts nor ends inside a code, such as AB-1234 or 555-0100.
_OPEN_LEFT = regex.compile(r"(?<![\p{Latin}\d_#]|\d[.,:/-]|\p{Latin}-(?=\d))")
_OPEN_RIGHT = regex.compile(r"(?![\p{Latin}\d_]|[:/]\d|-\d{3})")
_DIGITS_ONLY = regex.compile(r"[\d.:/-]+")


def find_built_in(text: str, kinds: Collection[str], now: datetime | None = None) -> list[Span]:
    """Return the values of these kinds. Relative ones count from `now`, or from the local clock.

    A number that is part of a date, a time, an amount or an address is not also a number.
    """
    if not kinds:
        return []
    parser = ValueParser(text, now or datetime.now())
    emails = [
        Span("email", found.start(), found.end(), found[0].lower())
        for found in _EMAIL.finditer(text)
    ]
    chosen = without_overlaps(text, [*emails, *_leftmost(_phrases(text, parser, SYMBOLS))])
    ranked = [span for span in chosen if span.entity in kinds or span.entity == "email"]
    inner = {kind: symbol for kind, symbol in INNER_SYMBOLS.items() if kind in kinds}
    ranked += _leftmost(_phrases(text, parser, inner))
    return list(valid_spans(text, (s for s in without_overlaps(text, ranked) if s.entity in kinds)))


def _phrases(text: str, parser: ValueParser, symbols: dict[str, str]) -> list[list[Span]]:
    """Return each phrase's spans: earlier first, then longer, then with more context."""
    tokens, ranked = parser.tokens, []
    for start in range(len(tokens) - 1):
        for kind, symbol in symbols.items():
            for value, end, entities in parser.matches(symbol, start):
                places = entities or [(start, end - 1)]
                values = value if isinstance(value, tuple) else [value]
                spans = [
                    Span(kind, tokens[first].start, tokens[last].end, normal_form)
                    for (first, last), normal_form in zip(places, values, strict=True)
                ]
                if _is_readable(text, spans, parser.language):
                    ranked.append(((spans[0].start, -spans[-1].end, start - end), spans))
    return [spans for _, spans in sorted(ranked, key=lambda pair: pair[0])]


def _is_readable(text: str, spans: list[Span], language: str) -> bool:
    if not (_OPEN_LEFT.match(text, spans[0].start) and _OPEN_RIGHT.match(text, spans[-1].end)):
        return False
    # The rules for the other kinds are English: German “um 5 am Montag” is not at 5 a.m.,
    # and the “10:30” of “10:30 Uhr abends” would pass for a value.
    return (
        language == "en"
        or spans[0].entity in ("number", "amount")
        or all(s.value and _DIGITS_ONLY.fullmatch(text, s.start, s.end) for s in spans)
    )


def _leftmost(phrases: list[list[Span]]) -> Iterator[Span]:
    done = 0
    for spans in phrases:
        if spans[0].start >= done:
            yield from spans
            done = spans[-1].end
