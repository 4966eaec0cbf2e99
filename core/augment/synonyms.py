"""A table proposes synonyms, and the encoder keeps those that fit the whole sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from ..assets import ASSETS
from ..text.words import FUNCTION_WORDS, PIVOTS, Word, in_case_of, join_words, split_words
from ..vectors import Encode
from .guards import stem
from .questions import DETERMINERS, MODALS, PREPOSITIONS
from .verbs import ONLY_VERBS

MAX_WORDS = 60  # in a longer text, one word moves the vector too little to judge it
MAX_PHRASE_WORDS = 3
PLACES_PER_SENTENCE = 2
# A stand-in that means something else. A synonym must move the sentence far less than it does.
UNRELATED_WORD = "pebble"
MAX_SHIFT = 0.4

BEFORE_VERB = MODALS | frozenset(
    "i you u we they to please pls don't didn't doesn't can't won't not just never i've".split()
)
AFTER_VERB = DETERMINERS | frozenset("me us it some all".split())
# A verb or noun before one of these is part of a fixed phrase: “check in”, “kind of”.
PARTICLES = frozenset("in out up off on down back over through away".split())
NEEDS_ITS_VERB = frozenset("me us to if whether what how and".split())  # not “display me”
PRONOUN_OBJECTS = frozenset("me us it them him her this that".split())


class Synonym(NamedTuple):
    start: int
    end: int  # the position after the last word that it replaces
    text: str


def fitting_synonyms(
    sentences: Sequence[Sequence[Word]], taboos: Sequence[set[str]], encode: Encode
) -> list[list[Synonym]]:
    """For each sentence, the synonyms that fit it and bring in none of its taboo stems."""
    places = [
        (number, proposed)
        for number, words in enumerate(sentences)
        if len(words) <= MAX_WORDS
        for proposed in islice(_proposals(words, taboos[number]), PLACES_PER_SENTENCE)
    ]
    texts = [
        join_words(with_synonyms(sentences[number], changes))
        for number, proposed in places
        for changes in ([], [proposed[0]._replace(text=UNRELATED_WORD)], *([s] for s in proposed))
    ]
    vectors = iter(encode(texts))
    fitting: list[list[Synonym]] = [[] for _ in sentences]
    for number, proposed in places:
        original = next(vectors)
        unrelated, *shifts = (1 - original @ one for one in islice(vectors, 1 + len(proposed)))
        fitting[number] += [
            one
            for one, shift in zip(proposed, shifts, strict=True)
            if shift < MAX_SHIFT * unrelated
        ]
    return fitting


def with_synonyms(words: Sequence[Word], synonyms: Sequence[Synonym]) -> list[Word]:
    changed = list(words)
    for start, end, text in sorted(synonyms, reverse=True):
        first = changed[start]
        new = split_words(in_case_of(first.text, text))
        new[0] = new[0]._replace(opening=first.opening)
        new[-1] = new[-1]._replace(closing=changed[end - 1].closing)
        changed[start:end] = new
        if start and (article := changed[start - 1]).key in ("a", "an"):
            ending = ("N" if first.text.isupper() else "n") * (text[0] in "aeiou")
            changed[start - 1] = article._replace(text=article.text[0] + ending)
    return changed


def _proposals(words: Sequence[Word], taboo: set[str]) -> Iterator[list[Synonym]]:
    """The table's synonyms for each place, for the part of speech that its neighbours suggest."""
    keys, start = [word.key for word in words], 0
    while start < len(keys):
        for end in range(min(len(keys), start + MAX_PHRASE_WORDS), start, -1):
            if (phrase := " ".join(keys[start:end])) in _table():
                break
        is_name = start > 0 and words[start].text.istitle()
        is_broken = any(word.closing for word in words[start : end - 1])
        if phrase in _table() and not (is_name or is_broken):
            before = keys[start - 1] if start and not words[start - 1].closing else ""
            after = keys[end] if end < len(keys) and not words[end - 1].closing else ""
            fitting = [
                Synonym(start, end, synonym)
                for part, synonym in _table()[phrase]
                if _may_be(part, before, after)
                and not (synonym.split()[-1] in PARTICLES and after in PRONOUN_OBJECTS)
                and synonym not in keys
                and taboo.isdisjoint(stem(new) for new in synonym.split() if new not in keys)
            ]
            if fitting:
                yield fitting[:2]
        start = end


def _may_be(part: str, before: str, after: str) -> bool:
    if part == "v":
        is_verb = before in BEFORE_VERB or (not before and after in AFTER_VERB)
        return is_verb and after not in PARTICLES | NEEDS_ITS_VERB
    if part == "n":
        # Only a noun that stands alone: “gift card” and “light bulb” are names of their own.
        ends_phrase = not after or after in FUNCTION_WORDS | PREPOSITIONS | PIVOTS | ONLY_VERBS
        return before in DETERMINERS | {"any", "some", "what", "which", "new"} and ends_phrase
    return True


@cache
def _table() -> dict[str, list[tuple[str, str]]]:
    """For each word or phrase, its synonyms, each with its part of speech."""
    table = defaultdict(list)
    for line in (ASSETS / "everyday_synonyms.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            part, _, entry = line.partition(": ")
            equals, _, others = (side.split(", ") for side in entry.partition(" > "))
            for word in equals:
                for synonym in filter(None, [*others, *equals]):
                    if synonym != word:
                        table[word].append((part, synonym))
    return dict(table)
