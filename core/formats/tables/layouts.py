"""List the ways to read a table, take the one that scores best, and ask when another is close."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...errors import TenshotError
from ...examples.example import OUT_OF_SCOPE, Example, count_by_intent
from ...examples.limits import check_counts
from ..reading import HEADERS, LAYOUTS, AmbiguousFileError, Reading, ReadOptions
from . import grid, scores
from .grid import INTENT_NAMES, NO_HEADER, TEXT_NAMES, TITLE_ROWS, Row, column, header_key, repeats
from .scores import MARGIN, Column

ROW_PER_EXAMPLE, COLUMN_PER_INTENT, ROW_PER_INTENT, ROW_WITH_REPLY = LAYOUTS
NEVER_EXAMPLES = {"id", "note", "comment", "date", *grid.LANGUAGE_NAMES}
MAX_CHOICES = 30
# A first try may well have one example for each of a few intents.
FEW_INTENTS, FEW_NAMED_INTENTS = 5, 9
MIN_WORDS, MIN_PUNCTUATED_WORDS = 6, 3  # for an intent's name to count as a sentence


class TableLayout(NamedTuple):
    shape: str  # a key of LAYOUTS
    texts: tuple[int, ...] = ()
    intent: int | None = None
    reply: int | None = None


def locate_table(
    rows: Sequence[Row], options: ReadOptions, labelled: bool, reading: Reading
) -> tuple[int, bool]:
    """Return the index of the table's first row, and whether that row is a header."""
    if (header_at := grid.find_header(rows, options)) is not None:
        return header_at, True
    start, scored = grid.first_table_row(rows), {}
    with suppress(TenshotError):  # raised again once the header is known
        scored = _score_layouts(NO_HEADER, rows[start:], options, labelled)
    layout = max(scored, key=scored.__getitem__, default=TableLayout(COLUMN_PER_INTENT))
    score = scores.PLAIN_ROW
    if layout.shape == COLUMN_PER_INTENT:
        start += _names_row(rows[start:]) if scored else 0
    elif options.header != "no":
        start, score = _likeliest_header(rows, start, layout)
    if options.header == "yes":
        return start, True
    shown = ", ".join(rows[start].filled)[:80]
    if score >= MARGIN:
        reading.note(f"“{shown}” was read as the header.")
        return start, True
    cause = f"The first row, “{shown}”, may be a header"
    if score > -MARGIN and labelled and layout.intent is not None:
        raise AmbiguousFileError(cause, "header", HEADERS)
    if score > scores.PLAIN_ROW:
        reading.warnings.append(f"{cause}. It was read like the others; if it is one, remove it.")
    return start if labelled or options.layout else 0, False  # every message is owed an answer


def choose_layout(
    header: Row, body: Sequence[Row], options: ReadOptions, labelled: bool
) -> TableLayout:
    """Return the layout that scores best, or ask the user if another is close."""
    scored = _score_layouts(header, body, options, labelled)
    best = max(scored, key=scored.__getitem__)
    close = [layout for layout in scored if scored[layout] > scored[best] - MARGIN]
    if len(shapes := {layout.shape for layout in close}) > 1:
        has_replies = shapes == {ROW_PER_INTENT, ROW_WITH_REPLY}
        cause = "whether a column holds replies" if has_replies else "where the intents are"
        raise AmbiguousFileError(f"It is not clear {cause}", "layout", LAYOUTS)
    if best.shape == ROW_PER_EXAMPLE and len(close) > 1:
        role, rivals = "text", {layout.texts[0] for layout in close}
        if len(rivals) == 1:
            role, rivals = "intent", {layout.intent or 0 for layout in close}
        cause = f"More than one column could hold the {role}s"
        raise _column_question(cause, f"{role}_column", header, body, sorted(rivals))
    return best


def check_intent_column(
    header: Row, body: Sequence[Row], chosen: int, examples: Sequence[Example]
) -> None:
    """Ask which column holds the intents, if the chosen one's values do not look like intents."""
    counts = count_by_intent(row for row in examples if row.intent != OUT_OF_SCOPE)
    check_counts(0, len(counts))
    is_named = header_key(header.cell(chosen)) in INTENT_NAMES
    sentences = list(filter(_is_sentence, counts))
    alone = sum(count == 1 for count in counts.values())
    if len(counts) > 1 and 2 * len(sentences) > len(counts):
        finding = f"The intents would be whole sentences, such as “{sentences[0][:60]}”"
    elif alone > (FEW_NAMED_INTENTS if is_named else FEW_INTENTS) and alone >= 0.9 * len(counts):
        finding = f"That would make {alone:,} intents with only one example each"
    else:
        return
    indexes = dict.fromkeys([chosen, *range(MAX_CHOICES)])
    cause = f"{finding}, so the column of intents is in doubt"
    raise _column_question(cause, "intent_column", header, body, indexes)


