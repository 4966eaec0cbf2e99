"""Find and edit the blocks under `nlu` in a Rasa file, and the lines of their examples."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import dedent
from typing import Any, NamedTuple

from ..platforms.parts import language_tag
from ..platforms.rasa_entities import BLOCK_KINDS
from .yaml_file import YamlFile, child, items, pairs, text_in, to_quoted_scalar, to_scalar


class RawExample(NamedTuple):
    """An example as it is written in the file, markup included."""

    text: str
    other_keys: tuple[str, ...] = ()  # the lines of its other keys, such as metadata

    @property
    def needs_list(self) -> bool:
        return bool(self.other_keys) or "\n" in self.text

    def lines(self, *, in_list: bool) -> list[str]:
        if not in_list:
            return [f"- {self.text}"]
        return [
            f"- text: {to_quoted_scalar(self.text)}",
            *(f"  {line}" for line in self.other_keys),
        ]


class ExampleLine(NamedTuple):
    block: "ExampleBlock"
    numbers: range
    raw: RawExample
    language: str  # from its metadata, or else its block's


@dataclass(eq=False)
class ExampleBlock:
    file: YamlFile
    node: Any
    kind: str
    name: str
    size: int = 0  # how many examples it holds, after the edits so far
    lines: list[ExampleLine] = field(default_factory=list)  # none if their form is unusual

    @property
    def is_list(self) -> bool:
        return bool(items(child(self.node, "examples")))

    @property
    def language(self) -> str:
        return language_of(self.node)

    def insert(self, raw: RawExample, after: int | None = None) -> None:
        last = self.file.last_line(child(self.node, "examples")) if after is None else after
        indent = self.file.indent(self.lines[0].numbers[0])
        self.file.insert(last, indent, raw.lines(in_list=self.is_list))
        self.size += 1

    def remove(self, line: ExampleLine) -> None:
        self.file.remove(line.numbers)
        self.size -= 1


def blocks_in(file: YamlFile) -> Iterator[ExampleBlock]:
    for section in file.sections("nlu"):
        for node in () if getattr(section, "flow_style", True) else items(section):
            if kind := next((key for key in ("intent", *BLOCK_KINDS) if child(node, key)), None):
                block = ExampleBlock(file, node, kind, text_in(child(node, kind)))
                block.lines = list(_example_lines(block, examples := child(node, "examples")))
                is_other_form = not block.lines and examples and examples.value
                block.size = max(len(block.lines), len(items(examples)), bool(is_other_form))
                yield block


def new_block(kind: str, name: str, language: str, examples: list[RawExample]) -> list[str]:
    in_list = any(raw.needs_list for raw in examples)
    return [
        f"{kind}: {to_scalar(name)}",
        *(language_lines(language) if language else ()),
        "examples:" if in_list else "examples: |",
        *(f"  {line}" for raw in examples for line in raw.lines(in_list=in_list)),
    ]


def language_of(node: Any) -> str:
    return language_tag(text_in(child(child(node, "metadata"), "language")))


def language_lines(language: str) -> tuple[str, ...]:
    return "metadata:", f"  language: {to_scalar(language)}"


def _example_lines(block: ExampleBlock, examples: Any) -> Iterator[ExampleLine]:
    file, language = block.file, block.language
    if getattr(examples, "style", None) == "|":
        for number in range(examples.start_mark.line + 1, file.last_line(examples) + 1):
            if (line := file.lines[number].strip()).startswith("-"):
                yield ExampleLine(
                    block, range(number, number + 1), RawExample(line[1:].strip()), language
                )
    elif items(examples) and not examples.flow_style:
        for item in items(examples):
            if text := text_in(child(item, "text") or item):
                raw = RawExample(text, _other_keys(file, item))
                yield ExampleLine(block, file.lines_of(item), raw, language_of(item) or language)


def _other_keys(file: YamlFile, item: Any) -> tuple[str, ...]:
    lines = []
    for key, value in pairs(item):
        if key.value != "text":
            first, *rest = file.lines[key.start_mark.line : file.last_line(value) + 1]
            column = key.start_mark.column
            end = value.end_mark.column if item.flow_style else None
            lines += dedent("\n".join([" " * column + first[column:end], *rest])).split("\n")
    return tuple(lines)
