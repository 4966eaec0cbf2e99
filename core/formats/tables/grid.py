"""Hold a table's rows, whatever file they came from, and recognise the usual headers."""

import re
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from ..reading import ReadOptions

# In each list, the first name is the one that Tenshot writes, and it wins over the others.
TEXT_NAMES = """text utterance phrase sentence example query question message input trainingphrase
    userinput usersay usermessage userutterance userquery sample pattern sampleutterance
    exampleutterance examplephrase examplesentence trainingexample utterancetext""".split()
INTENT_NAMES = """intent label category class tag topic intentname intentlabel labeltext labelname
    classname target expectedintent intentdisplayname intenttag""".split()
LANGUAGE_NAMES = ["language", "lang", "locale"]
DESCRIPTION_NAMES = ["description", "intentdescription"]
REPLY_NAME = re.compile(
    "(bot|chatbot|agent|assistant|intent|auto|ai|system|expected|sample|possible|suggested|text)?"
    "(reply|response|answer)(text|message|template)?"
    "|(bot|chatbot|assistant)(say|message|output|text|utterance)"
)
HEADER_SEARCH_ROWS = 30
TITLE_ROWS = 6
SAMPLE_ROWS = 1000


class Row(NamedTuple):
    place: str
    cells: Sequence[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]


NO_HEADER = Row("", ())


def make_row(place: str, cells: Sequence[str]) -> Row | None:
    """Return a row without the empty cells at its end, or None if all are empty."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return Row(place, cells[:end]) if end else None


def column(rows: Iterable[Row], index: int | None) -> list[str]:
    return [cell for row in rows if (cell := row.cell(index))]


def sample(rows: Sequence[Row]) -> list[Row]:
    """Return the first rows, which show what repeats, and a spread of the rest."""
    return [*rows[:SAMPLE_ROWS], *rows[SAMPLE_ROWS :: len(rows) // SAMPLE_ROWS + 1]]


def header_key(name: str) -> str:
    """Return one key for “Training Phrases”, “training_phrase” and “TrainingPhrase 2”."""
    letters = re.sub(r"[\W_]+", "", name[:80].casefold())
    letters = letters.rstrip("0123456789") or letters
    return letters if letters == "class" else re.sub("ies$", "y", letters).removesuffix("s")


def is_reply_name(name: str) -> bool:
    return bool(REPLY_NAME.fullmatch(header_key(name)))


def named_columns(header: Row, usual: Sequence[str]) -> list[int]:
    """Return the columns with the first of the usual names or, failing that, with any of them."""
    keys = list(map(header_key, header.cells))
    preferred = [index for index, key in enumerate(keys) if key == usual[0]]
    return preferred or [index for index, key in enumerate(keys) if key in usual]


def names_both_columns(row: Row) -> bool:
    return bool(named_columns(row, TEXT_NAMES) and named_columns(row, INTENT_NAMES))


def find_header(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """Return the first row that names both columns or, at the top of the table, one of them."""
    if options.header == "no":
        return None
    top = first_table_row(rows)
    chosen = {name for name in options.chosen_columns if not name.isdecimal()}
    for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        cells = {cell.casefold() for cell in row.filled}
        if {"text", "intent"} <= cells or (chosen and chosen <= cells):
            return index
        if names_both_columns(row) and not _recurs(row, rows[index + 1 :]):
            return index
    first, body = rows[top], rows[top + 1 :]
    # In “how much is it,question”, a sentence stands where a header would have a name.
    is_named = named_columns(first, INTENT_NAMES) or (
        named_columns(first, TEXT_NAMES) and mean_words(first.filled) <= 2
    )
    return top if is_named and not _recurs(first, body) and not _is_title(first, body) else None


def first_table_row(rows: Sequence[Row]) -> int:
    """Return the first row below any title: lone cells that do not head a single column."""
    if named_columns(rows[0], TEXT_NAMES) and not _is_title(rows[0], rows[1:TITLE_ROWS]):
        return 0
    return next((index for index, row in enumerate(rows[:TITLE_ROWS]) if len(row.filled) > 1), 0)


def _is_title(row: Row, below: Sequence[Row]) -> bool:
    """Return whether a row is narrower than those below, and not through commas in their texts."""
    width = len(row.cells)
    surplus = [other.cells[-1] for other in below[:TITLE_ROWS] if len(other.cells) > width]
    is_prose = all(cell.startswith(" ") for cell in surplus) and not repeats(surplus)
    return len(surplus) > 0.6 * len(below[:TITLE_ROWS]) and not is_prose


def share(answers: Iterable[bool]) -> float:
    """Return the share that are true, which is 0 if there are none."""
    return fmean(list(answers) or [0])


def mean_words(cells: Sequence[str]) -> float:
    """Return the mean number of words. In scripts without spaces, two characters are one."""
    text = " ".join(cells[:SAMPLE_ROWS])
    unspaced = len(re.findall("[\u0e00-\u0e7f\u3040-\u9fff]", text))
    return (len(text.split()) + unspaced / 2) / max(1, len(cells[:SAMPLE_ROWS]))


def is_worded(cells: Sequence[str]) -> bool:
    """Return whether most of the cells have a letter."""
    return share(any(map(str.isalpha, cell)) for cell in cells[:SAMPLE_ROWS]) > 0.5


def repeats(cells: Sequence[str]) -> bool:
    """Return whether values come again, as they do in a column of intents."""
    return len(set(cells)) < 0.8 * len(cells)


def _recurs(row: Row, later: Sequence[Row]) -> bool:
    """Return whether what looks like a header comes again, as the label in “call me,question” does."""
    known = {*TEXT_NAMES, *INTENT_NAMES}
    named = [(n, cell.strip()) for n, cell in enumerate(row.cells) if header_key(cell) in known]
    return any(
        cell == other.cell(n) and other.cells != row.cells
        for n, cell in named[:4]
        for other in later
    )
