"""Augmenters as they were published, with no guard on the meaning: EDA and its two rivals."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from ..examples.example import Example
from ..recipe import Recipe
from ..text.language import are_multilingual
from ..text.words import FUNCTION_WORDS, PIVOTS, split_words
from .variant import Variant
from .wordnet import every_synonym

Change = Callable[[list[str], float, Random], list[str]]  # words and a rate -> new words

STOP_WORDS = FUNCTION_WORDS | PIVOTS
NEED_ENGLISH = ("synonym", "insertion")


def replace_synonyms(words: list[str], rate: float, random: Random) -> list[str]:
    options = _synonyms(words)
    chosen = random.sample(list(options), min(_count(words, rate), len(options)))
    return [random.choice(options[n]) if n in chosen else word for n, word in enumerate(words)]


def insert_synonyms(words: list[str], rate: float, random: Random) -> list[str]:
    options = list(_synonyms(words).values())
    longer = list(words)
    for _ in range(_count(words, rate) if options else 0):
        longer.insert(random.randint(0, len(longer)), random.choice(random.choice(options)))
    return longer


def swap_words(words: list[str], rate: float, random: Random) -> list[str]:
    swapped = list(words)
    for _ in range(_count(words, rate) if len(words) > 1 else 0):
        first, second = random.sample(range(len(words)), 2)
        swapped[first], swapped[second] = swapped[second], swapped[first]
    return swapped


def delete_words(words: list[str], rate: float, random: Random) -> list[str]:
    return [word for word in words if random.random() >= rate] or [random.choice(words)]


def switch_out(vocabulary: list[str], words: list[str], rate: float, random: Random) -> list[str]:
    chosen = random.sample(range(len(words)), _count(words, rate))
    return [random.choice(vocabulary) if n in chosen else word for n, word in enumerate(words)]


def permute(words: list[str], rate: float, random: Random) -> list[str]:
    return random.sample(words, len(words))


EDA: dict[str, Change] = {
    "synonym": replace_synonyms,
    "insertion": insert_synonyms,
    "swap": swap_words,
    "deletion": delete_words,
}


def published_variants(examples: Sequence[Example], recipe: Recipe) -> list[Variant]:
    """Exactly `recipe.variants` of each example. As published, one may equal its source."""
    vocabulary = sorted({word for example in examples for word in _words(example.text)})
    augmenters: dict[str, dict[str, Change]] = {
        "eda": {name: change for name, change in EDA.items() if name in recipe.operations},
        "switchout": {"switchout": partial(switch_out, vocabulary)},
        "permutation": {"permutation": permute},
    }
    changes = list(augmenters[recipe.augmenter].items())
    if are_multilingual(example.text for example in examples):
        changes = [(name, change) for name, change in changes if name not in NEED_ENGLISH]
    variants = []
    for text, intent in examples if changes else []:
        random = Random(f"{recipe.seed} {text}".encode(errors="replace"))
        first = random.randrange(len(changes)) if recipe.variants < len(changes) else 0
        for turn in range(first, first + recipe.variants):
            name, change = changes[turn % len(changes)]
            changed = " ".join(change(_words(text), recipe.rate, random))
            variants.append(Variant(text, changed, intent, name))
    return variants


def _words(text: str) -> list[str]:
    return list(map(str, split_words(text)))


def _count(words: list[str], rate: float) -> int:
    return max(1, int(rate * len(words)))


def _synonyms(words: list[str]) -> dict[int, list[str]]:
    keys = [word.lower().strip(".,;:!?") for word in words]
    found = {n: every_synonym(key) for n, key in enumerate(keys) if key not in STOP_WORDS}
    return {n: synonyms for n, synonyms in found.items() if synonyms}
