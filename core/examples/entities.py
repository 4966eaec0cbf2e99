"""Define entities: values inside a text, such as a date or an order number."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import regex

BUILT_IN = ("number", "amount", "date", "time", "duration", "ordinal", "email")
# As Rasa writes it. A web address in the brackets makes it a Markdown link, which stays.
_MARKUP = regex.compile(
    r"\[([^\[\]\n]{1,500})\]\((?!\w+://|www\.)([\w@.-]{1,100}(?:/[\w@.-]{1,100})?)(?::([^()\n]+))?\)"
)


class Span(NamedTuple):
    entity: str  # with its role, if it has one, as in “city/from”
    start: int
    end: int  # exclusive
    value: str = ""  # what the words stand for, where that is not the words themselves


class Marked(NamedTuple):
    text: str
    spans: tuple[Span, ...]  # in order, and not overlapping


class ListedValue(NamedTuple):
    entity: str
    value: str
    synonyms: tuple[str, ...] = ()


class EntityPattern(NamedTuple):
    entity: str
    pattern: str  # a regular expression


class Annotations(NamedTuple):
    """Holds all that a model learns its entities from. It is false if there is none of it."""

    marked: tuple[Marked, ...] = ()  # by the text of an example
    values: tuple[ListedValue, ...] = ()
    patterns: tuple[EntityPattern, ...] = ()
    built_in: tuple[str, ...] = ()  # those of BUILT_IN to find with no marking

    def __bool__(self) -> bool:
        return any(self)

    @classmethod
    def from_stored(cls, stored: Sequence[Any]) -> "Annotations":
        """Rebuild annotations from the nested lists that JSON makes of them."""
        marked, values, patterns, built_in = stored
        return cls(
            tuple(Marked(text, tuple(Span(*span) for span in spans)) for text, spans in marked),
            tuple(ListedValue(name, value, tuple(others)) for name, value, others in values),
            tuple(EntityPattern(*pattern) for pattern in patterns),
            tuple(built_in),
        )


NO_ANNOTATIONS = Annotations()


def with_role(entity: str, role: object) -> str:
    """Return the name under which an entity is marked in this role, which may be none."""
    role = role.strip() if isinstance(role, str) else ""
    return f"{entity}/{role}" if entity and role else entity


def split_role(name: str) -> tuple[str, str | None]:
    """Return the entity and the role that a marked name stands for."""
    entity, _, role = name.partition("/")
    return (entity, role) if entity and role else (name, None)


def without_roles(marked: Marked) -> Marked:
    spans = (span._replace(entity=split_role(span.entity)[0]) for span in marked.spans)
    return Marked(marked.text, tuple(spans))


def shared_name(names: Iterable[str]) -> str:
    """Return the entity of which these are all roles, or "" if they are several entities."""
    entities = {split_role(name)[0] for name in names}
    return entities.pop() if len(entities) == 1 else ""


def valid_spans(text: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Return the spans in order, trimmed of spaces. Of two that overlap, the earlier or longer stays."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        words = text[span.start : span.end]
        start = span.start + len(words) - len(words.lstrip())
        end = start + len(words.strip())
        is_inside = 0 <= span.start <= start < end <= span.end <= len(text)
        if span.entity and is_inside and not (kept and start < kept[-1].end):
            kept.append(Span(span.entity, start, end, span.value * (span.value != text[start:end])))
    return tuple(kept)


def without_overlaps(text: str, ranked: Iterable[Span]) -> Iterator[Span]:
    """Yield the spans that overlap none that is ranked before them."""
    taken = bytearray(len(text))
    for span in ranked:
        if not any(taken[span.start : span.end]):
            taken[span.start : span.end] = b"\1" * (span.end - span.start)
            yield span


def join_pieces(pieces: Iterable[tuple[str, str, str]]) -> Marked:
    """Join pieces into a text. Each is its words, their entity or "", and their value or ""."""
    parts, spans, size = [], [], 0
    for words, entity, value in pieces:
        spans.append(Span(entity, size, size + len(words), value))
        parts.append(words)
        size += len(words)
    text = "".join(parts)
    return Marked(text, valid_spans(text, spans))


def pieces_of(text: str, spans: Sequence[Span]) -> list[tuple[str, str, str]]:
    """Cut a text at its spans' edges, which is the reverse of `join_pieces`."""
    pieces, done = [], 0
    for entity, start, end, value in spans:
        pieces += [(text[done:start], "", ""), (text[start:end], entity, value)]
        done = end
    return [piece for piece in [*pieces, (text[done:], "", "")] if piece[0]]


def from_markup(typed: str, pattern: Any = _MARKUP) -> Marked:
    """Read `[words](entity)` and `[words](entity:value)`, or a pattern with those three groups."""
    pieces, done = [], 0
    for found in pattern.finditer(typed):
        pieces += [(typed[done : found.start()], "", ""), found.groups("")]
        done = found.end()
    return join_pieces([*pieces, (typed[done:], "", "")])


def to_markup(text: str, spans: Sequence[Span]) -> str:
    return "".join(
        f"[{words}]({entity}{':' * bool(value)}{value})" if entity else words
        for words, entity, value in pieces_of(text, spans)
    )
