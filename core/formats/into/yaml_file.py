"""Edit YAML in place, by line, so that comments, order and quoting stay as they are."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import yaml

from ..documents import YAML_LINE_END

YAML_WORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}


class YamlFile:
    """Collects edits to a text. Nodes and line numbers always refer to the unedited text."""

    def __init__(self, text: str) -> None:
        self.documents = list(filter(pairs, yaml.compose_all(text, yaml.CBaseLoader)))
        self.lines = YAML_LINE_END.split(text)
        self._ends = [*YAML_LINE_END.findall(text), ""]
        self.newline = "\r\n" if self._ends[0] == "\r\n" else "\n"
        self._removed: set[int] = set()
        self._added: dict[int, list[list[str]]] = defaultdict(list)
        self._replaced: dict[int, dict[int, tuple[int, str]]] = defaultdict(dict)

    @property
    def is_edited(self) -> bool:
        return bool(self._removed or self._added or self._replaced)

    def sections(self, key: str) -> list[Any]:
        """Return the value of this key in each document."""
        return [node for document in self.documents if (node := child(document, key))]

    def last_line(self, node: Any) -> int:
        """Return a node's last line. A collection's end mark lies past the next one's comments."""
        while not isinstance(node, yaml.ScalarNode) and not node.flow_style:
            node = node.value[-1][1] if pairs(node) else node.value[-1]
        line = int(node.end_mark.line)
        if line == len(self.lines) or not self.lines[line][: node.end_mark.column].strip():
            line -= 1
        while line > node.start_mark.line and not self.lines[line].strip():
            line -= 1
        return line

    def lines_of(self, node: Any) -> range:
        """Return the lines of an item in a list, whose dash may stand on a line before it."""
        first = node.start_mark.line
        while first and not self.lines[first].lstrip().startswith("-"):
            first -= 1
        return range(first, self.last_line(node) + 1)

    def indent(self, line: int) -> str:
        return " " * (len(self.lines[line]) - len(self.lines[line].lstrip(" ")))

    def remove(self, lines: Iterable[int]) -> None:
        self._removed.update(lines)

    def remove_item(self, node: Any) -> bool:
        """Remove an item from a list, or return False if it is in brackets and shares its line."""
        line = self.lines[node.start_mark.line]
        if is_alone := line[: node.start_mark.column].strip() == "-":
            self.remove(self.lines_of(node))
        return bool(is_alone)

    def insert(self, after: int, indent: str, lines: Iterable[str]) -> None:
        self._added[after].append([indent + line for line in lines])

    def replace(self, node: Any, typed: str) -> None:
        first, last = node.start_mark.line, self.last_line(node)
        end = node.end_mark.column if last == node.end_mark.line else len(self.lines[last])
        if last > first:
            self.remove(range(first + 1, last + 1))
            typed, end = typed + self.lines[last][end:], len(self.lines[first])
        self._replaced[first][node.start_mark.column] = end, typed

    def append(self, sequence: Any, lines: list[str]) -> None:
        """Add an item to a list. One in brackets takes only a single line."""
        if getattr(sequence, "flow_style", False):
            column, line = sequence.end_mark.column - 1, sequence.end_mark.line
            _, earlier = self._replaced[line].get(column, (0, ""))
            is_open = self.lines[line][:column].rstrip().endswith(("[", ","))
            comma = ", " * bool(earlier or not is_open)
            self._replaced[line][column] = column, earlier + comma + lines[0]
        else:
            item = [f"- {lines[0]}", *(f"  {line}" for line in lines[1:])]
            first = self.lines_of(sequence.value[0])[0] if items(sequence) else None
            indent = self.indent(sequence.start_mark.line if first is None else first)
            self.insert(self.last_line(sequence), indent, item)

    def text(self) -> str:
        written = []
        for number, line in enumerate(self.lines):
            for start, (end, typed) in sorted(self._replaced.get(number, {}).items(), reverse=True):
                line = line[:start] + typed + line[end:]
            # What is indented deeper continues the block above, so it has to come first.
            groups = sorted(
                self._added.get(number, []), key=lambda g: len(g[0].lstrip()) - len(g[0])
            )
            if number not in self._removed:
                written.append(line + (self._ends[number] or self.newline * bool(groups)))
            written += [added + self.newline for group in groups for added in group]
        return "".join(written)


def to_scalar(text: str) -> str:
    """Return the text as YAML, in quotes unless it is a simple name."""
    is_plain = re.fullmatch(r"[A-Za-z][\w/-]*", text) and text.lower() not in YAML_WORDS
    return text if is_plain else to_quoted_scalar(text)


def to_quoted_scalar(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # a JSON string is a YAML string


def is_blank(node: Any) -> bool:
    """Return whether nothing at all follows the node's key."""
    return bool(node.start_mark.index == node.end_mark.index)


def pairs(node: Any) -> list[tuple[Any, Any]]:
    return node.value if isinstance(node, yaml.MappingNode) else []


def items(node: Any) -> list[Any]:
    return node.value if isinstance(node, yaml.SequenceNode) else []


def child(node: Any, key: str) -> Any:
    return next((value for name, value in pairs(node) if name.value == key), None)


def text_in(node: Any) -> str:
    return str(node.value).strip() if isinstance(node, yaml.ScalarNode) else ""


def all_pairs(node: Any) -> Iterator[tuple[str, Any]]:
    """Yield every key at any depth, with its value. An alias is followed once."""
    waiting, seen = [node], set()
    while waiting:
        if id(node := waiting.pop()) not in seen:
            seen.add(id(node))
            yield from ((text_in(key), value) for key, value in pairs(node))
            waiting += [*items(node), *(value for _, value in pairs(node))]
