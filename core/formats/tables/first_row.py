"""Tell a header in the user's own words from the first example of a table without one."""

import re
from collections import Counter
from collections.abc import Sequence

from ..reading import HEADERS, AmbiguousFileError, Reading
from .columns import Columns
from .grid import INTENT_NAMES, TEXT_NAMES, Row, column, mean_words, plain_name

INTENT_WORDS = {*INTENT_NAMES, "type", "kind", "reason", "purpose"}
MAX_HEADING_WORDS = 3


def check_first_row(
    rows: Sequence[Row], columns: Columns, labelled: bool, reading: Reading
) -> None:
    """Asks if the row is likely to be a header, and warns if it only might be."""
    first = rows[0]
    text, intent = first.cell(columns.texts[0]), first.cell(columns.intent)
    others = Counter(column(rows[1:], columns.intent)) if columns.intent is not None else Counter()
    if len(rows) < 2 or intent in others or (intent and not rows[1].cell(columns.intent)):
        return  # its intent comes again, or heads a group of rows
    # A header's “intent” never comes again, while nearly all real ones do.
    stands_alone = bool(intent) and 4 * sum(n == 1 for n in others.values()) < len(others)
    is_titled = _ends_with(text, set(TEXT_NAMES)) and (
        not intent or _ends_with(intent, INTENT_WORDS)
    )
    styles = set(map(_style, others))
    is_unlike = bool(intent) and others.total() > 1 and _style(intent) not in styles
    is_sentence_and_code = mean_words([text]) > 1 and bool(re.search(r"_|[a-z][A-Z]", intent))
    is_likely = is_titled or (stands_alone and not is_sentence_and_code)
    cause = f"The first row, “{', '.join(first.filled)[:80]}”, may be a header"
    if labelled and intent and (is_likely or (is_unlike and len(styles) == 1 and " " in intent)):
        raise AmbiguousFileError(cause, "header", HEADERS)
    if is_likely or stands_alone or is_unlike:
        reading.warnings.append(f"{cause}. It was read like the others; if it is one, remove it.")


def _ends_with(cell: str, names: set[str]) -> bool:
    words = re.findall(r"[^\W_]+", cell)
    return 0 < len(words) <= MAX_HEADING_WORDS and plain_name(words[-1]) in names


def _style(name: str) -> tuple[bool, bool]:
    return " " in name, name[:1].isupper()
