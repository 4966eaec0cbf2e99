"""Work out which column of a table holds the texts and which the intents."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import TenshotError
from ..reading import AmbiguousFileError, ReadOptions

# In each list, the first name is the one Tenshot writes, and wins over the others.
TEXT_NAMES = """text utterance phrase sentence example query question message input trainingphrase
    userinput usersay usermessage userutterance userquery sample pattern""".split()
INTENT_NAMES = """intent label category class tag topic intentname intentlabel labeltext labelname
    classname target""".split()
HEADER_SEARCH_ROWS = 30


class Row(NamedTuple):
    line: int
    cells: Sequence[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)


class Columns(NamedTuple):
    text: int
    intent: int | None
    header: int | None  # an index into the rows


def find_columns(rows: Sequence[Row], options: ReadOptions) -> Columns:
    header = find_header(rows, options)
    names = rows[header].cells if header is not None else []
    body = rows[0 if header is None else header + 1 :]
    if not body:
        raise TenshotError("The file has a header but no rows; add one row per example.")
    width = max(len(row.cells) for row in rows)
    values = {n: [v for row in body if (v := row.cell(n).strip())] for n in range(width)}
    usual = _usual_width(body)
    # A few rows that spill into further cells do not make a column.
    used = {
        n: cells
        for n, cells in values.items()
        if cells and (n < len(names) and names[n].strip() if names and n >= usual else n < usual)
    }

    def settle(option: str, cause: str, candidates: Sequence[int]) -> int:
        if len(candidates) == 1:
            return candidates[0]
        choices = {
            (names[n].strip() if n < len(names) else "") or str(n + 1): ", ".join(values[n][:2])[
                :80
            ]
            for n in candidates
        }
        raise AmbiguousFileError(cause, option, choices)

    texts = _named(names, options.text_column, TEXT_NAMES, width)
    intents = _named(names, options.intent_column, INTENT_NAMES, width)
    if not texts:
        worded = [n for n in used if n not in intents and any(map(_is_worded, used[n][:200]))]
        if not worded:
            raise TenshotError(
                "The file has no text column; put the sentences under a header named “text”."
            )
        texts = _likely_texts(worded, used)
    text = settle("text_column", "More than one column could hold the texts", texts)
    intents = [n for n in intents if n != text]
    if not intents:
        others = [n for n in used if n != text]
        repeating = [n for n in others if 1 < len(set(used[n])) < len(used[n])]
        intents = repeating or [n for n in others if any(map(_is_worded, used[n]))]
    if not intents:
        return Columns(text, None, header)
    return Columns(
        text,
        settle("intent_column", "More than one column could hold the intents", intents),
        header,
    )


def find_header(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """The first row that names both columns or, at the top of the table, one of them."""
    wanted_text = {*TEXT_NAMES, _plain(options.text_column or "text")}
    wanted_intent = {*INTENT_NAMES, _plain(options.intent_column or "intent")}
    top = [
        {_plain(cell) for cell in row.cells if cell.strip()} for row in rows[:HEADER_SEARCH_ROWS]
    ]
    is_single = _usual_width(rows) == 1
    first = next((i for i, cells in enumerate(top) if len(cells) > 1 or is_single), 0)
    for index, cells in enumerate(top):
        is_full = cells & wanted_text and cells & wanted_intent
        if is_full or (index == first and cells & (wanted_text | wanted_intent)):
            # In “text me,message”, a word that looks like a header is a label that comes again.
            is_certain = "text" in cells and "intent" in cells
            if is_certain or not _recurs(rows[index], rows[index + 1 :]):
                return index
    return None


def _recurs(row: Row, later: Sequence[Row]) -> bool:
    return any(
        cell.strip() and cell == other.cell(column) and other.cells != row.cells
        for other in later
        for column, cell in enumerate(row.cells)
    )


def _usual_width(rows: Sequence[Row]) -> int:
    """How far most rows reach."""
    reaches = Counter(
        max(n for n, cell in enumerate(row.cells, 1) if cell.strip()) for row in rows[:1000]
    )
    return max(sorted(reaches), key=reaches.__getitem__)


def _named(names: Sequence[str], chosen: str | None, usual: Sequence[str], width: int) -> list[int]:
    plain = [_plain(name) for name in names]
    if chosen is None:
        preferred = [n for n, name in enumerate(plain) if name == usual[0]]
        return preferred or [n for n, name in enumerate(plain) if name in usual]
    if _plain(chosen) in plain:
        return [plain.index(_plain(chosen))]
    if chosen.isdecimal() and 1 <= int(chosen) <= width:
        return [int(chosen) - 1]
    raise TenshotError(
        f"There is no column “{chosen}”; give a header or a number from 1 to {width}."
    )


def _likely_texts(candidates: list[int], values: dict[int, list[str]]) -> list[int]:
    """Texts repeat less than intents do, and have more words."""
    distinct = {n: len(set(values[n])) for n in candidates}
    varied = [n for n in candidates if distinct[n] >= 0.7 * max(distinct.values())]
    words = {n: sum(len(value.split()) for value in values[n]) / len(values[n]) for n in varied}
    return [n for n in varied if words[n] * 1.3 > max(words.values())]


def _is_worded(value: str) -> bool:
    return any(char.isalpha() for char in value)


def _plain(name: str) -> str:
    """“Training Phrases”, “training_phrase” and “TrainingPhrase” are one name."""
    letters = re.sub(r"[\W_]+", "", name.casefold())
    return letters if letters == "class" else re.sub("ies$", "y", letters).removesuffix("s")