def _is_sentence(name: str) -> bool:
    is_punctuated = re.search(r"[.!?。！？]$", name)
    return grid.mean_words([name]) >= (MIN_PUNCTUATED_WORDS if is_punctuated else MIN_WORDS)


def _column_question(
    cause: str, option: str, header: Row, body: Sequence[Row], indexes: Iterable[int]
) -> AmbiguousFileError:
    choices = {}
    for index in indexes:
        name = header.cell(index) if header.filled.count(header.cell(index)) == 1 else ""
        if cells := list(dict.fromkeys(column(body, index))):
            choices[name or str(index + 1)] = ", ".join(cells[:2])[:80]
    return AmbiguousFileError(cause, option, choices)


def _likeliest_header(rows: Sequence[Row], start: int, layout: TableLayout) -> tuple[int, float]:
    """Return the last of the rows at the top that are unlike the rest, and its score."""

    def score(index: int) -> float:
        row, below = rows[index], grid.sample(rows[index + 1 :])
        texts = list(filter(None, map(row.cell, [*layout.texts, layout.reply])))
        intent = row.cell(layout.intent)
        if not texts or not below or (intent and not below[0].cell(layout.intent)):
            return scores.PLAIN_ROW  # its intent heads a group of rows
        wording = scores.score_header(texts, intent, column(below, layout.intent))
        is_under_title = index > 0 and len(rows[index - 1].filled) < len(row.filled)
        is_above_numbers = any(
            grid.is_worded([cell]) and all(other.cell(n).isdigit() for other in below[-3:])
            for n, cell in enumerate(row.cells)
        )
        is_narrow = wording > scores.PLAIN_ROW and len(row.cells) == 2 < len(below[0].cells)
        return wording + MARGIN * (is_under_title + is_narrow + 2 * is_above_numbers)

    complete = (n for n in range(start, min(TITLE_ROWS, len(rows))) if rows[n].cell(layout.intent))
    first = next(complete, start)
    index = first if first == start or score(first) >= scores.ODD_ROW else start
    while index < TITLE_ROWS and score(index) > -MARGIN:
        if score(index + 1) < (MARGIN if score(index) >= MARGIN else scores.ODD_ROW):
            break  # a certain header gives way only to another
        index += 1
    return index, score(index)


def _names_row(rows: Sequence[Row]) -> int:
    """Return 1 if a narrower title stands above the row that names a column for each intent."""
    if len(rows) < 3 or len(rows[0].filled) >= len(rows[1].filled):
        return 0
    return int(grid.mean_words(rows[1].filled) < grid.mean_words(rows[2].filled))


def _score_layouts(
    header: Row, body: Sequence[Row], options: ReadOptions, labelled: bool
) -> dict[TableLayout, float]:
    """Return each layout that the options, the header and the cells allow, with its score."""
    cells = defaultdict(list)
    for row in grid.sample(body):
        for index, cell in enumerate(row.cells):
            if cell := cell.strip():
                cells[index].append(cell)
    columns = {index: Column(cells[index]) for index in sorted(cells)}
    width = max(len(header.cells), *(len(row.cells) for row in body))
    wide = _score_wide(header, body, columns, width)
    if options.layout in LAYOUTS and options.layout != ROW_PER_EXAMPLE:
        chosen = {layout: wide[layout] for layout in wide if layout.shape == options.layout}
        if not chosen:
            raise TenshotError(f"The table is too narrow for {options.layout}; choose another.")
        return chosen
    if options.layout or options.text_column or options.intent_column:
        wide = {}
    elif grid.names_both_columns(header):
        is_list = len(header.filled) == 2 and header_key(header.filled[0]) in INTENT_NAMES
        overflows = 2 * sum(len(row.cells) > len(header.cells) for row in body) >= len(body)
        if is_list and overflows and len(columns) > 1 and not repeats(cells[min(columns)]):
            return {layout: 0 for layout in wide if layout.shape == ROW_PER_INTENT}
        wide = {}
    elif (
        any(repeats(values.cells) or not values.is_worded for values in columns.values())
        or (not labelled and (header.cells or len(columns) < 3))
        or (len(columns) == 2 and _has_gaps(body, min(columns)))  # a label heads each group
    ):
        wide = {}
    elif len(columns) < 3:  # a row per intent would be a row per example
        wide = {layout: wide[layout] for layout in wide if layout.shape == COLUMN_PER_INTENT}
    return _score_long(header, body, columns, width, options, labelled) | wide


