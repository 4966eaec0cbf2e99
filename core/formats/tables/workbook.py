"""Read and write Excel workbooks. openpyxl is slow to import, so it loads on first use."""

import io
import re
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from ...disk import disk_errors
from ...errors import TenshotError
from ...examples.limits import MAX_EXAMPLES, MAX_LINES, MAX_VALUES, check_amount
from ..bundle import Bundle
from ..reading import ALL_SHEETS, AmbiguousFileError, Reading, ReadOptions
from . import grid
from .grid import Row, find_header
from .layouts import ROW_PER_EXAMPLE, choose_layout
from .marks import extract_markup
from .table import read_table

Sheets = dict[str, list[Row]]

# XML cannot carry these, so Excel escapes them as _x0007_, and likewise the “_” of such a text.
UNWRITABLE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_?)")
ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]+(\d{1,7})"')


def is_workbook(files: Bundle) -> bool:
    return "xl/workbook.xml" in files


def read_workbook(data: bytes, files: Bundle, options: ReadOptions, labelled: bool) -> Reading:
    reading = Reading("Excel workbook")
    _read_sheets(_load(data, files), options, labelled, reading)
    if labelled:
        extract_markup(reading)
    return reading


def _read_sheets(sheets: Sheets, options: ReadOptions, labelled: bool, reading: Reading) -> None:
    if options.sheet not in (None, ALL_SHEETS, *sheets):
        raise _sheet_question(f"There is no sheet “{options.sheet}” with anything on it", sheets)
    chosen = [options.sheet] if options.sheet in sheets else list(sheets)
    tables = [name for name in chosen if _has_intents(sheets[name], options)]
    if len(chosen) > 1 and not tables:
        reading.note("Each sheet was read as one intent, named after the sheet.")
        if not options.header and len({tuple(rows[0].cells) for rows in sheets.values()}) == 1:
            options = replace(options, header="yes")  # no example starts every intent
        for name, rows in sheets.items():
            _read_intent_sheet(name, rows, options, reading)
        return
    if len(chosen) > 1 and options.sheet is None:
        headed = [name for name in tables if find_header(sheets[name], options) is not None]
        chosen = headed or tables
        if len(chosen) > 1:
            raise _sheet_question("More than one sheet could hold the examples", sheets)
        for name in sheets.keys() - set(chosen):
            reading.skip(f"Sheet “{name}”", name, f"Only the sheet “{chosen[0]}” was read.")
    for rows in [sheets[name] for name in chosen] or [[]]:
        read_table(rows, options, labelled, reading)


def write_workbook(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Examples")
    sheet.column_dimensions["A"].width, sheet.column_dimensions["B"].width = 80, 30
    sheet.freeze_panes = "A2"

    def text_cell(text: str) -> Any:
        cell = WriteOnlyCell(sheet, UNWRITABLE.sub(lambda m: f"_x{ord(m[0]):04X}_", text))
        cell.data_type, cell.number_format = "s", "@"  # never a formula, even after an edit
        return cell

    buffer = io.BytesIO()
    # openpyxl writes each sheet to a temporary file first.
    with disk_errors("The workbook cannot be written", "free some space in the temporary folder"):
        try:
            for row in [header, *rows]:
                sheet.append(list(map(text_cell, row)))
            workbook.save(buffer)
        except OSError:
            with suppress(Exception):  # left open, it fails again on exit, with a traceback
                sheet.close()
            raise
    return buffer.getvalue()


def _sheet_question(cause: str, sheets: Sheets) -> AmbiguousFileError:
    choices = {name: f"{len(rows):,} rows" for name, rows in sheets.items()}
    return AmbiguousFileError(cause, "sheet", choices | {ALL_SHEETS: "all of them"})


def _has_intents(rows: list[Row], options: ReadOptions) -> bool:
    header_at = find_header(rows, options)
    if header_at is None:
        return 2 * sum(len(row.filled) > 1 for row in rows) > len(rows)
    return bool(options.intent_column or grid.named_columns(rows[header_at], grid.INTENT_NAMES))


def _read_intent_sheet(name: str, rows: list[Row], options: ReadOptions, reading: Reading) -> None:
    header_at = find_header(rows, replace(options, text_column=options.text_column or name))
    if header_at is None and options.header == "yes":
        header_at = grid.first_table_row(rows)
    header, *body = [grid.NO_HEADER, *rows] if header_at is None else rows[header_at:]
    index = None
    if any(len(row.filled) > 1 for row in body):
        options = replace(options, layout=ROW_PER_EXAMPLE)
        index = choose_layout(header, body, options, labelled=False).texts[0]
    for row in body:
        text = row.filled[0] if index is None else row.cell(index)
        for line in filter(str.strip, text.splitlines()):
            reading.add(row.place, line, name)


def _load(data: bytes, files: Bundle) -> Sheets:
    """Return the visible sheets that have anything on them."""
    from openpyxl import load_workbook

    parts = [content for name, content in files.items() if name.startswith("xl/")]
    # Counting tags refuses in moments what parsing would take minutes to.
    check_amount(sum(part.count(b"<") for part in parts), 3 * MAX_VALUES, "XML tags")
    values = sum(part.count(b"</v>") + part.count(b"</is>") for part in parts)
    longest = max(part.count(b"</row>") for part in parts)
    check_amount(min(values, longest) - grid.HEADER_SEARCH_ROWS, MAX_EXAMPLES, "examples")
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not needed
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = {sheet.title: _rows(sheet, files[sheet._worksheet_path]) for sheet in visible}
    except TenshotError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        raise TenshotError(
            "The workbook is damaged; open it and save it again as .xlsx."
        ) from error
    return {name: rows for name, rows in sheets.items() if rows}


def _rows(sheet: Any, xml: bytes) -> list[Row]:
    from openpyxl.utils import column_index_from_string

    # openpyxl's quick mode does not report merged cells, so they come from the sheet's XML.
    merge_ends = {
        (int(top), column_index_from_string(letters.decode()) - 1): int(bottom)
        for letters, top, bottom in MERGED.findall(xml)
    }
    carried: dict[int, tuple[int, str]] = {}  # column -> last row, text
    sheet.reset_dimensions()  # the stated size is often wrong
    rows = []
    cell_count = 0
    for number, source in enumerate(sheet.iter_rows(), 1):
        cell_count += len(source)
        check_amount(number, MAX_LINES, "rows")
        check_amount(cell_count, MAX_VALUES, "cells")
        cells = list(map(_displayed, source))
        if not any(cells):
            continue
        carried = {index: merge for index, merge in carried.items() if merge[0] >= number}
        for index, (_, text) in carried.items():
            cells += [""] * (index + 1 - len(cells))
            cells[index] = text
        for index, text in enumerate(cells):
            if (number, index) in merge_ends:
                carried[index] = merge_ends[number, index], text
        rows.append(grid.make_row(f"Sheet “{sheet.title}”, row {number}", cells))
    return list(filter(None, rows))


def _displayed(cell: Any) -> str:
    """Return about what Excel displays, so that 7 formatted as 000 is “007”."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return ESCAPED.sub(lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        digits = f"{value:.15g}"
        return digits.zfill(len(cell.number_format)) if set(cell.number_format) == {"0"} else digits
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)
