"""Read and write Rasa's entity markup within one example."""

import json
import re

from ...examples.entities import Marked, Span, join_pieces, pieces_of, split_role, with_role
from .parts import records_in
from .rules import one_line

# [text](entity), [text]{...} and [text][{...}, {...}]. Each part stops at its own opening
# bracket, which keeps the search linear.
ENTITY = re.compile(r"\[([^\[\]]+)\](?:\(([^()]+)\)|(\{[^{}]+\}|\[ *\{[^\[\]]+\]))")
_BRACKET = re.compile(r"[\[\]{}]")


def from_rasa_markup(typed: str) -> Marked:
    """Return the text and its spans, without groups. Of several on the same words, the first stays."""
    pieces, done = [], 0
    for found in ENTITY.finditer(typed):
        entity, value = found[2].partition(":")[::2] if found[2] else _entity_and_value(found[3])
        pieces += [(typed[done : found.start()], "", ""), (found[1], entity.strip(), value.strip())]
        done = found.end()
    return join_pieces([*pieces, (typed[done:], "", "")])


def _entity_and_value(label: str) -> tuple[str, str]:
    try:
        parsed = json.loads(label, parse_int=str, parse_float=str)
    except (ValueError, RecursionError):
        parsed = None
    first = next(iter(records_in(parsed if isinstance(parsed, list) else [parsed])), {})
    entity, value = (
        v if isinstance(v := first.get(key), str) else "" for key in ("entity", "value")
    )
    return with_role(entity.strip(), first.get("role")), value


def can_mark(text: str, span: Span) -> bool:
    """Return whether no bracket is in the way of a span. Rasa has no escape for one."""
    before = text[: span.start]
    is_open = before.rfind("[") > before.rfind("]")
    return not (is_open or before.endswith("]") or {"[", "]"} & set(text[span.start : span.end]))


def to_rasa_markup(marked: Marked) -> str:
    return "".join(_piece_markup(*piece) for piece in pieces_of(*marked))


def _piece_markup(words: str, name: str, value: str) -> str:
    if not name:
        return words
    if not value and re.fullmatch(r"[\w.-]+", name):
        return f"[{words}]({name})"
    entity, role = split_role(name)
    label = {"entity": entity, "role": role, "value": one_line(value)}
    inside = json.dumps({key: text for key, text in label.items() if text}, ensure_ascii=False)[
        1:-1
    ]
    escaped = _BRACKET.sub(lambda found: f"\\u{ord(found[0]):04x}", inside)
    return f"[{words}]{{{escaped}}}"
