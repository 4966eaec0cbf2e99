"""Define a variant, which is a reworded example, and show how it differs from its source."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from random import Random
from typing import Literal, NamedTuple

import regex

from ..examples.entities import Span
from ..examples.example import Example
from ..text.sameness import wording
from ..text.words import UNSPACED

Change = Literal["kept", "changed", "removed"]
Rejection = tuple[str, str]  # a variant's source and its text


class Variant(NamedTuple):
    source: str  # the example's text
    text: str
    intent: str
    operation: str
    spans: tuple[Span, ...] = ()  # its entities

    @property
    def source_example(self) -> Example:
        return Example(self.source, self.intent)

    def changes(self) -> Iterator[tuple[str, Change]]:
        """Yield each word with what happened to it, including deleted words where they stood."""
        before, after = _tokens(self.source), _tokens(self.text)
        if len(before) == len(after) and self.operation not in ("chat", "rephrase"):
            for old, new in zip(before, after, strict=True):
                yield new, "kept" if old == new else "changed"
            return
        old_keys = [token.strip(" .,;:!?").lower() for token in before]
        new_keys = [token.strip(" .,;:!?").lower() for token in after]
        matcher = SequenceMatcher(None, old_keys, new_keys, autojunk=False)
        for edit, old_start, old_end, start, end in matcher.get_opcodes():
            # A new phrasing reads better without the old one's words.
            if edit == "delete" and self.operation != "rephrase":
                yield from ((token, "removed") for token in before[old_start:old_end])
            for token in after[start:end]:
                yield token, "kept" if edit == "equal" else "changed"


def _tokens(text: str) -> list[str]:
    """Return the words with the space before them. Scripts without spaces go by character."""
    spaced = " " + " ".join(text.split())
    return list(regex.findall(rf" ?(?:[{UNSPACED}]|[^\s{UNSPACED}]+)", spaced))


def seeded_random(seed: int, text: str) -> Random:
    """Return a generator for this text alone, so that editing an example changes no other's draws."""
    return Random(f"{seed} {text}".encode(errors="replace"))


def rejection_key(rejection: Rejection) -> str:
    """Return the rejected wording, which stays rejected whichever example gives it."""
    _, text = rejection
    return wording(text)


def accepted(variants: Iterable[Variant], rejected: frozenset[Rejection]) -> list[Variant]:
    keys = set(map(rejection_key, rejected))
    return [variant for variant in variants if not keys or wording(variant.text) not in keys]
