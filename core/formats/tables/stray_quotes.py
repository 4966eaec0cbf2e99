"""Read the lines of a table whose quotation marks break the rules of CSV."""

from collections import Counter
from collections.abc import Collection, Iterator

from ...errors import TenshotError
from ..reading import Reading
from .grid import Row


def mend_quotes(
    rows: list[Row], broken: Collection[int], separator: str, reading: Reading
) -> list[Row]:
    """Each of the `broken` rows is still a whole line. The other rows show its shape."""
    widths = Counter(len(row.cells) for n, row in enumerate(rows) if n not in broken)
    width = max(widths, key=lambda count: (widths[count], count), default=0)
    mended = list(rows)
    for n in sorted(broken):
        place, [line] = rows[n]
        cells = _cells(line, separator, width) if width else None
        is_next_short = n + 1 < len(rows) and n + 1 not in broken and len(rows[n + 1].cells) < width
        if not cells or (line.count('"') % 2 and is_next_short):  # its cell may go on there
            raise TenshotError(
                f"{place} has a quotation mark out of place; "
                "put quotes around the whole text and double those inside it."
            )
        mended[n] = Row(place, cells)
    first, more = mended[min(broken)], len(broken) - 1
    reading.note(
        f"{first.place} has a quotation mark out of place, and was read as "
        f"“{', '.join(first.filled)[:80]}”." + f" More lines like it: {more:,}." * bool(more)
    )
    return [row for row in mended if row.filled]


def _cells(line: str, separator: str, width: int) -> list[str] | None:
    """The first reading that gives as many cells as the table's other rows have, if any does."""
    pieces = line.rstrip(f"\r\n {separator}").replace('\\"', '"').split(separator)
    for in_pairs in (True, False):
        cells = list(_joined_within_quotes(pieces, separator, in_pairs))
        if len(cells) == width:
            return list(map(_unquoted, cells))
    return list(map(_unquoted, pieces)) if len(pieces) >= width else None


def _joined_within_quotes(pieces: list[str], separator: str, in_pairs: bool) -> Iterator[str]:
    """A cell that opens with a quote runs to a piece that ends with one."""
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


def _unquoted(cell: str) -> str:
    bare = cell.strip()
    if len(bare) > 1 and bare[0] == bare[-1] == '"':
        return bare[1:-1].replace('""', '"')
    is_unclosed = bare.startswith('"') and bare.count('"') % 2
    return bare[1:].replace('""', '"') if is_unclosed else cell
