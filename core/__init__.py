"""Tenshot turns ten examples per intent into an intent classifier."""

from typing import Any

from .api import (
    check,
    discover,
    draft,
    evaluate,
    export,
    list_variants,
    load,
    read_examples,
    train,
    train_student,
    write_examples,
    write_into,
)
from .errors import TenshotError
from .examples.example import OUT_OF_SCOPE, Example

__all__ = [
    "OUT_OF_SCOPE",
    "Example",
    "TenshotError",
    "check",
    "discover",
    "draft",
    "evaluate",
    "export",
    "list_variants",
    "load",
    "read_examples",
    "train",
    "train_student",
    "write_examples",
    "write_into",
]


def __getattr__(name: str) -> Any:
    if name != "IntentClassifier":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .estimator import IntentClassifier  # scikit-learn takes a second to import

    return IntentClassifier
