"""Keep a text's spans on their words while the text changes. A doubtful span is dropped."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile

import regex

from ..text.words import UNSPACED
from .entities import Marked, Span, valid_spans

# Digits stand apart from letters, so that the 5 of 5pm can be marked by itself.
TOKEN = regex.compile(rf"\d+|[^\W\d{UNSPACED}]+|(?=\S)\X")

Splice = tuple[int, int, str]  # a stretch of a text, and what takes its place


def spliced(marked: Marked, splices: Iterable[Splice]) -> Marked:
    """Return the text after these replacements, in order. One inside a span becomes part of it."""
    exact: list[Splice] = []
    for start, end, new in splices:
        if any(start < span.start < end or start < span.end < end for span in marked.spans):
            inner = _differences(marked.text[start:end], new)
            exact += [(start + left, start + right, words) for left, right, words in inner]
        else:
            exact.append((start, end, new))
    return _applied(marked, exact)


def reworded(marked: Marked, text: str) -> Marked:
    """Move the spans onto a retyped text. A value that was replaced by more words loses its span."""
    if not marked.spans:
        return Marked(text, ())
    splices = list(_differences(marked.text, text))
    outgrown = {
        (start, end)
        for start, end, new in splices
        if len(new.split()) > len(marked.text[start:end].split())
    }
    spans = tuple(span for span in marked.spans if (span.start, span.end) not in outgrown)
    return _applied(Marked(marked.text, spans), splices)


def with_spans(text: str, first: Sequence[Span], others: Iterable[Span]) -> tuple[Span, ...]:
    """Return the first spans, and those of the others that overlap none of them."""
    return valid_spans(text, [*first, *(span for span in others if is_free(span, first))])


def is_free(span: Span, others: Iterable[Span]) -> bool:
    return all(span.end <= other.start or other.end <= span.start for other in others)


def _differences(old: str, new: str) -> Iterator[Splice]:
    """Yield the splices that turn the old text into the new, between the tokens that both have."""
    before, after = list(TOKEN.finditer(old)), list(TOKEN.finditer(new))
    matcher = SequenceMatcher(None, [m[0] for m in before], [m[0] for m in after])
    shared = [
        (before[i + n].span(), after[j + n].span())
        for i, j, size in matcher.get_matching_blocks()
        for n in range(size)
    ]
    old_start = new_start = 0
    for (old_end, old_next), (new_end, new_next) in [*shared, ((len(old), 0), (len(new), 0))]:
        removed, added = old[old_start:old_end], new[new_start:new_end]
        if removed != added:
            left = _shared_spaces(removed, added)
            right = _shared_spaces(removed[left:][::-1], added[left:][::-1])
            yield old_start + left, old_end - right, added[left : len(added) - right]
        old_start, new_start = old_next, new_next


def _shared_spaces(first: str, second: str) -> int:
    """Return how many spaces both texts start with."""
    pairs = zip(first, second, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1] and pair[0].isspace(), pairs)))


def _applied(marked: Marked, splices: Sequence[Splice]) -> Marked:
    old, parts, done = marked.text, [], 0
    for start, end, new in splices:
        parts += [old[done:start], new]
        done = end
    whole = "".join([*parts, old[done:]])
    text, cut = whole.strip(), len(whole) - len(whole.lstrip())
    spans = []
    for span in marked.spans:
        if place := _moved(old, span, splices):
            start, end = max(place[0] - cut, 0), min(place[1] - cut, len(text))
            # Other words no longer stand for the value, which may also be a private detail.
            is_same = text[start:end].casefold() == old[span.start : span.end].casefold()
            spans.append(Span(span.entity, start, end, span.value * is_same))
    return Marked(text, valid_spans(text, spans))


def _moved(old: str, span: Span, splices: Sequence[Splice]) -> tuple[int, int] | None:
    """Return where a span is after the splices, or None if one took in words beside it."""
    start, end = span.start, span.end
    for left, right, new in splices:
        growth = len(new) - (right - left)
        if right <= span.start:
            start, end = start + growth, end + growth
        elif left < span.end:
            if (old[left : span.start] + old[span.end : right]).strip():
                return None
            start -= max(span.start - left, 0)
            end += growth + max(right - span.end, 0)
    return start, end
