"""Cut a message into segments, and tell requests from filler and from what the writer declines.

The tagger is a small convolutional network over words, in NumPy, so that every kind of model can
carry it, and its cost is linear in a message's length.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import regex
from safetensors import safe_open

from ..assets import ASSETS
from ..threads import one_numpy_thread
from ..vectors import Vectors, softmax
from .negation import has_only_idioms, is_negated
from .words import UNSPACED

TAGGER_FILE = ASSETS / "adapters" / "segments.safetensors"
# The tagger's outputs for each word: one of four roles, then whether a segment starts there.
FILLER, REQUEST, DECLINED, NEGATOR, STARTS = range(5)
DILATIONS = (1, 2, 4, 1, 8, 2)
UNKNOWN, NUMBER = "<unknown>", "0"
MAX_WORDS = 60  # in a segment, which an encoder can then read to its end
START_LOG_ODDS = -1.0  # a doubtful cut costs little, as the uncut stretch is judged too
MIN_KNOWN_SHARE = 0.6  # of a message's words; with fewer, it is not taken for English
FULL_SENTENCE = 24  # bytes; in another language, a shorter sentence may be mere courtesy

# A letter of a script without spaces counts as a word, as do a line break and a punctuation mark.
_LETTERS = rf"[^\W{UNSPACED}]{{1,30}}"
WORD = regex.compile(rf"\d+(?:[.,:]\d+)+|{_LETTERS}(?:['’]{_LETTERS})?|\n\s*|[.!?]+|\S")
_SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}\n]")
# A negation ends at a comma, unless one of these carries it on: “ich will nicht, dass …”.
SUBORDINATORS = frozenset("dass daß zu que che dat что чтобы чтоб".split())
# Between the items of a list, which the tagger mostly leaves uncut: “a burger and two colas”.
_NEXT_ITEM = regex.compile(
    r"(?i)(?<=\p{L}),? and (?=(?:\d+|an?(?! half)|one|two|three|four|five|some) \p{L})"
)


class Segment(NamedTuple):
    start: int
    end: int  # exclusive
    words: int
    request: float  # the chance that it asks for something, or declines something
    affirmed: str | None = None  # if it declines something: its text without the negation
    declining: float = 0.0  # how sure the tagger is that it does
    is_english: bool = True
    within: tuple[int, int] | None = None  # if it is an item: the start and end of its list


def word_key(word: str) -> str:
    """Return the form in which the tagger looks a word up."""
    if word[0].isalpha():
        return word.lower().replace("'", "").replace("’", "")
    return NUMBER if word[0].isdigit() else word[0]


def score_words(
    x: Any,
    before: Any,
    after: Any,
    weights: dict[str, Any],
    noise: Callable[[Any], Any] = lambda x: x,
) -> Any:
    """Return the five outputs for each word vector, for NumPy arrays and torch tensors alike.

    The rows are the words of many texts. `before` and `after` count each word's neighbours in its
    text, and may be None if there is a single text.
    """
    x = noise(x) @ weights["input"]  # (words, width)
    width = x.shape[1]
    for layer, gap in enumerate(DILATIONS):
        parts = noise(x) @ weights[f"{layer}.weights"]  # (words, 3 × width)
        change = parts[:, :width] + weights[f"{layer}.bias"]
        left, right = parts[:-gap, width:-width], parts[gap:, -width:]
        change[gap:] += left if before is None else left * (before[gap:] >= gap)
        change[:-gap] += right if after is None else right * (after[:-gap] >= gap)
        x = x + change.clip(min=0)
    return x @ weights["output"] + weights["output.bias"]


def neighbour_counts(lengths: Sequence[int]) -> tuple[Any, Any]:
    """Return `before` and `after` for `score_words`, given each text's number of words."""
    ends = np.cumsum(lengths)
    after = np.repeat(ends, lengths) - np.arange(ends[-1]) - 1
    return (np.repeat(lengths, lengths) - after - 1)[:, None], after[:, None]


