"""CSV and its relatives, read and written."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice

from ...errors import TenshotError
from ...examples.limits import MAX_COLUMNS, MAX_EXAMPLES, MAX_TEXT_LENGTH, MAX_VALUES, check_amount
from ..decoding import lines_of
from ..reading import Reading, ReadOptions
from .grid import (
    HEADER_SEARCH_ROWS,
    INTENT_NAMES,
    TEXT_NAMES,
    Row,
    column,
    find_header,
    header_key,
    make_row,
    repeats,
)
from .marks import extract_markup
from .stray_quotes import mend_quotes
from .table import read_table

SEPARATORS = {"\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars", ",": "CSV"}
SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 100_000
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@]")


def read_delimited(text: str, options: ReadOptions, labelled: bool) -> Reading:
    text = re.sub(r"\Asep=.\s*[\r\n]", "\n", text, count=1)  # Excel's hint, not a row
    separator = _find_separator(text, options)
    reading = Reading(SEPARATORS[separator])
    rows = _split(text, separator, reading)
    header_at = find_header(rows, options) if rows else None
    if separator != "\t" and not options.layout:
        rows = _mend_unquoted(rows, header_at, separator, reading)
    # Tenshot's own files have a header, and a platform's text has no guard.
    if header_at is not None and "'" in text:
        rows = [Row(row.place, list(map(_unguard, row.cells))) for row in rows]
    read_table(rows, options, labelled, reading)
    if labelled:
        extract_markup(reading)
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
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def _find_separator(text: str, options: ReadOptions) -> str:
    """The one that reveals a header or, failing that, cuts the most rows alike."""
    lines = list(islice(lines_of(text[:SAMPLE_CHARACTERS]), SAMPLE_LINES))

    def merit(separator: str) -> tuple[bool, int, bool]:
        try:
            rows = [
                row
                for cells in csv.reader(lines, delimiter=separator)
                if (row := make_row("", cells))
            ]
        except csv.Error:
            return False, 0, False
        cut = [row for row in rows if len(row.cells) > 1]
        header = find_header(rows, options) if cut else None
        has_header = header is not None and len(rows[header].cells) > 1
        # Under the wrong separator, quotes are left stranded inside cells.
        is_clean = not any('",' in cell or ',"' in cell for row in cut for cell in row.cells)
        return has_header, len(cut), is_clean and len(Counter(len(row.cells) for row in cut)) == 1

    best = max(SEPARATORS, key=merit)
    return best if merit(best)[1] else ","


def _split(text: str, separator: str, reading: Reading, *, quoted: bool = True) -> list[Row]:
    check_amount(text.count(separator), MAX_VALUES, "cells")
    lines, is_spaced = list(lines_of(text)), f'{separator} "' in text
    rows: list[Row] = []
    broken: set[int] = set()  # rows whose one cell is their whole line
    done = 0
    while done < len(lines):
        start = done
        reader = csv.reader(
            map(lines.__getitem__, range(start, len(lines))),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            skipinitialspace=is_spaced,  # or the quotes in `a, "b"` would be kept
            strict=True,
        )
        try:
            for cells in reader:
                if row := make_row(f"Line {done + 1}", cells):
                    rows.append(row)
                    check_amount(len(rows) - HEADER_SEARCH_ROWS, MAX_EXAMPLES, "examples")
                    check_amount(len(row.cells), MAX_COLUMNS, "columns")
                done = start + reader.line_num
        except csv.Error as error:
            if len(lines[done]) > csv.field_size_limit():
                raise TenshotError(
                    f"Line {done + 1} has a cell far over the limit of {MAX_TEXT_LENGTH:,} "
                    "characters; shorten it, or close its quotation mark."
                ) from error
            # Many programs write tabs and never quote.
            if separator == "\t" and quoted and text.count('"') < len(lines):
                return _split(text, separator, reading, quoted=False)
            if lines[done].strip(f'"{separator} \t\r\n'):  # otherwise it is an empty row
                broken.add(len(rows))
                rows.append(Row(f"Line {done + 1}", [lines[done]]))
                check_amount(len(rows) - HEADER_SEARCH_ROWS, MAX_EXAMPLES, "examples")
            done += 1
    return mend_quotes(rows, broken, separator, reading) if broken else rows


def _mend_unquoted(
    rows: list[Row], header_at: int | None, separator: str, reading: Reading
) -> list[Row]:
    """People type commas in a sentence without quoting it, and the surplus cells are that text."""
    body = rows if header_at is None else rows[header_at + 1 :]
    names = [] if header_at is None else list(map(header_key, rows[header_at].cells))
    width = len(names) or 2
    regular = [row for row in body if len(row.cells) == width]
    longer = sum(len(row.cells) > width for row in body)
    is_titled = not names and longer > 2 * len(regular) and all(row in body[:3] for row in regular)
    if not longer or is_titled:  # a title of two cells does not give the table's width
        return rows
    text = next((n for n, name in enumerate(names) if name in TEXT_NAMES), None)
    intent = next((n for n, name in enumerate(names) if name in INTENT_NAMES), None)
    if width == 2 and text is None and intent is not None:
        text = 1 - intent
    elif width == 2 and text is None:  # no header, or one in the user's own words
        ends = [len({row.filled[end] for row in body}) for end in (0, -1)]
        text, intent = (0, 1) if ends[1] <= ends[0] else (1, 0)
    is_row_per_intent = intent == 0 and not repeats(column(body, 0))
    if text is None or is_row_per_intent or (not names and not regular):
        return rows
    known = {row.cell(intent) for row in regular}

    def mended(row: Row) -> Row:
        surplus = len(row.cells) - width
        if surplus <= 0:
            return row
        end = text + surplus + 1
        joined = Row(
            row.place, [*row.cells[:text], separator.join(row.cells[text:end]), *row.cells[end:]]
        )
        if intent is not None and intent > text:
            is_remark = row.cell(intent) in known and joined.cell(intent) not in known
        else:
            is_remark = (
                not row.cells[text + 1][:1].isspace() and not row.cells[text + 1][:1].isdigit()
            )
        return row if is_remark else joined

    result = list(map(mended, body))
    # With no header, trust the repair only if it reveals a column of intents.
    if not names and not repeats(column(result, intent or 0)):
        return rows
    if result != body:
        reading.note(f"Rows with too many cells were read as having “{separator}” in their text.")
    return [*rows[: len(rows) - len(body)], *result]
