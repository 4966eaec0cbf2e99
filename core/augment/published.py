"""Augment as the papers do, with no guard on the meaning: EDA, SwitchOut and token permutation."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from ..examples.example import Example
from ..recipe import Recipe
from ..text.language import are_multilingual
from ..text.words import FUNCTION_WORDS, PIVOTS, split_words
from .variant import Variant, seeded_random
from .wordnet import every_synonym

Operation = Callable[[list[str], float, Random], list[str]]  # words and a rate -> new words

STOP_WORDS = FUNCTION_WORDS | PIVOTS
ENGLISH_ONLY = ("synonym", "insertion")


def synonym_replacement(words: list[str], rate: float, random: Random) -> list[str]:
    """Replace some words, other than stop words, with one of their WordNet synonyms."""
    options = _synonyms_by_position(words)
    chosen = random.sample(list(options), min(_n_changes(words, rate), len(options)))
    return [random.choice(options[n]) if n in chosen else word for n, word in enumerate(words)]


def random_insertion(words: list[str], rate: float, random: Random) -> list[str]:
    """Insert a synonym of a random word at a random place."""
    options = list(_synonyms_by_position(words).values())
    longer = list(words)
    for _ in range(_n_changes(words, rate) if options else 0):
        longer.insert(random.randint(0, len(longer)), random.choice(random.choice(options)))
    return longer


def random_swap(words: list[str], rate: float, random: Random) -> list[str]:
    swapped = list(words)
    for _ in range(_n_changes(words, rate) if len(words) > 1 else 0):
        first, second = random.sample(range(len(words)), 2)
        swapped[first], swapped[second] = swapped[second], swapped[first]
    return swapped


def random_deletion(words: list[str], rate: float, random: Random) -> list[str]:
    """Delete each word with probability `rate`, but never all of them."""
    return [word for word in words if random.random() >= rate] or [random.choice(words)]


def switch_out(vocabulary: list[str], words: list[str], rate: float, random: Random) -> list[str]:
    """Replace some words with random ones from the project's vocabulary."""
    chosen = random.sample(range(len(words)), _n_changes(words, rate))
    return [random.choice(vocabulary) if n in chosen else word for n, word in enumerate(words)]


def permute(words: list[str], rate: float, random: Random) -> list[str]:
    return random.sample(words, len(words))


EDA: dict[str, Operation] = {
    "synonym": synonym_replacement,
    "insertion": random_insertion,
    "swap": random_swap,
    "deletion": random_deletion,
}


def published_variants(examples: Sequence[Example], recipe: Recipe) -> list[Variant]:
    """Return `recipe.variants` variants of each example. As published, one may equal its source."""
    vocabulary = sorted({word for example in examples for word in tokenize(example.text)})
    augmenters: dict[str, dict[str, Operation]] = {
        "eda": {name: operation for name, operation in EDA.items() if name in recipe.operations},
        "switchout": {"switchout": partial(switch_out, vocabulary)},
        "permutation": {"permutation": permute},
    }
    operations = augmenters[recipe.augmenter]
    is_english = not are_multilingual(example.text for example in examples)
    names = [name for name in operations if is_english or name not in ENGLISH_ONLY]
    variants = []
    for text, intent in examples if names else []:
        random = seeded_random(recipe.seed, text)
        # With fewer variants than operations, a random start gives each operation its share.
        first = random.randrange(len(names)) if recipe.variants < len(names) else 0
        for turn in range(first, first + recipe.variants):
            name = names[turn % len(names)]
            words = operations[name](tokenize(text), recipe.rate, random)
            variants.append(Variant(text, " ".join(words), intent, name))
    return variants


def tokenize(text: str) -> list[str]:
    return list(map(str, split_words(text)))


def _n_changes(words: list[str], rate: float) -> int:
    return max(1, int(rate * len(words)))


def _synonyms_by_position(words: list[str]) -> dict[int, list[str]]:
    keys = [word.lower().strip(".,;:!?") for word in words]
    found = {n: every_synonym(key) for n, key in enumerate(keys) if key not in STOP_WORDS}
    return {n: synonyms for n, synonyms in found.items() if synonyms}
