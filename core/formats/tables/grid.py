"""Rows of cells, whatever file they came from, and what their headers mean."""

import re
from collections.abc import Iterable, Sequence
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
SAMPLE_ROWS = 1000


class Row(NamedTuple):
    place: str
    cells: Sequence[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]


def make_row(place: str, cells: Sequence[str]) -> Row | None:
    """Without its empty cells at the end, or None if all are empty."""
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return Row(place, cells[:end]) if end else None


def column(rows: Iterable[Row], index: int) -> list[str]:
    return [cell for row in rows if (cell := row.cell(index))]


def plain_name(name: str) -> str:
    """“Training Phrases”, “training_phrase” and “TrainingPhrase 2” are one name."""
    letters = re.sub(r"[\W_]+", "", name[:80].casefold())
    letters = letters.rstrip("0123456789") or letters
    return letters if letters == "class" else re.sub("ies$", "y", letters).removesuffix("s")


def is_reply_name(name: str) -> bool:
    return bool(REPLY_NAME.fullmatch(plain_name(name)))


def names_both_columns(row: Row) -> bool:
    names = set(map(plain_name, row.cells))
    return bool(names.intersection(TEXT_NAMES) and names.intersection(INTENT_NAMES))


def find_header(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """The first row that names both columns or, at the top of the table, one of them."""
    if options.header == "no":
        return None
    top = first_table_row(rows)
    chosen = {name.casefold() for name in (options.text_column, options.intent_column) if name}
    chosen = {name for name in chosen if not name.isdecimal()}
    known = {*TEXT_NAMES, *INTENT_NAMES}
    for index, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        cells = {cell.casefold() for cell in row.filled}
        if {"text", "intent"} <= cells or (chosen and chosen <= cells):
            return index
        if names_both_columns(row) and not _recurs(row, rows[index + 1 :]):
            return index
    first, body = rows[top], rows[top + 1 :]
    names = list(map(plain_name, first.cells))
    # In “how much is it,question”, a sentence stands where a header would have a name.
    is_example = mean_words(first.filled) > 2 and not set(names) & set(INTENT_NAMES)
    is_named = known.intersection(names) and not is_example and not _recurs(first, body)
    return top if is_named or options.header == "yes" else None


def first_table_row(rows: Sequence[Row]) -> int:
    """Lone cells above the first wider row are a title, unless they head a single column."""
    if plain_name(rows[0].cell(0)) in TEXT_NAMES and len(rows[0].cells) == 1:
        return 0
    return next((index for index, row in enumerate(rows[:6]) if len(row.filled) > 1), 0)


def mean_words(cells: Sequence[str]) -> float:
    """Scripts without spaces count two characters as a word."""
    text = " ".join(cells[:SAMPLE_ROWS])
    unspaced = len(re.findall("[\u0e00-\u0e7f\u3040-\u9fff]", text))
    return (len(text.split()) + unspaced / 2) / max(1, len(cells[:SAMPLE_ROWS]))


def is_worded(cells: Sequence[str]) -> bool:
    sample = cells[:SAMPLE_ROWS]
    return 2 * sum(any(char.isalpha() for char in cell) for cell in sample) > len(sample)


def repeats(cells: Sequence[str]) -> bool:
    """As a column of intents does."""
    return len(set(cells)) < 0.8 * len(cells)


def _recurs(row: Row, later: Sequence[Row]) -> bool:
    """In “call me,question”, what looks like a header is a label, because it comes again."""
    known = {*TEXT_NAMES, *INTENT_NAMES}
    named = [(n, cell.strip()) for n, cell in enumerate(row.cells) if plain_name(cell) in known]
    return any(
        cell == other.cell(n) and other.cells != row.cells
        for n, cell in named[:4]
        for other in later
    )