class Segmenter:
    def __init__(self, vocabulary: list[str], weights: dict[str, Vectors]) -> None:
        self._row = {key: row for row, key in enumerate(vocabulary)}  # row 0 is UNKNOWN
        self._weights = weights

    def split(self, texts: Sequence[str]) -> list[list[Segment]]:
        """Return each text's segments, in order. A text without words has none."""
        # Closing punctuation is left out, so that it never changes an answer.
        words = [list(WORD.finditer(text.rstrip(" \t\r\n.!?,;。"))) for text in texts]
        rows = [[self._row.get(word_key(word[0]), 0) for word in found] for found in words]
        lengths = list(map(len, rows))
        if not any(lengths):
            return [[] for _ in texts]
        vectors = self._weights["words"][list(chain.from_iterable(rows))].astype(np.float32)
        with one_numpy_thread:
            before, after = neighbour_counts(lengths) if len(texts) > 1 else (None, None)
            scores = score_words(vectors, before, after, self._weights)
        roles, starts = softmax(scores[:, :STARTS]), (scores[:, STARTS] > START_LOG_ODDS).tolist()
        bounds = pairwise(accumulate(lengths, initial=0))
        return [
            list(_by_tagger(found, roles[start:end], starts[start:end]))
            if _is_english(found, text_rows)
            else list(_by_punctuation(found))
            for found, text_rows, (start, end) in zip(words, rows, bounds, strict=True)
        ]


@cache
def shipped_segmenter() -> Segmenter:
    with safe_open(TAGGER_FILE, "np") as stored:
        weights = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        return Segmenter(json.loads(stored.metadata()["vocabulary"]), weights)


def list_items(text: str, segment: Segment) -> list[Segment]:
    """Return the items that a segment lists, or else itself. A negation covers its whole list."""
    start, end = within = segment.start, segment.end
    gaps = [] if segment.affirmed else [gap.span() for gap in _NEXT_ITEM.finditer(text, start, end)]
    if not gaps:
        return [segment]
    edges = [start, *chain.from_iterable(gaps), end]
    return [
        segment._replace(start=a, end=b, words=len(WORD.findall(text, a, b)), within=within)
        for a, b in zip(edges[::2], edges[1::2], strict=True)
    ]


def _is_english(words: list[Any], rows: list[int]) -> bool:
    if not (unknown := rows.count(0)):
        return True
    return unknown <= (1 - MIN_KNOWN_SHARE) * sum(word[0][0].isalnum() for word in words) + 0.6


def _by_tagger(words: list[Any], roles: Vectors, starts: list[bool]) -> Iterator[Segment]:
    for span in _word_ranges(words, starts):
        filler, asked, declined, negator = roles[span.start : span.stop].sum(axis=0).tolist()
        start, end = words[span[0]].start(), words[span[-1]].end()
        affirmed, declining = None, 0.0
        text = words[0].string[start:end]
        if declined + negator > max(asked, filler) and not has_only_idioms(text):
            surest = float(roles[span, NEGATOR].max())
            affirmed = " ".join(words[n][0] for n in span if roles[n, NEGATOR] < min(0.5, surest))
            declining = surest * (declined + negator) / len(span)
        yield Segment(start, end, len(span), 1 - filler / len(span), affirmed, declining)


def _by_punctuation(words: list[Any]) -> Iterator[Segment]:
    """Yield the segments of a text in another language, cut after sentences and negated clauses."""
    starts, clause = [False], 0
    for before, word in pairwise(words):
        is_comma = before[0] in ",，" and word[0].lower() not in SUBORDINATORS
        ends_negation = is_comma and is_negated(word.string[clause : before.start()])
        starts.append(ends_negation or bool(_SENTENCE_END.match(before[0])))
        clause = word.start() if is_comma or starts[-1] else clause
    for span in _word_ranges(words, starts):
        start, end = words[span[0]].start(), words[span[-1]].end()
        size = len(words[0].string[start:end].encode(errors="replace"))
        yield Segment(start, end, len(span), min(1.0, size / FULL_SENTENCE), is_english=False)


def _word_ranges(words: list[Any], starts: list[bool]) -> Iterator[range]:
    """Yield the positions of each segment's words, without the punctuation at its edges."""
    current = range(0)
    for position, (word, is_start) in enumerate(zip(words, starts, strict=True)):
        is_word, size = word[0][0].isalnum(), position - current.start if current else 0
        is_sentence = size > MAX_WORDS / 2 and _SENTENCE_END.match(words[position - 1][0])
        if current and (is_start or (is_word and (is_sentence or size >= MAX_WORDS))):
            yield current
            current = range(0)
        if is_word:
            current = range(current.start if current else position, position + 1)
    if current:
        yield current
