"""Count the values that each entity has, and find the places where one is not marked yet."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

import regex

from ..errors import TenshotError
from ..text.words import UNSPACED
from .entities import Annotations, Marked, Span, valid_spans
from .span_edits import TOKEN, is_free

MAX_VALUE_TOKENS = 12
# What a person can pick to mark: a word without the punctuation around it.
WORD = regex.compile(
    rf"(?=[{UNSPACED}])\X|[\w#@+&\p{{Sc}}](?<![{UNSPACED}])"
    rf"(?:[^\s{UNSPACED}]*[\w%+\p{{Sc}}](?<![{UNSPACED}]))?"
)

Places = dict[str, list[Span]]  # by text


def marked_values(annotations: Annotations) -> dict[str, Counter[str]]:
    """Return how often each wording is marked, for every entity in order of name."""
    named = [listed.entity for listed in annotations.values] + [*dict(annotations.patterns)]
    values = defaultdict(Counter[str], {name: Counter[str]() for name in named if name})
    for text, spans in annotations.marked:
        for entity, start, end, _ in spans:
            values[entity][text[start:end]] += 1
    return {name: values[name] for name in sorted(values, key=str.casefold)}


def entity_name(typed: str, known: Collection[str]) -> str:
    """Return the known name that differs only in case or spaces, or else one that markup can hold."""
    spellings = {_as_name(name).casefold(): name for name in known}
    if typed in known:
        return typed
    if not (name := _as_name(typed)):
        raise TenshotError("An entity needs a name, such as “drink”; type one and press Enter.")
    return spellings.get(name.casefold(), name)


def unmarked_places(
    texts: Iterable[Marked], annotations: Annotations
) -> dict[tuple[str, str], Places]:
    """Return the places by entity and wording. A wording marked in two ways gets the commoner."""
    uses: dict[tuple[str, ...], Counter[tuple[str, str]]] = defaultdict(Counter)
    for entity, words, value in _wordings(annotations):
        uses[tuple(token.casefold() for token in TOKEN.findall(words))][entity, value] += 1
    starts = {tokens[0] for tokens in uses if tokens}
    places: dict[tuple[str, str], Places] = defaultdict(dict)
    for text, spans in texts:
        tokens = list(TOKEN.finditer(text))
        folded = tuple(token[0].casefold() for token in tokens)
        found = []
        for first in (n for n, token in enumerate(folded) if token in starts):
            for last in range(first, min(first + MAX_VALUE_TOKENS, len(tokens))):
                if known := uses.get(folded[first : last + 1]):
                    [((entity, value), _)] = known.most_common(1)
                    found.append(Span(entity, tokens[first].start(), tokens[last].end(), value))
        edges = {edge for word in WORD.finditer(text) for edge in word.span()} if found else set()
        whole = (new for new in found if {new.start, new.end} <= edges and is_free(new, spans))
        for span in valid_spans(text, whole):
            words = text[span.start : span.end].lower()
            places[span.entity, words].setdefault(text, []).append(span)
    return dict(places)


def _wordings(annotations: Annotations) -> Iterator[tuple[str, str, str]]:
    for text, spans in annotations.marked:
        yield from ((entity, text[start:end], value) for entity, start, end, value in spans)
    for entity, value, synonyms in annotations.values:
        yield entity, value, ""
        yield from ((entity, words, value) for words in synonyms)


def _as_name(typed: str) -> str:
    return str(regex.sub(r"[^\w@./-]+|(?<=/.*)/", "_", typed)).strip("_/")[:100]
