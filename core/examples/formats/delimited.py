"""CSV and its relatives, read and written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from ...errors import TenshotError
from ..reading import Reading, ReadOptions, Skipped
from .columns import Row, find_columns, find_header

SEPARATORS = {"\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars", ",": "CSV"}
SAMPLE_LINES = 200
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@]")


def read_delimited(text: str, options: ReadOptions) -> Reading:
    separator = _find_separator(text, options)
    rows = _split(text, separator)
    if not rows:
        raise TenshotError("The file is empty; add one row per example, with a text and an intent.")
    columns = find_columns(rows, options)
    reading = Reading(SEPARATORS[separator])
    header = rows[columns.header] if columns.header is not None else None
    width = len(header.cells) if header else max(columns.text, columns.intent or 0) + 1
    is_plain = width == (1 if columns.intent is None else 2)
    is_plain &= bool(header) or min(row.filled for row in rows) <= width
    for row in rows[0 if columns.header is None else columns.header + 1 :]:
        place = f"Line {row.line}"
        if header and row.cells == header.cells:
            continue
        if any(cell.strip() for cell in row.cells[width:]):
            if is_plain:
                row = _rejoin(row, columns.text, width, separator)
            elif header:
                reason = "It has more cells than the header; put quotes around its text."
                reading.skipped.append(Skipped(place, separator.join(row.cells), reason))
                continue
        cells = row.cell(columns.text), row.cell(columns.intent)
        reading.add(place, *(map(_unguard, cells) if header else cells))
    return reading


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """A CSV for people: the mark tells Excel that it is UTF-8, and no cell runs as a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(header)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return buffer.getvalue().encode("utf-8-sig")


def _unguard(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _find_separator(text: str, options: ReadOptions) -> str:
    """The one that reveals a header or, failing that, cuts the most rows alike."""
    lines = [line[:5000] for line in islice(io.StringIO(text, newline=None), SAMPLE_LINES)]

    def merit(separator: str) -> tuple[bool, int]:
        cut = csv.reader(lines, delimiter=separator)
        rows = [Row(0, cells) for cells in cut if "".join(cells).strip()]
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        header = find_header(rows, options) if widths else None
        return header is not None and len(rows[header].cells) > 1, max(widths.values(), default=0)

    try:
        best = max(SEPARATORS, key=merit)
        return best if merit(best)[1] else ","
    except csv.Error:  # an open quote, which splitting reports with its line
        return ","


def _split(text: str, separator: str, *, quoted: bool = True) -> list[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=None),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
    )
    rows = []
    line = 1
    try:
        for cells in reader:
            if "".join(cells).strip():
                rows.append(Row(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if separator == "\t" and quoted:  # many programs write tabs and never quote
            return _split(text, separator, quoted=False)
        raise TenshotError(
            f"Line {line} has a quotation mark out of place or a cell that never ends; "
            "put quotes around the whole text and double those inside it."
        ) from error
    return rows


def _rejoin(row: Row, text: int, width: int, separator: str) -> Row:
    """People type commas in a sentence without quoting it, and the surplus cells are that text."""
    cells = list(row.cells)
    while not cells[-1].strip():
        cells.pop()
    end = text + len(cells) - width + 1
    return Row(row.line, [*cells[:text], separator.join(cells[text:end]), *cells[end:]])
