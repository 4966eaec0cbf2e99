"""The blocks under `nlu` in a Rasa file, and the lines of their examples."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from textwrap import dedent
from typing import Any, NamedTuple

from ..platforms.parts import language_tag
from ..platforms.rasa_entities import BLOCK_KINDS
from ..platforms.rasa_writer import quoted, scalar
from .yaml_file import YamlFile, child, items, pairs, text_in


class Typed(NamedTuple):
    """An example as it is written, markup included."""

    text: str
    extra: tuple[str, ...] = ()  # the lines of its other keys, such as metadata

    @property
    def needs_list(self) -> bool:
        return bool(self.extra) or "\n" in self.text

    def lines(self, *, in_list: bool) -> list[str]:
        if not in_list:
            return [f"- {self.text}"]
        return [f"- text: {quoted(self.text)}", *(f"  {line}" for line in self.extra)]


class ExampleLine(NamedTuple):
    block: "ExampleBlock"
    numbers: range
    typed: Typed
    language: str  # its own, or its block's
    node: Any = None  # its text, in a list


@dataclass(eq=False)
class ExampleBlock:
    file: YamlFile
    node: Any
    kind: str
    name: str
    size: int = 0  # how many examples it holds, after the edits so far
    lines: list[ExampleLine] = field(
        default_factory=list
    )  # empty if they are in a form not edited here

    @property
    def is_list(self) -> bool:
        return bool(items(child(self.node, "examples")))

    @property
    def language(self) -> str:
        return language_of(self.node)

    def insert(self, typed: Typed, after: int | None = None) -> None:
        last = self.file.last_line(child(self.node, "examples")) if after is None else after
        indent = self.file.indent(self.lines[0].numbers[0])
        self.file.insert(last, indent, typed.lines(in_list=self.is_list))
        self.size += 1

    def remove(self, line: ExampleLine) -> None:
        self.file.remove(line.numbers)
        self.size -= 1


def blocks_in(file: YamlFile) -> Iterator[ExampleBlock]:
    for section in file.sections("nlu"):
        for node in () if getattr(section, "flow_style", True) else items(section):
            if kind := next((key for key in ("intent", *BLOCK_KINDS) if child(node, key)), None):
                block = ExampleBlock(file, node, kind, text_in(child(node, kind)))
                block.lines = list(_lines(block, examples := child(node, "examples")))
                is_other_form = not block.lines and examples and examples.value
                block.size = max(len(block.lines), len(items(examples)), bool(is_other_form))
                yield block


def new_block(kind: str, name: str, language: str, examples: list[Typed]) -> list[str]:
    in_list = any(typed.needs_list for typed in examples)
    return [
        f"{kind}: {scalar(name)}",
        *(language_lines(language) if language else ()),
        "examples:" if in_list else "examples: |",
        *(f"  {line}" for typed in examples for line in typed.lines(in_list=in_list)),
    ]


def language_of(node: Any) -> str:
    return language_tag(text_in(child(child(node, "metadata"), "language")))


def language_lines(language: str) -> tuple[str, ...]:
    return "metadata:", f"  language: {scalar(language)}"


def _lines(block: ExampleBlock, examples: Any) -> Iterator[ExampleLine]:
    file = block.file
    if getattr(examples, "style", None) == "|":
        for number in range(examples.start_mark.line + 1, file.last_line(examples) + 1):
            if (typed := file.lines[number].strip()).startswith("-"):
                yield ExampleLine(
                    block, range(number, number + 1), Typed(typed[1:].strip()), block.language
                )
    elif items(examples) and not examples.flow_style:
        for item in items(examples):
            if text := text_in(node := child(item, "text") or item):
                typed_item = Typed(text, _other_keys(file, item))
                yield ExampleLine(
                    block,
                    file.lines_of(item),
                    typed_item,
                    language_of(item) or block.language,
                    node,
                )


def _other_keys(file: YamlFile, item: Any) -> tuple[str, ...]:
    lines = []
    for key, value in pairs(item):
        if key.value != "text":
            first, *rest = file.lines[key.start_mark.line : file.last_line(value) + 1]
            column = key.start_mark.column
            end = value.end_mark.column if item.flow_style else None
            lines += dedent("\n".join([" " * column + first[column:end], *rest])).split("\n")
    return tuple(lines)
