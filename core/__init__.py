"""Tenshot turns ten examples per intent into an intent classifier."""

from .api import check, evaluate, list_variants, load, read_examples, train, write_examples
from .errors import TenshotError
from .examples.example import OUT_OF_SCOPE, Example

__all__ = [
    "OUT_OF_SCOPE",
    "Example",
    "TenshotError",
    "check",
    "evaluate",
    "list_variants",
    "load",
    "read_examples",
    "train",
    "write_examples",
]
