"""Parse JSON and YAML within the limits. Numbers and YAML's `yes` stay the text that they are."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import yaml

from ..errors import TenshotError
from ..examples import limits
from ..examples.limits import check_amount, check_counts, check_size, too_deep
from .decoding import Warn
from .tables.grid import TEXT_NAMES, header_key

YAML_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")


class NotJsonError(TenshotError):
    """The text is not JSON, and so may be a table."""


class _RepeatedKeyError(Exception):
    def __init__(self, key: str, values: list[Any]) -> None:
        shown = [f"“{' '.join(str(value)[:200].split())[:40]}”" for value in values]
        super().__init__(f"has the key “{key[:80]}” twice in one entry, as {' and '.join(shown)}")
        self.key = key


def parse_json(text: str, name: str, *, numbers_as_text: bool = True) -> Any:
    check_amount(sum(map(text.count, ",[{")), limits.MAX_VALUES, "values")
    try:
        number = str if numbers_as_text else None
        document = json.loads(
            text, parse_int=number, parse_float=number, object_pairs_hook=_mapping, strict=False
        )
    except RecursionError:
        raise too_deep() from None
    except _RepeatedKeyError as error:
        raise TenshotError(f"“{name}” {error}; remove one, or give each its own entry.") from error
    except json.JSONDecodeError as error:
        near = " ".join(text[max(0, error.pos - 20) : error.pos + 20].split())
        raise NotJsonError(
            f"“{name}” is not valid JSON at line {error.lineno}, near “{near}” ({error.msg}); "
            "correct it there, or export it again."
        ) from error
    if isinstance(document, list):
        check_counts(len(document))  # before the slower walk
    level = [document]
    for _ in range(limits.MAX_DEPTH + 1):
        level = [
            child
            for node in level
            if isinstance(node, dict | list)
            for child in (node.values() if isinstance(node, dict) else node)
        ]
        if not level:
            return document
    raise too_deep()


def parse_yaml(text: str, name: str, warn: Warn) -> list[Any]:
    """Return each document in the file."""
    try:
        _check_yaml_size(text)
        builder = _YamlBuilder(text, name, warn)
        return [builder.build(node) for node in yaml.compose_all(text, yaml.CBaseLoader)]
    except RecursionError:  # an alias inside its own anchor
        raise too_deep() from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f" at line {mark.line + 1}" if mark else ""
        raise TenshotError(
            f"“{name}” is not valid YAML{place}; check the dashes and the indentation, and put "
            "quotes around a text that has a colon or starts with a symbol."
        ) from error


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Return the pairs as a dict, merging a repeated key's values, of which a parser keeps the last."""
    mapping = dict(pairs)
    if len(mapping) == len(pairs):
        return mapping
    grouped = defaultdict(list)
    for key, value in pairs:
        if value not in ("", None):
            grouped[key].append(value)
    for key, values in grouped.items():
        if all(isinstance(value, list) for value in values):
            mapping[key] = [item for value in values for item in value]
        elif all(isinstance(value, dict) for value in values):
            mapping[key] = _mapping([pair for value in values for pair in value.items()])
        elif others := [value for value in values if value != values[0]]:
            raise _RepeatedKeyError(key, [values[0], others[0]])
        else:
            mapping[key] = values[0]
    return mapping


class _YamlBuilder:
    """Builds strings, lists and dicts, minding the sentences that were typed without quotes."""

    def __init__(self, text: str, name: str, warn: Warn) -> None:
        check_amount(max(map(text.count, "\r\n\x85\u2028\u2029")), limits.MAX_LINES, "lines")
        self.lines, self.name, self.warn = YAML_LINE_END.split(text), name, warn

    def build(self, node: Any, *, beside_texts: bool = False) -> Any:
        if isinstance(node, yaml.SequenceNode):
            return self._list(node, beside_texts)
        return self._dict(node) if isinstance(node, yaml.MappingNode) else node.value

    def _list(self, node: Any, beside_texts: bool) -> list[Any]:
        if node.flow_style:
            return list(map(self.build, node.value))
        holds_texts = beside_texts or _has_texts(node)
        self._warn_if_cut(node.value)
        return [
            self._as_typed(item) if holds_texts and _is_text_with_colon(item) else self.build(item)
            for item in node.value
        ]

    def _dict(self, node: Any) -> dict[str, Any]:
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise yaml.MarkedYAMLError(problem_mark=key.start_mark)
        if not node.flow_style:
            self._warn_if_cut(v for k, v in node.value if header_key(k.value) in TEXT_NAMES)
        beside_texts = any(_has_texts(value) for _, value in node.value)
        try:
            return _mapping(
                [(k.value, self.build(v, beside_texts=beside_texts)) for k, v in node.value]
            )
        except _RepeatedKeyError as error:
            marks = [key.start_mark for key, _ in node.value if key.value == error.key]
            line = (marks[1] if marks[1:] else node.start_mark).line + 1
            raise TenshotError(
                f"“{self.name}” {error}, at line {line}; "
                "if a new entry starts there, put a dash before it, or else remove one."
            ) from error

    def _as_typed(self, node: Any) -> str:
        return str(self.lines[node.start_mark.line][node.start_mark.column :]).strip()

    def _warn_if_cut(self, nodes: Iterable[Any]) -> None:
        """Warn where YAML took “ #1234” for a comment, or a first “!” or “&” for its own syntax."""
        for node in nodes:
            if _is_plain_line(node) and (typed := self._as_typed(node)) != node.value:
                self.warn(
                    f"Line {node.start_mark.line + 1} of “{self.name}” says “{typed[:80]}”, which "
                    f"YAML reads as “{node.value[:80]}”. To keep all of it, put it in quotes."
                )


def _is_plain_line(node: Any) -> bool:
    is_plain = isinstance(node, yaml.ScalarNode) and not node.style
    return is_plain and node.start_mark.line == node.end_mark.line


def _has_texts(node: Any) -> bool:
    is_list = isinstance(node, yaml.SequenceNode)
    return is_list and any(isinstance(item, yaml.ScalarNode) and item.value for item in node.value)


def _is_text_with_colon(node: Any) -> bool:
    """Return whether a list's item is a text such as “question: where is it”, and no record."""
    if not isinstance(node, yaml.MappingNode) or node.flow_style or len(node.value) != 1:
        return False
    [(key, value)] = node.value
    is_one_line = isinstance(value, yaml.ScalarNode) and key.start_mark.line == value.end_mark.line
    return bool(is_one_line and key.value != "text")


def _check_yaml_size(text: str) -> None:
    """Refuse a file that is too large with every alias written out, without building it."""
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
            if len(open_nodes) > limits.MAX_DEPTH:
                raise too_deep()
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, values_before, characters_before = open_nodes.pop()
            anchors[anchor] = values - values_before, characters - characters_before
        check_amount(values, limits.MAX_YAML_VALUES, "values, counting each use of an alias")
        check_size(characters)
