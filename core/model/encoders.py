"""Declare what a classifier needs of its encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from ..vectors import Encode, Vectors


class Vocabulary(Protocol):
    def knows(self, word: str) -> bool: ...

    def truncates(self, text: str) -> bool: ...


class TextEncoder(Protocol):
    """Turns texts into unit vectors: torch's encoder, ONNX Runtime's, or the small student."""

    @property
    def kind(self) -> str: ...

    @property
    def tokens(self) -> Vocabulary: ...

    def encode(self, texts: Sequence[str]) -> Vectors: ...

    def in_int8(self) -> Encode | None:
        """Return a faster and rougher `encode`, if there is one."""

    def save(self, folder: Path) -> dict[str, Any]:
        """Write the encoder's files, and return the arrays and values to store beside the head's."""
