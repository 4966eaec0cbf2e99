"""Read a mistyped word as the word of the examples that it was meant to be."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import groupby

import regex
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from ..examples.example import Example, names_as_examples
from ..recipe import Recipe
from ..text.sameness import normalise, without_accents, without_vowel_marks
from ..text.words import NEGATIONS, NUMBERS, PIVOTS

WORD = regex.compile(r"(?<![\w'])[a-z]{3,30}(?![\w'])")
_ANY_WORD = regex.compile(r"(?<![\w'])[a-z]{2,30}(?![\w'])")
_ONE_OR_TWO_WORDS = regex.compile(r"[a-z]+( [a-z]+)?")
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
TWO_TYPOS_FROM = 8  # letters
NEVER_GUESSED = NEGATIONS | NUMBERS | PIVOTS
ENDINGS = ("", "s", "es", "d", "ed", "ing", "er", "ly")


class Speller:
    """Never changes a word of its texts, or a real word in any regular form."""

    def __init__(self, texts: Iterable[str], is_real: Callable[[str], bool]) -> None:
        self._counts = Counter(
            word for text in texts for word in _ANY_WORD.findall(normalise(text))
        )
        self._bases = {base for word in self._counts for base in _bases(word)}
        self._squeezed = {_squeeze(word): word for word in reversed(self._counts)}
        self._is_real = is_real
        # The first letter must match, which also keeps “unfreeze” from becoming “freeze”.
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word, _ in self._counts.most_common():
            if len(word) > 3 and word not in NEVER_GUESSED:
                self._by_initial[word[0]].append(word)
        self._meant = lru_cache(maxsize=50_000)(self._guess)

    def repair(self, text: str) -> str:
        text = normalise(text)
        return str(WORD.sub(lambda found: self._meant(found[0]), text)) if self._counts else text

    def repairs(self, text: str) -> dict[str, str]:
        """Return each word that `repair` would change, and what to."""
        meant = {word: self._meant(word) for word in WORD.findall(normalise(text))}
        return {word: guess for word, guess in meant.items() if guess != word}

    def is_strange(self, repaired: str) -> bool:
        """Return whether the text is a word or two that the examples do not have in any form."""
        is_short = bool(self._counts and _ONE_OR_TWO_WORDS.fullmatch(repaired))
        return is_short and not any(_bases(word) & self._bases for word in repaired.split())

    def is_lookalike(self, text: str) -> bool:
        """Return whether it is a strange word that reads like its beginning: “hey-wood”."""
        if text.count(" ") > 1 or not self.is_strange(repaired := self.repair(text)):
            return False
        word = repaired.split()[0]
        starts_alike = any(word[:size] in self._counts for size in range(2, min(len(word), 6)))
        return starts_alike and not any(map(self._is_real, _bases(word)))

    def _guess(self, word: str) -> str:
        if word in self._counts or word in NEVER_GUESSED:
            return word
        typos = 1 + (len(word) >= TWO_TYPOS_FROM)
        candidates = self._by_initial.get(word[0], [])
        nearest = extractOne(word, candidates, scorer=OSA.distance, score_cutoff=typos)
        drawn_out = self._squeezed.get(_squeeze(word), "")  # “hiii”
        halves = ((word[:at], word[at:]) for at in range(2, len(word) - 1))  # “thankyou”
        apart = next((" ".join(pair) for pair in halves if set(pair) <= self._counts.keys()), "")
        meant = (nearest and nearest[0]) or (len(drawn_out) < len(word) and drawn_out) or apart
        return meant if meant and not any(map(self._is_real, _bases(word))) else word


class Accents:
    """Gives a text that was typed without accents those that its words have in the examples."""

    def __init__(self, examples: Sequence[Example]) -> None:
        words = Counter(word for text, _ in examples for word in _LETTERS.findall(normalise(text)))
        commonest = {without_accents(word): word for word, _ in reversed(words.most_common())}
        self._accented = {bare: word for bare, word in commonest.items() if bare not in words}

    def restore(self, text: str) -> str:
        text = without_vowel_marks(text)
        # A writer who uses accents means the words that have none.
        if not self._accented or without_accents(text) != text:
            return text
        return str(_LETTERS.sub(lambda word: self._accented.get(word[0], word[0]), text))


def _bases(word: str) -> set[str]:
    return {word.removesuffix(ending) for ending in ENDINGS}


def _squeeze(word: str) -> str:
    return "".join(letter for letter, _ in groupby(word))


def speller_for(
    recipe: Recipe, examples: Sequence[Example], is_real: Callable[[str], bool]
) -> Speller:
    if not recipe.repairs_typos:
        return Speller([], is_real)
    rows = [*examples, *names_as_examples(examples, recipe.descriptions)]
    return Speller((row.text for row in rows), is_real)
