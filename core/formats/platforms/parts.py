"""Take apart a platform's documents. A wrong shape raises, and the registry words the error."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from ...examples.entities import Marked
from ...examples.example import OUT_OF_SCOPE
from ...examples.limits import (
    MAX_LINES,
    MAX_TEXT_LENGTH,
    MAX_VALUES,
    MAX_YAML_VALUES,
    check_amount,
    check_length,
    check_size,
)
from ..bundle import Bundle
from ..decoding import decode
from ..documents import parse_json, parse_yaml
from ..reading import Reading, tidy_intent

MAX_LANGUAGE_LENGTH = 35


@dataclass(eq=False)
class JsonIntent:
    """Where an intent stands in a platform's parsed JSON. Readers and editors both go by it."""

    name: str
    record: Any
    example_lists: list[tuple[str, Any]]  # each with its language; the document's own lists
    path: str = ""  # of its file, where each intent has one


def text_of(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    raise TypeError("not a text")


def list_of(value: Any) -> list[Any]:
    if not value or isinstance(value, list):
        return value or []
    raise TypeError("not a list")


def records_in(value: Any) -> list[dict[str, Any]]:
    """Return the mappings in a list. It never raises, so it suits a file of unknown format."""
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def first_text(value: Any) -> str:
    """Return the first of a reply's variations, or "" for any unexpected shape."""
    if isinstance(value, dict):
        return first_text(value.get("text", value.get("values")))
    if isinstance(value, list):
        return next(filter(None, map(first_text, value)), "")
    return value.strip() if isinstance(value, str) else ""


def language_tag(value: Any) -> str:
    """Return a language code in one spelling, such as “en-us” for “en_US”."""
    tag = value[:MAX_LANGUAGE_LENGTH].strip() if isinstance(value, str) else ""
    return tag.lower().replace("_", "-") if tag.isascii() and tag.isprintable() else ""


def name_as_read(name: str) -> str:
    """Return an intent's name as an import tidies it."""
    return tidy_intent(name, "An intent")


def place_of(intent: str) -> str:
    return f"Intent “{intent[:80]}”"


def add_intent(reading: Reading, name: str, texts: Iterable[Any], language: str = "") -> None:
    """Add an intent's examples, each a text or a `Marked`, or record that it has none."""
    name, place, number = name.strip(), place_of(name), 0
    for number, text in enumerate(texts, 1):
        marked = text if isinstance(text, Marked) else Marked(text_of(text), ())
        reading.add_marked(f"{place}, example {number}", marked, name, language)
    if not number:
        skip_empty_intent(reading, name)


def add_json_intent(reading: Reading, intent: JsonIntent, read: Callable[[Any, str], Any]) -> None:
    """Add an intent's examples in every language. `read` takes an example and its language."""
    filled = [(language, examples) for language, examples in intent.example_lists if examples]
    for language, examples in filled or [("", [])]:
        texts = (read(example, language) for example in list_of(examples))
        add_intent(reading, intent.name, texts, language)


def add_reply(
    reading: Reading,
    name: str,
    text: str,
    variable: re.Pattern[str],
    unescape: Callable[[str], str] = str,
) -> None:
    """Add an intent's reply, unless it has a variable that only the platform can fill in."""
    if variable.search(text[:MAX_TEXT_LENGTH]):
        reading.note("Replies with variables in them were left out.")
    else:
        reading.reply(place_of(name), unescape(text), name)


def skip_empty_intent(reading: Reading, name: str) -> None:
    check_length(name, "The name of an intent")
    if name != OUT_OF_SCOPE:  # most bots have a fallback, and few give it examples
        reading.skip(place_of(name), name, "The intent has no examples.")


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def file_text(files: Bundle, name: str, reading: Reading) -> str:
    return decode(files[name], name, reading.warnings.append, reading.encoding)[0]


def parse_json_files(files: Bundle, names: list[str], reading: Reading) -> dict[str, Any]:
    """Parse the named files, which together must keep to the limits of one."""
    values = sum(files[name].count(mark) for name in names for mark in b",[{")
    check_amount(values, MAX_VALUES, "values")
    return {name: parse_json(file_text(files, name, reading), name) for name in names}


class YamlFiles:
    """Parses YAML files, which together must keep to the limits of one with aliases written out."""

    def __init__(self, files: Bundle, reading: Reading) -> None:
        self._files, self._reading = files, reading
        self._values = self._characters = self._lines = 0
        self.documents: list[Any] = []  # of all the files so far

    def parse(self, name: str) -> list[Any]:
        text = file_text(self._files, name, self._reading)
        self.add(documents := parse_yaml(text, name, self._reading.warnings.append))
        return documents

    def add(self, documents: list[Any]) -> None:
        nodes = list(documents)
        while nodes:
            node = nodes.pop()
            self._values += 1
            check_amount(self._values, MAX_YAML_VALUES, "values, counting each use of an alias")
            if isinstance(node, str):
                self._characters += len(node)
                self._lines += node.count("\n")
                check_size(self._characters)
                check_amount(self._lines, MAX_LINES, "lines")
            else:
                nodes += [*node, *node.values()] if isinstance(node, dict) else node
        self.documents += documents
