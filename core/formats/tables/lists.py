"""Read cells that hold several examples, as `a|b|c`, `a; b; c` or `["a", "b"]`."""

import ast
import re
import warnings
from collections.abc import Sequence

from ..reading import CELL_LINES, AmbiguousFileError, ReadOptions
from .grid import TEXT_NAMES, Row, column, header_key, is_reply_name, repeats, share
from .layouts import TableLayout

QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
BRACKETED = re.compile(rf"\[\s*(?:{QUOTED}\s*,?\s*){{1,5000}}+\]")  # as pandas saves a list
BRACKETS = "[…]"


def is_plural(name: str) -> bool:
    return name.casefold().endswith("s") and header_key(name) in TEXT_NAMES


def find_list_mark(
    header: Row, body: Sequence[Row], layout: TableLayout, options: ReadOptions
) -> str | None:
    """Return the mark that separates a cell's examples, or ask if it may be punctuation."""
    cells = column(body, layout.texts[0])
    if options.cell_lines == "keep" or layout.intent is None or not cells:
        return None
    if share(bool(BRACKETED.fullmatch(cell)) for cell in cells) > 0.5:
        return BRACKETS
    name = header.cell(layout.texts[0])
    is_row_per_intent = not repeats(column(body, layout.intent))
    has_lines = share("\n" in cell for cell in cells) >= 0.5
    for mark in "|;,":
        some, several = (share(cell.count(mark) > n for cell in cells) for n in (0, 1))
        is_rare_in_text = mark == "|" and is_plural(name)
        if is_rare_in_text and some > (0 if is_row_per_intent and not has_lines else 0.5):
            return mark
        if has_lines or not is_row_per_intent:
            continue
        if mark != "," and some > 0.5 and (is_plural(name) or options.cell_lines):
            return mark
        if several > 0.5 and (is_plural(name) or (mark != "," and len(cells) > 2)):
            if options.cell_lines:
                return mark
            shown = next(cell for cell in cells if mark in cell)[:60]
            cause = f"A cell such as “{shown}” may hold several examples"
            raise AmbiguousFileError(cause, "cell_lines", CELL_LINES)
    return None


def with_lists_as_lines(row: Row, columns: Sequence[int], mark: str) -> Row:
    cells = [_as_lines(cell, mark) if n in columns else cell for n, cell in enumerate(row.cells)]
    return Row(row.place, cells)


def listed_replies(header: Row, body: Sequence[Row], mark: str) -> list[int]:
    """Return the columns of replies that are lists too. A comma or a rare semicolon is punctuation."""
    return [
        n
        for n, name in enumerate(header.cells)
        if is_reply_name(name)
        and name.strip().casefold().endswith("s")
        and mark != ","
        and (mark != ";" or share(mark in cell for cell in column(body, n)) > 0.5)
    ]


def _as_lines(cell: str, mark: str) -> str:
    if mark != BRACKETS:
        return cell.replace(mark, "\n")
    if not BRACKETED.fullmatch(cell.strip()):
        return "" if cell.strip() == "[]" else cell
    try:
        with warnings.catch_warnings(action="ignore"):  # of escapes that Python does not know
            items = ast.literal_eval(cell.strip())
    except (SyntaxError, ValueError):
        return cell
    lines = "\n".join(" ".join(item.split()) for item in items)
    return lines.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON's emoji
