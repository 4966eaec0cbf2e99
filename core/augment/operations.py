"""EDA's four operations. Each changes up to `count` words, and never a fixed one."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from ..text.words import Word, delete_at, in_case_of


@dataclass(frozen=True)
class Sentence:
    words: list[Word]
    fixed: set[int]
    keyword: int
    synonyms: dict[int, list[str]]  # by position; only those that fit this sentence
    is_english: bool
    is_new_word: Callable[[str], bool]
    is_request: bool
    knows_negations: bool  # whether the guards know those of its language


def replace_synonyms(sentence: Sentence, count: int, random: Random) -> list[Word]:
    words = list(sentence.words)
    for position in some(list(sentence.synonyms), count, random):
        synonym = random.choice(sentence.synonyms[position])
        words[position] = words[position]._replace(text=in_case_of(words[position].text, synonym))
        if position and words[position - 1].key in ("a", "an"):
            article = words[position - 1]
            ending = "n" if synonym[0] in "aeiou" else ""
            words[position - 1] = article._replace(text=article.text[0] + ending)
    return words


def insert_synonyms(sentence: Sentence, count: int, random: Random) -> list[Word]:
    words = list(sentence.words)
    # A word put after “not” or “two” would take the negation or the number for itself.
    gaps = [gap for gap in range(1, len(words)) if gap - 1 not in sentence.fixed]
    sources = some(list(sentence.synonyms), count, random)
    shouted = all(word.text == word.text.upper() for word in words)
    for gap, source in zip(sorted(some(gaps, len(sources), random))[::-1], sources, strict=False):
        synonym = random.choice(sentence.synonyms[source])
        words.insert(gap, Word("", synonym.upper() if shouted else synonym, ""))
    return words


def swap_words(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Swap neighbouring words only, as a long jump could turn “tea, not coffee” around."""
    words = list(sentence.words)
    lefts = [
        left
        for left in range(len(words) - 1)
        if not ({left, left + 1} & sentence.fixed or words[left].closing or words[left + 1].opening)
    ]
    for left in some(lefts, (count + 1) // 2, random):  # each swap moves two words
        first, second = words[left], words[left + 1]
        words[left] = first._replace(text=second.text)
        words[left + 1] = second._replace(text=first.text)
    return words


def delete_words(sentence: Sentence, count: int, random: Random) -> list[Word]:
    if not sentence.knows_negations:
        return sentence.words
    spare = [
        position
        for position, word in enumerate(sentence.words)
        if position not in sentence.fixed
        and position != sentence.keyword
        and not word.opening
        and not word.closing.strip(".,;:!?")  # brackets and quotes come in pairs
    ]
    return delete_at(sentence.words, some(spare, count, random))


def some(positions: list[int], count: int, random: Random) -> list[int]:
    return random.sample(positions, min(count, len(positions)))
