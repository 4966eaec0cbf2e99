"""Keep the entities of a variant on their words, or swap their values for others of the same kind."""

from collections import defaultdict
from random import Random

import regex

from ..examples.entities import Annotations, Marked, join_pieces, pieces_of, valid_spans

Pool = dict[str, list[tuple[str, str]]]  # entity -> each wording, and the value that it stands for


def value_pool(annotations: Annotations) -> Pool:
    """Return every wording that is marked in an example or stands in a value list."""
    pool: dict[str, dict[str, str]] = defaultdict(dict)
    for entity, value, synonyms in annotations.values:
        pool[entity] |= dict.fromkeys([value, *synonyms], value)
    for text, spans in annotations.marked:
        for entity, start, end, value in spans:
            pool[entity].setdefault(text[start:end], value)
    return {entity: list(wordings.items()) for entity, wordings in pool.items()}


def swap_values(marked: Marked, pool: Pool, random: Random) -> Marked:
    def swapped(words: str, entity: str, value: str) -> tuple[str, str, str]:
        if entity in pool:
            words, value = random.choice(pool[entity])
        return words, entity, value

    return join_pieces(swapped(*piece) for piece in pieces_of(*marked))


def with_spans_of(source: Marked, text: str) -> Marked | None:
    """Return a rewording with its source's spans, or None if a value was changed, lost or repeated."""
    spans = []
    for span in source.spans:
        words = r"\s+".join(map(regex.escape, source.text[span.start : span.end].split()))
        pattern = regex.compile(rf"(?<![a-z0-9]){words}(?![a-z0-9])", regex.IGNORECASE)
        before = [match.span() for match in pattern.finditer(source.text)]
        after = [match.span() for match in pattern.finditer(text)]
        if (span.start, span.end) not in before or len(before) != len(after):
            return None
        start, end = after[before.index((span.start, span.end))]
        spans.append(span._replace(start=start, end=end))
    kept = valid_spans(text, spans)
    return Marked(text, kept) if len(kept) == len(spans) else None
