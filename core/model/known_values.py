"""Find the wordings that stand in a value list or are marked in an example."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import regex

from ..examples.entities import Annotations, Span, without_overlaps
from ..examples.example import Example
from ..text.sameness import without_accents
from ..text.words import FUNCTION_WORDS, PIVOTS
from .span_tagger import WORD, Passage

Key = tuple[str, ...]
Kinds = Sequence[Sequence[str]]  # groups of entities that hold the same kind of thing
MAX_VALUE_WORDS = 30
_TAKES_PLURAL = regex.compile(r"(?:^| )[a-z]{4,}(?<!s)$")
_ELISION = regex.compile(r"(?i)\b(?:[cdjlmnst]|un|\p{L}*qu|[dn]?[aeu]ll|sull)['’]$", regex.REVERSE)
_COMMON = {(word,) for word in FUNCTION_WORDS | PIVOTS}


class KnownValues:
    """A value of one entity is also found for each other marked entity of its kind."""

    def __init__(
        self, annotations: Annotations, examples: Sequence[Example], kinds: Kinds = ()
    ) -> None:
        in_marks = {span.entity for _, spans in annotations.marked for span in spans}
        self._names = {
            name: [n for n in kind if n in in_marks] or [name] for kind in kinds for name in kind
        }
        self._values: dict[Key, dict[str, str]] = defaultdict(dict)  # then by entity
        self._listed: dict[tuple[Key, str], set[str]] = defaultdict(set)  # its spellings
        listed = list(_listed_wordings(annotations))
        for entity, value, words in listed:
            for name in self.names_of(entity):
                self._values[key := _key(words)].setdefault(name, value)
                self._listed[key, name].add(words)
        texts = {example.text for example in examples}
        marked = [row for row in annotations.marked if row.spans and row.text in texts]
        self._marks = Counter[tuple[Key, str]]()
        for text, spans in marked:
            for entity, start, end, value in spans:
                values = self._values[key := _key(text[start:end])]
                for name in self.names_of(entity):
                    values[name] = values.get(name) or value
                    self._marks[key, name] += 1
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

    def names_of(self, entity: str) -> Sequence[str]:
        """Return the entities that a value of this one may be marked as."""
        return self._names.get(entity, (entity,))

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
        """Yield every match of whole words, in any case. They may overlap."""
        text, words = passage
        keys = [_word_key(text[start:end]) for start, end in words]
        for first, (start, _) in enumerate(words):
            for last in range(first, len(words)):
                if (key := tuple(keys[first : last + 1])) not in self._beginnings:
                    break
                for entity, value in self._values.get(key, {}).items():
                    yield Span(entity, start, words[last][1], value)

    def is_listed(self, text: str, span: Span) -> bool:
        return (_key(text[span.start : span.end]), span.entity) in self._listed

    def is_reliable(self, text: str, span: Span) -> bool:
        """Return whether a match can be taken for a value without regard to its sentence."""
        words = text[span.start : span.end]
        value = _key(words), span.entity
        if _is_within_word(text, span.start) or _is_within_word(text, span.end):
            return False  # the “m” of “I'm”, or the “12” of “AB12”
        if value[0] in _COMMON:  # the state “IN” and the month “May” count only as they are listed
            is_plain = words.islower() or words == "I" or (words.istitle() and not span.start)
            return words in self._listed.get(value, ()) and (not is_plain or words == text.strip())
        return 2 * self._marks[value] > self._uses[value] - (value in self._listed) * 2


def _listed_wordings(annotations: Annotations) -> Iterator[tuple[str, str, str]]:
    """Yield each entity, value and wording, and then those in the plural and without accents."""
    listed = [(e, value, w) for e, value, others in annotations.values for w in (value, *others)]
    yield from listed
    yield from ((e, value, f"{w}s") for e, value, w in listed if _TAKES_PLURAL.search(w))
    meanings = defaultdict(set)
    for entity, value, words in listed:
        if (bare := without_accents(words.lower())) != words.lower():
            meanings[entity, bare].add(value)
    yield from (
        (e, min(values), bare) for (e, bare), values in meanings.items() if len(values) == 1
    )


def _is_within_word(text: str, edge: int) -> bool:
    """Return whether a word runs on here. An apostrophe joins, except as in “d'Orléans”."""
    two = text[max(0, edge - 1) : edge + 1]
    if len(two) == 2 and two[0] in "'’":
        return two[1].isalpha() and not _ELISION.search(text, max(0, edge - 12), edge)
    return len(two) == 2 and two.isascii() and two.isalnum()


def _key(words: str) -> Key:
    return tuple(map(_word_key, WORD.findall(words)))


def _word_key(word: str) -> str:
    word = unicodedata.normalize("NFKC", word).replace("İ", "i")
    return word.casefold().replace("’", "'").replace("ı", "i")
