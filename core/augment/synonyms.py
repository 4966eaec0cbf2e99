"""WordNet proposes synonyms, and the encoder keeps those that fit the sentence."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from ..assets import ASSETS
from ..text.words import FUNCTION_WORDS, NEGATIONS, NUMBERS, PIVOTS, Word
from ..vectors import Vectors
from .guards import stem

Encode = Callable[[Sequence[str]], Vectors]
Table = dict[str, dict[str, list[list[str]]]]  # word -> part of speech -> sense -> synonyms

MAX_WORDS = 128  # the encoder reads no further, so a synonym there would change nothing
CONTEXT_WORDS = 2
CANDIDATES_PER_WORD = 4
# A stand-in that means something else. A synonym must move the phrase far less than it does.
UNRELATED_WORD = "pebble"
MAX_SHIFT_BY_SENSE = (0.37, 0.2)  # a synonym of the word's second sense needs more proof
NEVER_INTRODUCED = FUNCTION_WORDS | NEGATIONS | NUMBERS | PIVOTS

BEFORE_NOUN = frozenset("a an the my your our his her their this that any some another of".split())
BEFORE_VERB = frozenset("i you we they please can could will would should must don't not".split())
AFTER_VERB = frozenset("a an the my your our me us it some".split())


class SynonymSlot(NamedTuple):
    sentence: int
    position: int
    candidates: dict[str, float]  # the most that each may shift the phrase
    phrases: list[str]  # with the word itself, the unrelated word, then each candidate


def fitting_synonyms(
    sentences: Sequence[Sequence[Word]], fixed: Sequence[set[int]], encode: Encode
) -> list[dict[int, list[str]]]:
    """For each sentence, the synonyms that fit at each position that is not fixed."""
    slots = list(_slots(sentences, fixed))
    phrases = list(dict.fromkeys(phrase for slot in slots for phrase in slot.phrases))
    vector_of = dict(zip(phrases, encode(phrases), strict=True))
    fitting: list[dict[int, list[str]]] = [{} for _ in sentences]
    for slot in slots:
        original, *changed = (vector_of[phrase] for phrase in slot.phrases)
        unrelated, *shifts = (1 - float(original @ vector) for vector in changed)
        scored = zip(slot.candidates.items(), shifts, strict=True)
        if kept := [word for (word, most), shift in scored if shift < most * unrelated]:
            fitting[slot.sentence][slot.position] = kept
    return fitting


def every_synonym(key: str) -> list[str]:
    """A word's synonyms in every sense, whether or not they fit the sentence."""
    entry = _table().get(key) or _table().get(key.removesuffix("s"), {})
    return sorted({word for senses in entry.values() for sense in senses for word in sense})


def common_words() -> list[str]:
    return list(_table())


def _slots(sentences: Sequence[Sequence[Word]], fixed: Sequence[set[int]]) -> Iterator[SynonymSlot]:
    for index, words in enumerate(sentences):
        keys = [word.key for word in words]
        for position, key in enumerate(keys[:MAX_WORDS]):
            is_name = position > 0 and words[position].text.istitle()
            if position in fixed[index] or key in FUNCTION_WORDS or is_name:
                continue
            if candidates := _candidates(keys, position):
                before = keys[max(0, position - CONTEXT_WORDS) : position]
                after = keys[position + 1 : position + 1 + CONTEXT_WORDS]
                fillers = [key, UNRELATED_WORD, *candidates]
                phrases = [" ".join([*before, filler, *after]) for filler in fillers]
                yield SynonymSlot(index, position, candidates, phrases)


def _candidates(keys: Sequence[str], position: int) -> dict[str, float]:
    key = keys[position]
    base = key if key in _table() else key.removesuffix("s")
    entry = _table().get(base, {})
    part = _part_of_speech(list(entry), keys, position)
    # WordNet lists “leaving” as a noun, but in a request it is nearly always a verb.
    if part is None or (part == "n" and key.endswith("ing")) or (base != key and part not in "nv"):
        return {}
    candidates: dict[str, float] = {}
    for sense, max_shift in zip(entry[part], MAX_SHIFT_BY_SENSE, strict=False):
        for word in sense:
            is_new = word not in NEVER_INTRODUCED and stem(word) != stem(key)
            if is_new and (base == key or word[-1] not in "hosxyz"):  # only regular plurals
                candidates.setdefault(word + key.removeprefix(base), max_shift)
    return dict(islice(candidates.items(), CANDIDATES_PER_WORD))


def _part_of_speech(parts: list[str], keys: Sequence[str], position: int) -> str | None:
    """The word's most usual part of speech that its neighbours allow."""
    before = keys[position - 1] if position else ""
    after = keys[position + 1] if position + 1 < len(keys) else ""
    if before in BEFORE_NOUN:
        parts = [part for part in parts if part in "na"]
    elif "v" in parts and (before in BEFORE_VERB or after in AFTER_VERB):
        return "v"
    return parts[0] if parts else None


@cache
def _table() -> Table:
    table: Table = json.loads((ASSETS / "synonyms.json").read_bytes())
    return table
