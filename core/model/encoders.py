"""What a classifier needs of its encoder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol, TypeGuard, runtime_checkable

from ..vectors import Vectors


class Vocabulary(Protocol):
    def knows(self, word: str) -> bool: ...

    def cuts(self, text: str) -> bool: ...


class TextEncoder(Protocol):
    """Turns texts into unit vectors: torch's encoder, ONNX Runtime's, or the small student."""

    @property
    def kind(self) -> str: ...

    @property
    def tokens(self) -> Vocabulary: ...

    def encode(self, texts: Sequence[str]) -> Vectors: ...

    def save(self, folder: Path) -> dict[str, Any]:
        """Write its files, and return the arrays and values to store beside the head's."""


@runtime_checkable
class Int8Encoder(Protocol):
    """One that may also have a faster way to read, in int8."""

    @property
    def supports_int8(self) -> bool: ...

    def encode(self, texts: Sequence[str], *, exact: bool = True) -> Vectors: ...


def supports_int8(encoder: object) -> TypeGuard[Int8Encoder]:
    return isinstance(encoder, Int8Encoder) and encoder.supports_int8
