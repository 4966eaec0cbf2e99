"""WordNet proposes synonyms, and the encoder keeps those that fit the sentence."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ..assets import ASSETS
from ..vectors import Vectors
from .guards import NEGATIONS, NUMBERS, PIVOTS, stem
from .words import FUNCTION_WORDS, Word

Encode = Callable[[Sequence[str]], Vectors]

CONTEXT_WORDS = 2
CANDIDATES_PER_WORD = 4
# A stand-in that means something else. A synonym must move the phrase far less than it does.
UNRELATED_WORD = "pebble"
MAX_SHIFT = 0.35
NEVER_INTRODUCED = FUNCTION_WORDS | NEGATIONS | NUMBERS | PIVOTS

BEFORE_NOUN = frozenset("a an the my your our his her their this that any some another of".split())
BEFORE_VERB = frozenset("i you we they please can could will would should must don't not".split())
AFTER_VERB = frozenset("a an the my your our me us it some".split())


class Slot(NamedTuple):
    sentence: int
    position: int
    candidates: list[str]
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
        scored = zip(slot.candidates, shifts, strict=True)
        if kept := [word for word, shift in scored if shift < MAX_SHIFT * unrelated]:
            fitting[slot.sentence][slot.position] = kept
    return fitting


def _slots(sentences: Sequence[Sequence[Word]], fixed: Sequence[set[int]]) -> Iterator[Slot]:
    for index, words in enumerate(sentences):
        keys = [word.key for word in words]
        for position, key in enumerate(keys):
            is_name = position > 0 and words[position].text.istitle()
            if position in fixed[index] or key in FUNCTION_WORDS or is_name:
                continue
            if candidates := _candidates(keys, position):
                before = keys[max(0, position - CONTEXT_WORDS) : position]
                after = keys[position + 1 : position + 1 + CONTEXT_WORDS]
                fillers = [key, UNRELATED_WORD, *candidates]
                phrases = [" ".join([*before, filler, *after]) for filler in fillers]
                yield Slot(index, position, candidates, phrases)


def _candidates(keys: Sequence[str], position: int) -> list[str]:
    """WordNet's synonyms for the part of speech that the neighbouring words suggest."""
    key = keys[position]
    base = key if key in _table() else key.removesuffix("s")
    entry = _table().get(base, {})
    before = keys[position - 1] if position else ""
    after = keys[position + 1] if position + 1 < len(keys) else ""
    parts = list(entry)
    if before in BEFORE_NOUN:
        parts = [part for part in parts if part in "na"]
    elif "v" in parts and (before in BEFORE_VERB or after in AFTER_VERB):
        parts = ["v"]
    candidates = [
        word
        for word in (entry[parts[0]] if parts else [])
        if word not in NEVER_INTRODUCED and stem(word) != stem(key)
    ]
    if base != key:
        takes_s = parts[:1] in (["n"], ["v"])
        candidates = [word + "s" for word in candidates if takes_s and word[-1] not in "hosxyz"]
    return candidates[:CANDIDATES_PER_WORD]


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    table: dict[str, dict[str, list[str]]] = json.loads((ASSETS / "synonyms.json").read_bytes())
    return table
