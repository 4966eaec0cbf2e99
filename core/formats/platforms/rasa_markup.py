"""Rasa's entity markup within one example."""

import json
import re

from ...examples.entities import Marked, Span, join_pieces, pieces_of, split_role, with_role
from .entity_fitting import one_line
from .parts import records_in

# [text](entity), [text]{...} and [text][{...}, {...}]. Each part stops at its own opening
# bracket, which keeps the search linear.
ENTITY = re.compile(r"\[([^\[\]]+)\](?:\(([^()]+)\)|(\{[^{}]+\}|\[ *\{[^\[\]]+\]))")
_BRACKET = re.compile(r"[\[\]{}]")


def read_markup(typed: str) -> Marked:
    """Groups are dropped, and of several entities on the same words the first stays."""
    pieces, done = [], 0
    for found in ENTITY.finditer(typed):
        entity, _, value = found[2].partition(":") if found[2] else _from_json(found[3])
        pieces += [(typed[done : found.start()], "", ""), (found[1], entity.strip(), value.strip())]
        done = found.end()
    return join_pieces([*pieces, (typed[done:], "", "")])


def _from_json(label: str) -> tuple[str, str, str]:
    try:
        parsed = json.loads(label, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        parsed = None
    first = next(iter(records_in(parsed if isinstance(parsed, list) else [parsed])), {})
    entity, value = (
        v if isinstance(v := first.get(key), str) else "" for key in ("entity", "value")
    )
    return with_role(entity.strip(), first.get("role")), ":", value


def can_mark(text: str, span: Span) -> bool:
    """Rasa has no escape: it would take an open “[” before the words as their start."""
    before = text[: span.start]
    is_open = before.rfind("[") > before.rfind("]")
    return not (is_open or before.endswith("]") or {"[", "]"} & set(text[span.start : span.end]))


def write_markup(marked: Marked) -> str:
    """A span that Rasa could not read is written as plain words."""
    spans = [span for span in marked.spans if can_mark(marked.text, span)]
    return "".join(_piece(*piece) for piece in pieces_of(marked.text, spans))


def _piece(words: str, entity: str, value: str) -> str:
    if not entity:
        return words
    if not value and re.fullmatch(r"[\w.-]+", entity):
        return f"[{words}]({entity})"
    label = dict(
        zip(("entity", "role", "value"), (*split_role(entity), one_line(value)), strict=True)
    )
    label = {key: part for key, part in label.items() if part}
    inside = json.dumps(label, ensure_ascii=False)[1:-1]
    escaped = _BRACKET.sub(lambda found: f"\\u{ord(found[0]):04x}", inside)
    return f"[{words}]{{{escaped}}}"
