"""Decide which words a variant must leave alone to keep its meaning.

Some always count: negations, numbers, and words such as “on” and “off”. Others are learned for each
intent. Its defining words are in its name, or are all that separates one of its examples from
another intent's. Its distinctive words are those, and the ones that are typical of its examples.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

import regex
from snowballstemmer.english_stemmer import EnglishStemmer

from ..examples.example import Example, count_by_intent, name_as_words
from ..text.words import FUNCTION_WORDS, NEGATIONS, NUMBERS, PIVOTS, Word, split_words

WH_WORDS = ("what", "which", "how")  # the next word is the question: “what time”, “how long”
# A typical word is in this share of an intent's examples, and is rare in some other intent.
TYPICAL_SHARE, RARE_SHARE = 0.3, 0.1
# Where words are not spaced, a negation, a number or a pivot may be part of a longer one.
UNSPACED_FIXED = regex.compile(
    "[不没沒别別无無未非勿零〇一二两兩三四五六七八九十百千万萬半开開关關]|ない|なく|なか|ません|ず|ไม่|อย่า|ห้าม"
)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Return the Snowball stem. A stemmer has state, so each call makes one, for threads' sake."""
    return str(EnglishStemmer().stemWord(word))


class Guard:
    """Learns from a whole project which words tell its intents apart."""

    def __init__(self, examples: Sequence[Example]) -> None:
        distinct = dict.fromkeys(examples)
        sizes = count_by_intent(distinct)
        sentences = [(split_words(text), intent) for text, intent in distinct]
        stemmed = [(_stems(words), intent) for words, intent in sentences]
        self._vocabulary = {word.key for words, _ in sentences for word in words}
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)  # stem -> intent -> examples
        for stems, intent in stemmed:
            for word in set(stems):
                self._counts[word][intent] += 1

        self._defining = _minimal_pair_stems(stemmed)
        for intent in sizes:
            self._defining[intent].update(_stems(split_words(name_as_words(intent))))

        self._distinctive = {intent: set(stems) for intent, stems in self._defining.items()}
        for word, counts in self._counts.items():
            common_in = sum(count > RARE_SHARE * sizes[intent] for intent, count in counts.items())
            if common_in < len(sizes) and word not in _FUNCTION_STEMS:
                for intent, count in counts.items():
                    if count >= max(2, TYPICAL_SHARE * sizes[intent]):
                        self._distinctive[intent].add(word)
        self._all_distinctive = set().union(*self._distinctive.values()) - _FUNCTION_STEMS

    def fixed_positions(self, words: Sequence[Word], intent: str) -> set[int]:
        """Return the positions of the words that no operation may move or delete."""
        return {
            position
            for position, word in enumerate(words)
            if is_always_fixed(word.key)
            or stem(word.key) in self._distinctive.get(intent, ())
            or (position and words[position - 1].key in WH_WORDS and word.key not in FUNCTION_WORDS)
            or (word.key == "a" and _is_number_next(words, position))  # “seat a 7”
        }

    def required_words(self, words: Sequence[Word], intent: str) -> set[str]:
        """Return the sentence's defining words, which even a new phrasing must keep."""
        keys = {word.key for word in words} - FUNCTION_WORDS - {"to"}
        return {key for key in keys if stem(key) in self._defining[intent]}

    def keyword_position(self, words: Sequence[Word], intent: str) -> int:
        """Return the position of the word that points to the intent most, which is never deleted."""

        def evidence(position: int) -> tuple[bool, float, int]:
            key = words[position].key
            counts = self._counts[stem(key)]
            return key not in FUNCTION_WORDS, counts[intent] / (counts.total() + 1), len(key)

        return max(range(len(words)), key=evidence)

    def rival_stems(self, intent: str) -> set[str]:
        """Return the stems that are distinctive of other intents only."""
        return self._all_distinctive - self._distinctive[intent]

    def is_unknown_word(self, key: str) -> bool:
        """Return whether a word means nothing in this project, as a harmless typo does."""
        return not (is_always_fixed(key) or key in FUNCTION_WORDS or key in self._vocabulary)

    def is_deliberate(self, key: str, intent: str) -> bool:
        """Return whether a word is always fixed or defines the intent. Being typical is too little."""
        return is_always_fixed(key) or stem(key) in self._defining[intent]


_FUNCTION_STEMS = frozenset(map(stem, FUNCTION_WORDS))


def is_always_fixed(key: str) -> bool:
    return (
        key in NEGATIONS
        or key in PIVOTS
        or UNSPACED_FIXED.search(key) is not None
        or key.endswith("n't")
        or key.startswith("n'")
        or key.partition("-")[0] in NUMBERS
        or any(char.isdigit() for char in key)
        or not any(char.isalpha() for char in key)
    )


def _is_number_next(words: Sequence[Word], position: int) -> bool:
    return position + 1 < len(words) and words[position + 1].key.isdigit()


def _stems(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(stem(word.key) for word in words if word.text)


def _minimal_pair_stems(stemmed: Sequence[tuple[tuple[str, ...], str]]) -> dict[str, set[str]]:
    """Return each intent's stems that are all that separates its example from another intent's."""
    # Texts that differ in one word are equal once it is left out, so no two need comparing.
    by_context: dict[int, set[tuple[str, str]]] = defaultdict(set)
    for stems, intent in stemmed:
        by_context[hash(stems)].add(("", intent))
        for position, word in enumerate(stems):
            by_context[hash(stems[:position] + stems[position + 1 :])].add((word, intent))
    contrasting: dict[str, set[str]] = defaultdict(set)
    for group in by_context.values():
        if len({intent for _, intent in group}) > 1 and len({word for word, _ in group}) > 1:
            for word, intent in group:
                contrasting[intent].add(word)
    return contrasting
