"""Find the wordings that stand in a value list or are marked in an example."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import regex

from ..examples.entities import Annotations, Span, without_overlaps
from ..examples.example import Example
from ..text.words import FUNCTION_WORDS, PIVOTS
from .span_tagger import WORD, Passage

Key = tuple[str, ...]
MAX_VALUE_WORDS = 30
_TAKES_PLURAL = regex.compile(r"(?:^| )[a-z]{4,}(?<!s)$")
_COMMON = {(word,) for word in FUNCTION_WORDS | PIVOTS}


class KnownValues:
    def __init__(self, annotations: Annotations, examples: Sequence[Example]) -> None:
        self._values: dict[Key, dict[str, str]] = defaultdict(dict)  # then by entity
        self._listed: dict[tuple[Key, str], set[str]] = defaultdict(set)  # its spellings
        listed = [
            (e, value, w) for e, value, others in annotations.values for w in (value, *others)
        ]
        plurals = [(e, value, f"{w}s") for e, value, w in listed if _TAKES_PLURAL.search(w)]
        for entity, value, words in [*listed, *plurals]:
            self._values[key := _key(words)].setdefault(entity, value)
            self._listed[key, entity].add(words)
        texts = {example.text for example in examples}
        marked = [one for one in annotations.marked if one.spans and one.text in texts]
        self._marks = Counter[tuple[Key, str]]()
        for text, spans in marked:
            for entity, start, end, value in spans:
                own = self._values[key := _key(text[start:end])]
                own[entity] = own.get(entity) or value
                self._marks[key, entity] += 1
        self._beginnings = {
            key[:size] for key in self._values for size in range(len(key[:MAX_VALUE_WORDS]) + 1)
        }
        self._uses = Counter(
            (_key(text[start:end]), entity)
            for text, spans in marked
            for entity, start, end, _ in self.find(Passage.of(text))
            # As a part of a longer value, it says nothing about itself.
            if not any(s.start <= start < end <= s.end and s[1:3] != (start, end) for s in spans)
        )
        used = Counter(
            (span.entity, text[span.start : span.end])
            for text in (dict.fromkeys(text for text, _ in examples) if listed else ())
            for span in self.find(Passage.of(text))
            if self.is_reliable(text, span)
        )
        self._in_examples = {_key(words) for _, words in used}
        self._usual_values = dict(value for value, _ in reversed(used.most_common()))

    def with_usual_values(self, text: str) -> str:
        """Return the text with each listed value that no example has replaced by one that they have.

        “A red eye” then reads as “a latte”, and so counts for the intents that use its entity.
        """
        spans = [
            span
            for span in (self.find(Passage.of(text)) if self._usual_values else ())
            if span.entity in self._usual_values
            and _key(text[span.start : span.end]) not in self._in_examples
            and self.is_reliable(text, span)
        ]
        longest = without_overlaps(text, sorted(spans, key=lambda span: span.start - span.end))
        for entity, start, end, _ in sorted(longest, key=lambda span: -span.start):
            text = text[:start] + self._usual_values[entity] + text[end:]
        return text

    def find(self, passage: Passage) -> Iterator[Span]:
        """Every match of whole words, in any case. They may overlap."""
        text, words = passage
        keys = [_folded(text[start:end]) for start, end in words]
        for first, (start, _) in enumerate(words):
            for last in range(first, len(words)):
                if (key := tuple(keys[first : last + 1])) not in self._beginnings:
                    break
                for entity, value in self._values.get(key, {}).items():
                    yield Span(entity, start, words[last][1], value)

    def is_listed(self, text: str, span: Span) -> bool:
        return (_key(text[span.start : span.end]), span.entity) in self._listed

    def is_reliable(self, text: str, span: Span) -> bool:
        """Whether a match can be taken for a value without regard to its sentence."""
        words = text[span.start : span.end]
        own = _key(words), span.entity
        edges = (text[max(0, edge - 1) : edge + 1] for edge in (span.start, span.end))
        if any(len(two) == 2 and _is_one_word(two) for two in edges):
            return False  # the “m” of “I'm”, or the “12” of “AB12”
        if own[0] in _COMMON:  # the state “IN” and the month “May” count only as they are listed
            is_plain = words.islower() or words == "I" or (words.istitle() and not span.start)
            return words in self._listed.get(own, ()) and (not is_plain or words == text.strip())
        return 2 * self._marks[own] > self._uses[own] - (own in self._listed) * 2


def _is_one_word(two: str) -> bool:
    return (two.isascii() and two.isalnum()) or (two[0] in "'’" and two[1].isalpha())


def _key(words: str) -> Key:
    return tuple(map(_folded, WORD.findall(words)))


def _folded(word: str) -> str:
    word = unicodedata.normalize("NFKC", word).replace("İ", "i")
    return word.casefold().replace("’", "'").replace("ı", "i")
