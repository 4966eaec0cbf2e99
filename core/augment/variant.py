"""A reworded example, and how it differs from its source."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

OPERATIONS = ("synonym", "insertion", "swap", "deletion")

Change = Literal["kept", "changed", "removed"]
Rejection = tuple[str, str]  # a variant's source and its text


class Variant(NamedTuple):
    source: str
    text: str
    intent: str
    operation: str

    def changes(self) -> Iterator[tuple[str, Change]]:
        """The variant's words in order, with deleted ones where they stood."""
        before, after = self.source.split(), self.text.split()
        if len(before) == len(after):
            for old, new in zip(before, after, strict=True):
                yield new, "kept" if old == new else "changed"
            return
        bare = [[word.strip(".,;:!?") for word in words] for words in (before, after)]
        for kind, i, j, k, m in SequenceMatcher(
            None, bare[0], bare[1], autojunk=False
        ).get_opcodes():
            if self.operation == "deletion":
                yield from (
                    (word, "kept" if kind == "equal" else "removed") for word in before[i:j]
                )
            else:
                yield from ((word, "kept" if kind == "equal" else "changed") for word in after[k:m])


def accepted(variants: Iterable[Variant], rejected: frozenset[Rejection]) -> list[Variant]:
    return [variant for variant in variants if (variant.source, variant.text) not in rejected]
