"""Read a mistyped word as the word of the examples that it was meant to be."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

import regex
from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from ..examples.example import Example, names_as_examples
from ..recipe import Recipe
from ..text.sameness import plain
from ..text.words import NEGATIONS, NUMBERS, PIVOTS

WORD = regex.compile(r"(?<![\w'])[a-z]{3,30}(?![\w'])")
TWO_TYPOS_FROM = 8  # letters
NEVER_GUESSED = NEGATIONS | NUMBERS | PIVOTS
ENDINGS = ("", "s", "es", "d", "ed", "ing", "er", "ly")


class Speller:
    def __init__(self, texts: Iterable[str], is_real: Callable[[str], bool]) -> None:
        """A word of the texts, or a real word in any regular form, is never changed."""
        self._own = Counter(word for text in texts for word in WORD.findall(plain(text)))
        self._is_real = is_real
        # The first letter must match, which also keeps “unfreeze” from becoming “freeze”.
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word, _ in self._own.most_common():
            if len(word) > 3 and word not in NEVER_GUESSED:
                self._by_initial[word[0]].append(word)
        self._meant = lru_cache(maxsize=50_000)(self._guess)

    def repair(self, text: str) -> str:
        text = plain(text)
        return str(WORD.sub(lambda found: self._meant(found[0]), text)) if self._own else text

    def repairs(self, text: str) -> dict[str, str]:
        """Each word that `repair` would change, and what to."""
        meant = {word: self._meant(word) for word in WORD.findall(plain(text))}
        return {word: guess for word, guess in meant.items() if guess != word}

    def _guess(self, word: str) -> str:
        if word in self._own or word in NEVER_GUESSED:
            return word
        typos = 1 + (len(word) >= TWO_TYPOS_FROM)
        candidates = self._by_initial.get(word[0], [])
        nearest = extractOne(word, candidates, scorer=OSA.distance, score_cutoff=typos)
        bases = {word.removesuffix(ending) for ending in ENDINGS}
        return nearest[0] if nearest and not any(map(self._is_real, bases)) else word


def speller_for(
    recipe: Recipe, examples: Sequence[Example], is_real: Callable[[str], bool]
) -> Speller:
    if not recipe.repairs_typos:
        return Speller([], is_real)
    rows = [*examples, *names_as_examples(examples, recipe.descriptions)]
    return Speller((row.text for row in rows), is_real)
