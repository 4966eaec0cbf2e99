"""Find synonyms: a table proposes them, and the encoder keeps those that fit the whole sentence."""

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
# A synonym may move the sentence's vector only this share as far as an unrelated word does.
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
    sentences: Sequence[Sequence[Word]], banned_stems: Sequence[set[str]], encode: Encode
) -> list[list[Synonym]]:
    """Return the synonyms that fit each sentence and bring in none of its banned stems."""
    places = [
        (row, proposed)
        for row, words in enumerate(sentences)
        if len(words) <= MAX_WORDS
        for proposed in islice(_proposals(words, banned_stems[row]), PLACES_PER_SENTENCE)
    ]
    texts = []  # for each place: the sentence as it is, with the unrelated word, with each synonym
    for row, proposed in places:
        texts.append(join_words(sentences[row]))
        for synonym in [proposed[0]._replace(text=UNRELATED_WORD), *proposed]:
            texts.append(join_words(with_synonyms(sentences[row], [synonym])))
    vectors = iter(encode(texts))
    fitting: list[list[Synonym]] = [[] for _ in sentences]
    for row, proposed in places:
        original = next(vectors)
        unrelated_shift = 1 - original @ next(vectors)
        for synonym in proposed:
            if 1 - original @ next(vectors) < MAX_SHIFT * unrelated_shift:
                fitting[row].append(synonym)
    return fitting


def with_synonyms(words: Sequence[Word], synonyms: Sequence[Synonym]) -> list[Word]:
    """Return the words with these replacements, keeping capitals, punctuation and “a” or “an” right."""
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


def _proposals(words: Sequence[Word], banned_stems: set[str]) -> Iterator[list[Synonym]]:
    """Yield the table's synonyms for each word or phrase, trying the longest phrase first."""
    keys, start = [word.key for word in words], 0
    while start < len(keys):
        for end in range(min(len(keys), start + MAX_PHRASE_WORDS), start, -1):
            if (phrase := " ".join(keys[start:end])) in _synonym_table():
                break
        is_name = start > 0 and words[start].text.istitle()
        is_punctuated = any(word.closing for word in words[start : end - 1])
        if phrase in _synonym_table() and not (is_name or is_punctuated):
            before = keys[start - 1] if start and not words[start - 1].closing else ""
            after = keys[end] if end < len(keys) and not words[end - 1].closing else ""
            fitting = [
                Synonym(start, end, synonym)
                for part_of_speech, synonym in _synonym_table()[phrase]
                if _fits_between(part_of_speech, before, after)
                and not (synonym.split()[-1] in PARTICLES and after in PRONOUN_OBJECTS)
                and synonym not in keys
                and banned_stems.isdisjoint(stem(new) for new in synonym.split() if new not in keys)
            ]
            if fitting:
                yield fitting[:2]
        start = end


def _fits_between(part_of_speech: str, before: str, after: str) -> bool:
    """Return whether a verb (“v”) or a noun (“n”) could stand between these two words."""
    if part_of_speech == "v":
        is_verb = before in BEFORE_VERB or (not before and after in AFTER_VERB)
        return is_verb and after not in PARTICLES | NEEDS_ITS_VERB
    if part_of_speech == "n":
        # Only a noun that stands alone: “gift card” and “light bulb” are names of their own.
        ends_phrase = not after or after in FUNCTION_WORDS | PREPOSITIONS | PIVOTS | ONLY_VERBS
        return before in DETERMINERS | {"any", "some", "what", "which", "new"} and ends_phrase
    return True


@cache
def _synonym_table() -> dict[str, list[tuple[str, str]]]:
    """Return each word's or phrase's synonyms, each with its part of speech."""
    table = defaultdict(list)
    for line in (ASSETS / "everyday_synonyms.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            part_of_speech, _, entry = line.partition(": ")
            mutual, _, one_way = (side.split(", ") for side in entry.partition(" > "))
            for word in mutual:
                for synonym in filter(None, [*one_way, *mutual]):
                    if synonym != word:
                        table[word].append((part_of_speech, synonym))
    return dict(table)