def _score_wide(
    header: Row, body: Sequence[Row], columns: dict[int, Column], width: int
) -> dict[TableLayout, float]:
    """Return the scores of the layouts with a column or a row for each intent."""
    left, *others = columns
    bonus = MARGIN * (len(columns) > 2)  # a row per example would leave a column of phrases out
    names = header if header.cells else body[_names_row(body)]
    is_named = len(names.filled) >= len(columns) > 1
    is_named &= header_key(header.cell(left)) not in INTENT_NAMES
    score = scores.score_wide([*columns.values()], names.filled) + bonus
    scored = {TableLayout(COLUMN_PER_INTENT): score if is_named else float("-inf")}
    for reply in [None, *others[:1], *others[-1:]]:
        if texts := [columns[index] for index in others if index != reply]:
            indexes = tuple(index for index in range(left + 1, width) if index != reply)
            layout = TableLayout(ROW_WITH_REPLY if reply else ROW_PER_INTENT, indexes, left, reply)
            scored[layout] = scores.score_wide([columns[n] for n in others], columns[left].cells)
            scored[layout] += bonus + (scores.score_replies(columns[reply], texts) if reply else 0)
    return scored


def _score_long(
    header: Row,
    body: Sequence[Row],
    columns: dict[int, Column],
    width: int,
    options: ReadOptions,
    labelled: bool,
) -> dict[TableLayout, float]:
    """Return the score of each pair of columns, as the text and intent of a row per example."""
    intents = _columns_for(header, options.intent_column, INTENT_NAMES, width)
    texts = _columns_for(header, options.text_column, TEXT_NAMES, width)
    texts = [n for n in texts if n not in intents or options.text_column]
    intents = [n for n in intents if n not in texts]
    is_numbered = len({header_key(header.cell(n)) for n in texts}) == 1  # “Example 1”, “Example 2”
    if texts and intents:  # the header leaves nothing for the cells to decide
        groups = [tuple(texts)] if is_numbered else [(n,) for n in texts[:MAX_CHOICES]]
        return {TableLayout(ROW_PER_EXAMPLE, group, n): 0 for group in groups for n in intents}
    free = [n for n in columns if header_key(header.cell(n)) not in NEVER_EXAMPLES]
    free = [n for n in free if n not in texts and n not in intents]
    worded = sorted((n for n in free if columns[n].is_worded), key=lambda n: -columns[n].words)
    if not texts and not worded:
        raise TenshotError(
            "The file has no text column; put the sentences under a header named “text”."
        )
    if not intents and (labelled or not header.cells):
        intents = [n for n in free if columns[n].is_worded or columns[n].repeated or len(body) == 1]
        intents.sort(key=lambda n: columns[n].distinct)
    scored, unknown = {}, Column(["?"])
    for group in [tuple(texts)] if is_numbered else [(n,) for n in (texts or worded)[:MAX_CHOICES]]:
        text = columns.get(texts[0] if texts else group[0], unknown)  # named columns score alike
        others: list[int | None] = [n for n in intents[:MAX_CHOICES] if n not in group]
        for intent in others or [None]:
            names = None if intent is None else columns.get(intent)
            score = scores.score_columns(text, names, labelled)
            scored[TableLayout(ROW_PER_EXAMPLE, group, intent)] = score
    return scored


def _columns_for(header: Row, chosen: str | None, usual: Sequence[str], width: int) -> list[int]:
    """Return the column that the user chose or, failing that, those with a usual name."""
    if chosen is None:
        return grid.named_columns(header, usual)
    folded = [name.strip().casefold() for name in header.cells]
    if chosen.casefold() in folded:
        return [folded.index(chosen.casefold())]
    if re.fullmatch(r"\d{1,6}", chosen) and 1 <= int(chosen) <= width:
        return [int(chosen) - 1]
    raise TenshotError(
        f"There is no column “{chosen}”; give a header or a number from 1 to {width}."
    )


def _has_gaps(rows: Sequence[Row], index: int) -> bool:
    filled = [bool(row.cell(index)) for row in rows]
    return filled != sorted(filled, reverse=True)
