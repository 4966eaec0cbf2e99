"""Parse JSON and YAML within the limits. Numbers and YAML's `yes` stay the text that they are."""

import json
from typing import Any

import yaml

from ..errors import TenshotError
from ..examples.limits import (
    MAX_DEPTH,
    MAX_VALUES,
    MAX_YAML_VALUES,
    check_amount,
    check_counts,
    check_size,
    too_deep,
)
from .decoding import decode


class NotJsonError(TenshotError):
    pass


def parse_json(content: str | bytes, name: str, *, numbers_as_text: bool = True) -> Any:
    text = content if isinstance(content, str) else decode(content)[0]
    check_amount(sum(map(text.count, ",[{")), MAX_VALUES, "values")
    try:
        number = str if numbers_as_text else None
        document = json.loads(text, parse_int=number, parse_float=number, strict=False)
    except RecursionError:
        raise too_deep() from None
    except json.JSONDecodeError as error:
        raise NotJsonError(
            f"“{name}” is not valid JSON at line {error.lineno} ({error.msg}); "
            "correct it there, or export it again."
        ) from error
    if isinstance(document, list):
        check_counts(len(document))  # before the slower walk
    level = [document]
    for _ in range(MAX_DEPTH + 1):
        level = [
            child
            for node in level
            if isinstance(node, dict | list)
            for child in (node.values() if isinstance(node, dict) else node)
        ]
        if not level:
            return document
    raise too_deep()


def parse_yaml(content: str | bytes, name: str) -> list[Any]:
    """Each document in the file."""
    text = content if isinstance(content, str) else decode(content)[0]
    try:
        _measure_yaml(text)
        return list(yaml.load_all(text, yaml.CBaseLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise TenshotError(
            f"“{name}” is not valid YAML{place}; correct it and try again."
        ) from error


def _measure_yaml(text: str) -> None:
    """Add up the file as it would be with every alias written out, without building it."""
    values = characters = 0
    anchors: dict[str | None, tuple[int, int]] = {}
    open_nodes: list[tuple[str | None, int, int]] = []
    for event in yaml.parse(text, yaml.CBaseLoader):
        if isinstance(event, yaml.AliasEvent):
            more_values, more_characters = anchors.get(event.anchor, (1, 0))
            values, characters = values + more_values, characters + more_characters
        elif isinstance(event, yaml.ScalarEvent):
            anchors[event.anchor] = 1, len(event.value)
            values, characters = values + 1, characters + len(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append((event.anchor, values, characters))
            values += 1
            if len(open_nodes) > MAX_DEPTH:
                raise too_deep()
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before = open_nodes.pop()
            anchors[anchor] = values - values_before, characters - characters_before
        check_amount(values, MAX_YAML_VALUES, "values, counting each use of an alias")
        check_size(characters)
