"""Keep a text's spans on their words while the text changes. A doubtful span is dropped."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

import regex

from .entities import Marked, Span, valid_spans

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
# Digits stand apart from letters, so that the 5 of 5pm can be marked by itself.
TOKEN = regex.compile(rf"\d+|[^\W\d{UNSPACED}]+|(?=\S)\X")

Splice = tuple[int, int, str]  # a stretch of a text, and what takes its place


def spliced(marked: Marked, splices: Iterable[Splice]) -> Marked:
    """The text after these replacements, which are in order. One inside a span becomes part of it."""
    exact: list[Splice] = []
    for start, end, new in splices:
        if any(_crosses(start, end, span) for span in marked.spans):
            inner = _differences(marked.text[start:end], new)
            exact += [(start + a, start + b, words) for a, b, words in inner]
        else:
            exact.append((start, end, new))
    return _applied(marked, exact)


def reworded(marked: Marked, text: str) -> Marked:
    """For a text that was typed anew. More words in the place of a whole value are not taken for one."""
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
    """The first spans, and those of the others that overlap none of them."""
    return valid_spans(text, [*first, *(one for one in others if is_free(one, first))])


def is_free(span: Span, others: Iterable[Span]) -> bool:
    return all(span.end <= other.start or other.end <= span.start for other in others)


def _crosses(start: int, end: int, span: Span) -> bool:
    return start < span.start < end or start < span.end < end


def _differences(old: str, new: str) -> Iterator[Splice]:
    """What lies between the words that both texts have, where it differs."""
    before, after = list(TOKEN.finditer(old)), list(TOKEN.finditer(new))
    matcher = SequenceMatcher(None, [m[0] for m in before], [m[0] for m in after])
    shared = [
        (before[i + n].span(), after[j + n].span())
        for i, j, size in matcher.get_matching_blocks()
        for n in range(size)
    ]
    a = c = 0
    for (b, next_a), (d, next_c) in [*shared, ((len(old), 0), (len(new), 0))]:
        while a < b and c < d and old[a] == new[c] and old[a].isspace():
            a, c = a + 1, c + 1
        while a < b and c < d and old[b - 1] == new[d - 1] and old[b - 1].isspace():
            b, d = b - 1, d - 1
        if old[a:b] != new[c:d]:
            yield a, b, new[c:d]
        a, c = next_a, next_c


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
    start, end = span.start, span.end
    for a, b, new in splices:
        growth = len(new) - (b - a)
        if b <= span.start:
            start, end = start + growth, end + growth
        elif a < span.end:
            if (old[a : span.start] + old[span.end : b]).strip():
                return None
            start -= max(span.start - a, 0)
            end += growth + max(b - span.end, 0)
    return start, end
