"""Repair the lines of a hand-typed CSV that have stray quotation marks or unquoted separators."""

from collections import Counter
from collections.abc import Collection, Iterator

from ...errors import TenshotError
from ..reading import Reading
from .grid import INTENT_NAMES, TEXT_NAMES, Row, column, header_key, repeats


def repair_quotes(
    rows: list[Row], broken: Collection[int], separator: str, reading: Reading
) -> list[Row]:
    """Cut each `broken` row, which is still one whole line, into as many cells as the others have."""
    widths = Counter(len(row.cells) for n, row in enumerate(rows) if n not in broken)
    width = max(widths, key=lambda count: (widths[count], count), default=0)
    repaired = list(rows)
    for n in sorted(broken):
        place, [line] = rows[n]
        cells = _cells(line, separator, width) if width else None
        is_next_short = n + 1 < len(rows) and n + 1 not in broken and len(rows[n + 1].cells) < width
        if not cells or (line.count('"') % 2 and is_next_short):  # its cell may go on there
            raise TenshotError(
                f"{place} has a quotation mark out of place; "
                "put quotes around the whole text and double those inside it."
            )
        repaired[n] = Row(place, cells)
    first, more = repaired[min(broken)], len(broken) - 1
    reading.note(
        f"{first.place} has a quotation mark out of place, and was read as "
        f"“{', '.join(first.filled)[:80]}”." + f" More lines like it: {more:,}." * bool(more)
    )
    return [row for row in repaired if row.filled]


def _cells(line: str, separator: str, width: int) -> list[str] | None:
    """Return the first way to cut the line that gives `width` cells, if any does."""
    pieces = line.rstrip(f"\r\n {separator}").replace('\\"', '"').split(separator)
    for in_pairs in (True, False):
        cells = list(_joined_within_quotes(pieces, separator, in_pairs))
        if len(cells) == width:
            return list(map(_without_quotes, cells))
    return list(map(_without_quotes, pieces)) if len(pieces) >= width else None


def _joined_within_quotes(pieces: list[str], separator: str, in_pairs: bool) -> Iterator[str]:
    """Yield the cells, where one that opens with a quote runs to a piece that ends with one."""
    held: list[str] = []
    quotes = 0
    for piece in pieces:
        held.append(piece)
        quotes += piece.count('"')
        is_closed = quotes > 1 and piece.rstrip().endswith('"') and not (in_pairs and quotes % 2)
        if is_closed or not held[0].lstrip().startswith('"'):
            yield separator.join(held)
            held, quotes = [], 0
    yield from held


def _without_quotes(cell: str) -> str:
    bare = cell.strip()
    if len(bare) > 1 and bare[0] == bare[-1] == '"':
        return bare[1:-1].replace('""', '"')
    is_unclosed = bare.startswith('"') and bare.count('"') % 2
    return bare[1:].replace('""', '"') if is_unclosed else cell


def rejoin_unquoted(
    rows: list[Row], header_at: int | None, separator: str, reading: Reading
) -> list[Row]:
    """Join a row's surplus cells back into its text, which had commas and no quotes."""
    start = 0 if header_at is None else header_at + 1
    body, names = rows[start:], list(map(header_key, rows[start - 1].cells)) if start else []
    width = len(names) or 2
    regular = [row for row in body if len(row.cells) == width]
    longer = sum(len(row.cells) > width for row in body)
    # Without a header, a title of two cells does not show that the table has two columns.
    is_wider = not regular or (longer > 2 * len(regular) and all(r in body[:3] for r in regular))
    if not longer or (is_wider and not names):
        return rows
    text = next((n for n, name in enumerate(names) if name in TEXT_NAMES), None)
    intent = next((n for n, name in enumerate(names) if name in INTENT_NAMES), None)
    if width == 2 and text is None:
        if intent is None:  # no header, or one in the user's own words
            first, last = (len({row.filled[end] for row in body}) for end in (0, -1))
            intent = 1 if last <= first else 0
        text = 1 - intent
    if text is None or (intent == 0 and not repeats(column(body, 0))):  # a row per intent
        return rows
    known = {row.cell(intent) for row in regular}

    def rejoined(row: Row) -> Row:
        place, cells = row
        if len(cells) <= width:
            return row
        end = text + len(cells) - width + 1
        joined = Row(place, [*cells[:text], separator.join(cells[text:end]), *cells[end:]])
        if intent is not None and intent > text:
            is_remark = row.cell(intent) in known and joined.cell(intent) not in known
            return row if is_remark else joined
        following = cells[text + 1][:1]  # a space follows a comma in a sentence, or a digit
        return joined if following.isspace() or following.isdigit() else row

    repaired = list(map(rejoined, body))
    # With no header, trust the repair only if it reveals a column of intents.
    if repaired == body or not (names or repeats(column(repaired, intent))):
        return rows
    reading.note(f"Rows with too many cells were read as having “{separator}” in their text.")
    return rows[:start] + repaired
