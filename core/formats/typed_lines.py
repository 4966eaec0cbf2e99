"""Read lines typed as “text, intent” or “intent, text”, in which other commas belong to the text."""

import re

from ..errors import TenshotError
from .decoding import lines_of
from .reading import HEADERS, AmbiguousFileError, Reading
from .tables.grid import TEXT_NAMES, Row, header_key, names_both_columns
from .tables.marks import extract_markup
from .tables.scores import MARGIN, ODD_ROW, Column, score_columns, score_header

Pair = tuple[str, str]  # a text and its intent


def are_typed_lines(text: str) -> bool:
    """Return False for a table: it has another separator, more columns or a cell of many lines."""
    lines = list(filter(str.strip, lines_of(text)))
    commas, *others = (sum(mark in line for line in lines) for mark in ",;|")
    names = lines[0].split(",") if lines else []
    is_csv = names_both_columns(Row("", names)) and (len(names) > 2 or '"' in text)
    return "\t" not in text and commas >= max(others) and not is_csv


def read_typed_lines(text: str, intent: str) -> Reading:
    """Read each line as an example of `intent` or, without one, of the intent that it names."""
    lines = {n: line for n, line in enumerate(lines_of(text), 1) if line.strip()}
    pairs = {}
    if not intent.strip():
        cut = {n: line for n, line in lines.items() if "," in line}
        pairs = dict(zip(cut, _cut_at_intents(list(cut.values())), strict=True))
    reading = Reading("Pasted lines")
    for number, line in lines.items():
        if pair := pairs.get(number, (line, intent)):
            reading.add(f"Line {number}", *pair)
    if not reading.examples:
        raise TenshotError(
            "No line has both a text and an intent; "
            "end each with a comma and its intent, or name one intent for all of them."
        )
    extract_markup(reading)
    return reading


def _cut_at_intents(lines: list[str]) -> list[Pair | None]:
    """Return each line's text and intent in the order that scores best, and None for a header."""
    text_first = [_pair(*line.rsplit(",", 1)) for line in lines]
    intent_first = [_pair(*line.split(",", 1)[::-1]) for line in lines]
    if not lines:
        return []
    if names_both_columns(Row("", text_first[0])):
        pairs = text_first if header_key(text_first[0][0]) in TEXT_NAMES else intent_first
        return [None, *pairs[1:]]
    # The box asks for the text first, so that order wins a tie and the other needs a clear lead.
    lead = _score(intent_first) - _score(text_first)
    if 0 < lead < 4 * MARGIN:
        cause = f"In “{lines[0].strip()[:80]}”, it is not clear which part is the intent"
        raise AmbiguousFileError(cause, "intent_column", {"1": "the first", "2": "the last"})
    pairs = intent_first if lead > 0 else text_first
    (text, intent), *below = pairs
    if score_header([text], intent, [other for _, other in below]) >= ODD_ROW:
        cause = f"The first line, “{lines[0].strip()[:80]}”, may be a header"
        raise AmbiguousFileError(cause, "header", HEADERS)
    return [*pairs]


def _pair(text: str, intent: str) -> Pair:
    text, intent = (re.sub(r'^"([^"]*)"$', r"\1", part.strip()) for part in (text, intent))
    return text, intent


def _score(pairs: list[Pair]) -> float:
    return score_columns(Column([text for text, _ in pairs]), Column([name for _, name in pairs]))
