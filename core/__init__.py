"""Tenshot turns ten examples per intent into an intent classifier."""

from importlib import import_module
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
_SLOW_TO_IMPORT = {"IntentClassifier": ".estimator", "LabellingSession": ".labelling.session"}


def __getattr__(name: str) -> Any:
    if name not in _SLOW_TO_IMPORT:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_SLOW_TO_IMPORT[name], __name__), name)
