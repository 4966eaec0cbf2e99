"""Apply EDA's four operations under guard: in English, only where the result stays natural."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

import regex

from ..text.words import Word, delete_at, join_words, split_words
from .synonyms import Synonym, with_synonyms

Item = TypeVar("Item")

# Where a word may go in, and the words that may.
INSERTIONS = [
    (regex.compile(place, regex.IGNORECASE), words)
    for place, words in [
        (r"(?<!\b(?:do|did|if|will|would) )\bi(?= (?:want|need) )", ["just", "really", "actually"]),
        (r"\b(?:can|could|would|will) you(?= (?!please|like|be|have)\w)", ["please", "just", "maybe"]),
        (r"\b(?:can|could) i(?= (?!please)\w)", ["just", "actually"]),
        (r"^(?:what|where|when|why|how)(?= (?:is|are|do|does|did|will|can) (?!you))", ["exactly"]),
    ]
]  # fmt: skip
_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_WHEN = (
    rf"(?:today|tomorrow|tonight|yesterday|right now|on {_DAY}|(?:this|next|last) (?:week|month))"
)
# Each pattern has two parts that may change places, and its replacement swaps them.
SWAPS = [
    (regex.compile(parts, regex.IGNORECASE), swapped)
    for parts, swapped in [
        (r"^(please|pls),? ([^,.!?]+)$", r"\2 \1"),
        (r"^((?!what|how|wh)[^,.!?]+?),? (please|pls)$", r"\2 \1"),
        (rf"^([^,.!? ]+ [^,.!?]+(?<! (?:for|of|by|on|until|from|to|about|is|since))) ({_WHEN})$", r"\2, \1"),
        (r"\b(turn|switch) (on|off|up|down) ((?:the|my) \w+)$", r"\1 \3 \2"),
        (r"\b(turn|switch) ((?:the|my) \w+) (on|off|up|down)$", r"\1 \3 \2"),
    ]
]  # fmt: skip
DROPPABLE = frozenset("a an the please just really very actually kindly".split())


@dataclass(frozen=True)
class Sentence:
    """Holds an example's words, with all that an operation must know to change them safely."""

    words: list[Word]
    fixed: set[int]  # the positions of the words that may not be moved or deleted
    required_words: set[str]  # even a new phrasing must keep these
    keyword: int  # the position of the word that points to the intent most
    synonyms: list[Synonym]  # only those that fit this sentence
    is_english: bool
    may_be_english: bool  # it or its project is; a short text's language is often mistaken
    is_unknown_word: Callable[[str], bool]
    is_request: bool
    knows_negations: bool  # whether the guards know those of its language

    def is_protected(self, position: int) -> bool:
        return position in self.fixed or position == self.keyword

    def is_preserved_in(self, words: Sequence[Word]) -> bool:
        return self.required_words <= {word.key for word in words}


def replace_synonyms(sentence: Sentence, count: int, random: Random) -> list[Word]:
    shuffled = random.sample(sentence.synonyms, len(sentence.synonyms))
    by_position = {synonym.start: synonym for synonym in shuffled}  # one for each word
    return with_synonyms(sentence.words, list(by_position.values())[:count])


def insert_words(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Insert a word such as “just” where it fits. Published EDA puts a synonym anywhere."""
    text = join_words(sentence.words)
    places = [(match.end(), words) for place, words in INSERTIONS for match in place.finditer(text)]
    for end, words in sorted(sample_up_to(places, count, random), reverse=True):
        word = random.choice(words)
        text = f"{text[:end]} {word.upper() if text.isupper() else word}{text[end:]}"
    return split_words(text) if sentence.is_english else sentence.words


def swap_words(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Move a part that English lets move, such as “please”. Other languages swap neighbours."""
    if not sentence.may_be_english:
        return _swap_neighbours(sentence, count, random)
    text = join_words(sentence.words)
    bare = text.rstrip(".!?")
    swaps = [(pattern, replacement) for pattern, replacement in SWAPS if pattern.search(bare)]
    if not swaps:
        return sentence.words
    pattern, replacement = random.choice(swaps)
    has_capital = bool(regex.match(r"\p{Lu}\p{Ll}", bare))
    moved = pattern.sub(replacement, bare[0].lower() + bare[1:] if has_capital else bare, count=1)
    return split_words((moved[0].upper() + moved[1:] if has_capital else moved) + text[len(bare) :])


def _swap_neighbours(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Swap only adjacent words, as a long jump could turn “tea, not coffee” around."""
    words = list(sentence.words)
    lefts = [
        left
        for left in range(len(words) - 1)
        if not ({left, left + 1} & sentence.fixed or words[left].closing or words[left + 1].opening)
    ]
    for left in sample_up_to(lefts, (count + 1) // 2, random):  # each swap moves two words
        first, second = words[left], words[left + 1]
        words[left] = first._replace(text=second.text)
        words[left + 1] = second._replace(text=first.text)
    return words


def delete_words(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Delete unprotected words. In English, only small ones such as “the” may go."""
    if not sentence.knows_negations:
        return sentence.words
    deletable = [
        position
        for position, word in enumerate(sentence.words)
        if not sentence.is_protected(position)
        and (word.key in DROPPABLE or not sentence.may_be_english)
        and not word.opening
        and not word.closing.strip(".,;:!?")  # brackets and quotes come in pairs
    ]
    return delete_at(sentence.words, sample_up_to(deletable, count, random))


def sample_up_to(items: Sequence[Item], count: int, random: Random) -> list[Item]:
    return random.sample(items, min(count, len(items)))
