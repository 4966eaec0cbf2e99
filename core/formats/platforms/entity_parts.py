"""Read what the platforms say about entities: system types, values, patterns and offsets."""

import re
from collections.abc import Iterable
from typing import Any

from ...examples.entities import EntityPattern, ListedValue, Marked, Span, valid_spans
from ...examples.limits import MAX_VALUES, check_amount
from ..reading import Reading, tidy
from .parts import text_of

VENDOR = re.compile(r"(?i)(?:sys[.-]|amazon\.|quantity\.)")
# The built-in kinds that system types stand for, by their bare names.
_KINDS = {
    "number numberinteger cardinal": ("number",),
    "currency unitcurrency money amountofmoney": ("amount",),
    "date": ("date",),
    "time": ("time",),
    "datetime datetimev2": ("date", "time"),
    "duration": ("duration",),
    "ordinal ordinalv2": ("ordinal",),
    "email emailaddress": ("email",),
}
KINDS = {name: kinds for names, kinds in _KINDS.items() for name in names.split()}


def bare_type_name(system_type: str) -> str:
    """Return a system type's name without its vendor, case and punctuation."""
    return re.sub("[_-]", "", VENDOR.sub("", system_type[:50], count=1).lower())


def built_in_kinds(system_type: str) -> tuple[str, ...]:
    return KINDS.get(bare_type_name(system_type), ())


def entity_of_type(name: str) -> str:
    """Return the built-in kind that a system type stands for, or else the type's name."""
    kinds = built_in_kinds(name) if VENDOR.match(name) else ()
    return kinds[0] if len(kinds) == 1 else name


def enable_system_type(reading: Reading, name: str) -> None:
    if VENDOR.match(name):
        reading.built_in.update(built_in_kinds(name))


def add_value(reading: Reading, entity: Any, value: Any, synonyms: Iterable[Any] = ()) -> None:
    entity, value = _tidy_entity_text(entity), _tidy_entity_text(value)
    if entity and value:
        forms = dict.fromkeys(map(_tidy_entity_text, synonyms))
        distinct = tuple(form for form in forms if form not in ("", value))
        reading.values.append(ListedValue(entity, value, distinct))
        check_amount(len(reading.values), MAX_VALUES, "values")


def add_pattern(reading: Reading, entity: Any, pattern: Any) -> None:
    if (entity := _tidy_entity_text(entity)) and (pattern := _tidy_entity_text(pattern)):
        reading.patterns.append(EntityPattern(entity, pattern))


def _tidy_entity_text(text: Any) -> str:
    return tidy(text_of(text), "An entity's name or value")


def offset_of(value: Any) -> int:
    try:
        return int(value)
    except (ValueError, OverflowError):
        raise TypeError("not an offset") from None


def with_innermost_spans(
    text: str, spans: Iterable[Span], reading: Reading | None = None
) -> Marked:
    """Return the marked text. Of nested labels, such as a size in an order, the inner one stays."""
    given = sorted(spans, key=lambda span: (span.end, -span.start))
    inner: list[Span] = []
    for span in given:
        if valid_spans(text, [span]) and not (inner and span.start < inner[-1].end):
            inner.append(span)
    if reading and len(inner) < len(given):
        reading.note("Entity labels that overlap a smaller one or miss their text were left out.")
    return Marked(text, valid_spans(text, inner))


def moved_spans(marked: Marked, text: str) -> tuple[Span, ...]:
    """Return the spans' places in a slightly changed text, dropping those whose words changed."""
    if text == marked.text or not marked.spans:
        return marked.spans
    spans = []
    moves: dict[str, dict[int, int]] = {}  # the nth occurrence stays the nth
    for span in marked.spans:
        words = marked.text[span.start : span.end]
        if words not in moves:
            moves[words] = dict(
                zip(_occurrences(words, marked.text), _occurrences(words, text), strict=False)
            )
        if (start := moves[words].get(span.start)) is not None:
            spans.append(span._replace(start=start, end=start + len(words)))
    return valid_spans(text, spans)


def _occurrences(words: str, text: str) -> list[int]:
    return [found.start() for found in re.finditer(f"(?={re.escape(words)})", text)]


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
