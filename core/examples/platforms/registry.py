"""Recognise a platform's export by its content. Each function returns None for anything else."""

from typing import Any

from ..bundle import Bundle
from ..reading import Reading


def read_platform_json(document: Any) -> Reading | None:
    return None


def read_platform_yaml(documents: list[Any]) -> Reading | None:
    return None


def read_platform_bundle(files: Bundle) -> Reading | None:
    return None
