"""Which words a variant must leave alone to keep its meaning."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer

from ..examples.example import Example, count_by_intent, name_as_words
from ..text.words import (
    FUNCTION_WORDS,
    NEGATIONS,
    NUMBERS,
    PIVOTS,
    UNSPACED_FIXED,
    Word,
    split_words,
)

ASKING = ("what", "which", "how")  # the next word is the question: “what time”, “how long”
TYPICAL_SHARE = 0.3
RARE_SHARE = 0.1


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Not nltk's, which takes a second to import. A stemmer has state, so threads share none."""
    return str(EnglishStemmer().stemWord(word))


class Guard:
    """Learns from a whole project which words tell its intents apart."""

    def __init__(self, examples: Sequence[Example]) -> None:
        split = [(split_words(text), intent) for text, intent in dict.fromkeys(examples)]
        sentences = [(_stems(words), intent) for words, intent in split]
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)  # stem -> intent -> examples
        for stems, intent in sentences:
            for word in set(stems):
                self._uses[word][intent] += 1
        self._words = {word.key for words, _ in split for word in words}
        self._telling = _contrasting_words(sentences)
        sizes = count_by_intent(dict.fromkeys(examples))
        for intent in sizes:
            self._telling[intent].update(_stems(split_words(name_as_words(intent))))
        self._of_rivals: dict[str, set[str]] = {}
        self._deliberate = {intent: set(words) for intent, words in self._telling.items()}
        for word, uses in self._uses.items():
            common_in = sum(count > RARE_SHARE * sizes[intent] for intent, count in uses.items())
            if common_in < len(sizes) and word not in _FUNCTION_STEMS:
                for intent, count in uses.items():
                    if count >= max(2, TYPICAL_SHARE * sizes[intent]):
                        self._telling[intent].add(word)

    def fixed(self, words: Sequence[Word], intent: str) -> set[int]:
        """Positions that no operation may move or delete."""
        return {
            position
            for position, word in enumerate(words)
            if is_always_fixed(word.key)
            or stem(word.key) in self._telling[intent]
            or (position and words[position - 1].key in ASKING and word.key not in FUNCTION_WORDS)
            or (word.key == "a" and _is_number_next(words, position))  # “seat a 7”
        }

    def of_rivals(self, intent: str) -> set[str]:
        """The stems that point to other intents, and not to this one."""
        if intent not in self._of_rivals:
            everyones = set().union(*self._telling.values())
            self._of_rivals[intent] = everyones - self._telling[intent] - _FUNCTION_STEMS
        return self._of_rivals[intent]

    def meaningful(self, words: Sequence[Word], intent: str) -> set[str]:
        """The words that are in the intent's name, or all that separates it from another."""
        keys = {word.key for word in words} - FUNCTION_WORDS - {"to"}
        return {k for k in keys if stem(k) in self._deliberate[intent]}

    def is_new_word(self, key: str) -> bool:
        """Whether a typo gave something that means nothing in this project."""
        return not is_always_fixed(key) and key not in FUNCTION_WORDS and key not in self._words

    def is_deliberate(self, key: str, intent: str) -> bool:
        """Whether the word plainly carries meaning, and is not just frequent in the intent."""
        return is_always_fixed(key) or stem(key) in self._deliberate[intent]

    def keyword(self, words: Sequence[Word], intent: str) -> int:
        """The position of the word that points to the intent most, which deletion must spare."""

        def evidence(position: int) -> tuple[bool, float, int]:
            key = words[position].key
            uses = self._uses[stem(key)]
            return key not in FUNCTION_WORDS, uses[intent] / (uses.total() + 1), len(key)

        return max(range(len(words)), key=evidence)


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


def _contrasting_words(sentences: Sequence[tuple[tuple[str, ...], str]]) -> dict[str, set[str]]:
    """For each intent, the words that are all that separates one of its examples from a rival's."""
    # Texts that differ in one word are equal once it is left out, so no two need comparing.
    fillers: dict[int, set[tuple[str, str]]] = defaultdict(set)
    for stems, intent in sentences:
        fillers[hash(stems)].add(("", intent))
        for position, word in enumerate(stems):
            fillers[hash(stems[:position] + stems[position + 1 :])].add((word, intent))
    contrasting: dict[str, set[str]] = defaultdict(set)
    for group in fillers.values():
        if len({intent for _, intent in group}) > 1 and len({word for word, _ in group}) > 1:
            for word, intent in group:
                contrasting[intent].add(word)
    return contrasting
