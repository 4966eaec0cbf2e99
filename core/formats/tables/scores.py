"""Score the evidence for each way to read a table. Two scores within `MARGIN` are a tie."""

import re
from collections import Counter
from collections.abc import Sequence
from math import log2
from statistics import fmean, median_low

from .grid import INTENT_NAMES, TEXT_NAMES, header_key, is_worded, mean_words

MARGIN = 1.0
PLAIN_ROW = -3.0  # the header score of a row that is like the others
ODD_ROW = 0.5  # the most that a row's wording gives, so that wording alone drops no row
SENTENCE_WORDS = 4  # more are no better evidence, or a bot's replies would win over the messages
CODE = re.compile(r"\S*(_|\d|[a-z][A-Z])\S*")  # such as track_order or A17
HEADING_WORDS = {*TEXT_NAMES, *INTENT_NAMES, "type", "kind", "reason", "purpose"}


class Column:
    """Holds the filled cells of a column, measured once."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.cells = cells
        self.words = max(1.0, mean_words(cells))
        self.distinct = len(set(cells))
        self.varies = len(set(cells[1:] if len(cells) > 3 else cells)) > 1  # apart from a heading
        self.repeated = 1 - self.distinct / len(cells)
        self.codes = fmean(bool(CODE.match(cell[:80])) for cell in cells[:100])
        self.is_worded = is_worded(cells)


def score_columns(texts: Column, intents: Column | None, labelled: bool = True) -> float:
    """Score a row per example: texts are sentences that differ, and intents short and repeated."""
    score = log2(min(texts.words, SENTENCE_WORDS)) - 4 * texts.repeated - 2 * texts.codes
    if intents:
        score += min(3, 12 * intents.repeated) if intents.varies else 0.5
        score += max(-1, min(1, log2(texts.words / intents.words))) if labelled else 0
    return score


def score_wide(texts: Sequence[Column], names: Sequence[str]) -> float:
    """Score a row or a column per intent: its name is shorter than the texts beside it."""
    words = median_low(column.words for column in texts)
    return log2(min(words, SENTENCE_WORDS)) + 2 * log2(words / mean_words(names))


def score_replies(replies: Column, texts: Sequence[Column]) -> float:
    """Score a column as replies, which are longer than texts and end with a full stop."""
    cells = [cell for column in texts for cell in column.cells]
    stops = [fmean(cell[-1] in ".!。！" for cell in part) for part in (replies.cells, cells)]
    longest = max(column.words for column in texts)
    return log2(replies.words / longest) + 2 * (stops[0] - stops[1]) - 1.75


def score_header(texts: Sequence[str], intent: str, intents_below: Sequence[str]) -> float:
    """Score a row's wording as a header's, whose intent never comes again and is unlike the rest."""
    counts = Counter(intents_below)
    if intent in counts:
        return PLAIN_ROW
    is_alone = bool(intent) and 4 * sum(count == 1 for count in counts.values()) < len(counts)
    alike = sum(_style(other) == _style(intent) for other in intents_below[2:] or intents_below)
    is_unlike = bool(intent) and len(texts) == 1 < len(intents_below) and not alike
    is_numbered = len(texts) > 1 and len(set(map(header_key, texts[:2]))) == 1 < len(set(texts[:2]))
    is_heading = is_numbered or all(map(_is_heading, filter(None, [*texts, intent])))
    is_example = mean_words(texts) > 1 and bool(CODE.fullmatch(intent[:80]))
    score = 2.5 * is_alone + (1.5 + (" " in intent)) * is_unlike + 4 * is_heading
    return min(ODD_ROW, PLAIN_ROW + max(0, score - 2 * is_example))


def _is_heading(cell: str) -> bool:
    words = re.findall(r"[^\W_]+", cell)
    return 0 < len(words) <= 3 and header_key(words[-1]) in HEADING_WORDS


def _style(name: str) -> tuple[bool, bool]:
    return " " in name, name[:1].isupper()
