"""A reworded example, and how it differs from its source."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

import regex

from ..examples.entities import Span
from ..text.sameness import wording
from ..text.words import UNSPACED_SCRIPTS

UNSPACED = "|".join(UNSPACED_SCRIPTS)


Change = Literal["kept", "changed", "removed"]
Rejection = tuple[str, str]  # a variant's source and its text


class Variant(NamedTuple):
    source: str
    text: str
    intent: str
    operation: str
    spans: tuple[Span, ...] = ()  # its entities

    def changes(self) -> Iterator[tuple[str, Change]]:
        """The variant in pieces, spaces included, with deleted words where they stood."""
        before, after = _pieces(self.source), _pieces(self.text)
        if len(before) == len(after) and self.operation not in ("chat", "rephrase"):
            for old, new in zip(before, after, strict=True):
                yield new, "kept" if old == new else "changed"
            return
        old_words, new_words = (
            [one.strip(" .,;:!?").lower() for one in both] for both in (before, after)
        )
        matcher = SequenceMatcher(None, old_words, new_words, autojunk=False)
        for kind, i, j, k, m in matcher.get_opcodes():
            if kind == "delete":
                # A new phrasing reads better without the old one's words.
                removed = before[i:j] if self.operation != "rephrase" else []
                yield from ((piece, "removed") for piece in removed)
            else:
                yield from (
                    (piece, "kept" if kind == "equal" else "changed") for piece in after[k:m]
                )


def _pieces(text: str) -> list[str]:
    """Words with the space before them. Unspaced text goes by character, as its words may shift."""
    return list(
        regex.findall(rf" ?(?:{UNSPACED}|(?:(?!{UNSPACED})\S)+)", " " + " ".join(text.split()))
    )


def rejection_key(rejection: Rejection) -> str:
    """Return the rejected wording, which stays rejected whichever example gives it."""
    _, text = rejection
    return wording(text)


def accepted(variants: Iterable[Variant], rejected: frozenset[Rejection]) -> list[Variant]:
    if not rejected:
        return list(variants)
    keys = set(map(rejection_key, rejected))
    return [one for one in variants if rejection_key((one.source, one.text)) not in keys]
