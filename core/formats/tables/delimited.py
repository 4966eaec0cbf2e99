"""Read and write CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice

from ...errors import TenshotError
from ...examples.limits import MAX_COLUMNS, MAX_EXAMPLES, MAX_TEXT_LENGTH, MAX_VALUES, check_amount
from ..decoding import lines_of
from ..reading import Reading, ReadOptions
from .grid import HEADER_SEARCH_ROWS, Row, find_header, make_row
from .marks import extract_markup
from .repairs import rejoin_unquoted, repair_quotes
from .table import read_table

SEPARATORS = {"\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars", ",": "CSV"}
SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 100_000
# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
FORMULA = re.compile(r"'*[=+\-@]")
ESCAPE = re.compile(rf"\A'(?={FORMULA.pattern})")


def read_delimited(text: str, options: ReadOptions, labelled: bool) -> Reading:
    text = re.sub(r"\Asep=.\s*[\r\n]", "\n", text, count=1)  # Excel's hint, not a row
    separator = _find_separator(text, options)
    reading = Reading(SEPARATORS[separator])
    rows = _split(text, separator, reading)
    header_at = find_header(rows, options) if rows else None
    if separator != "\t" and not options.layout:
        rows = rejoin_unquoted(rows, header_at, separator, reading)
    # Tenshot's own files have a header, and a platform's text has no escapes.
    if header_at is not None and "'" in text:
        rows = [Row(row.place, [ESCAPE.sub("", cell) for cell in row.cells]) for row in rows]
    read_table(rows, options, labelled, reading)
    if labelled:
        extract_markup(reading)
    return reading


def write_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Return a CSV for people: its BOM tells Excel that it is UTF-8, and no cell runs as a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(header)
    writer.writerows(
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return buffer.getvalue().encode("utf-8-sig")


def _find_separator(text: str, options: ReadOptions) -> str:
    """Return the separator that reveals a header or, failing that, cuts the most rows alike."""
    lines = list(islice(lines_of(text[:SAMPLE_CHARACTERS]), SAMPLE_LINES))

    def fitness(separator: str) -> tuple[bool, int, bool]:
        try:
            records = csv.reader(lines, delimiter=separator)
            rows = [row for cells in records if (row := make_row("", cells))]
        except csv.Error:
            return False, 0, False
        cut = [row for row in rows if len(row.cells) > 1]
        header = find_header(rows, options) if cut else None
        has_header = header is not None and len(rows[header].cells) > 1
        # Under the wrong separator, quotes are left stranded inside cells.
        is_clean = not any('",' in cell or ',"' in cell for row in cut for cell in row.cells)
        return has_header, len(cut), is_clean and len({len(row.cells) for row in cut}) == 1

    best = max(SEPARATORS, key=fitness)
    return best if fitness(best)[1] else ","


def _split(text: str, separator: str, reading: Reading, *, uses_quotes: bool = True) -> list[Row]:
    """Return the rows. After a line that breaks CSV's rules, parsing starts again below it."""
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
            quoting=csv.QUOTE_MINIMAL if uses_quotes else csv.QUOTE_NONE,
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
            if separator == "\t" and uses_quotes and text.count('"') < len(lines):
                return _split(text, separator, reading, uses_quotes=False)
            if lines[done].strip(f'"{separator} \t\r\n'):  # otherwise it is an empty row
                broken.add(len(rows))
                rows.append(Row(f"Line {done + 1}", [lines[done]]))
                check_amount(len(rows) - HEADER_SEARCH_ROWS, MAX_EXAMPLES, "examples")
            done += 1
    return repair_quotes(rows, broken, separator, reading) if broken else rows
