"""Read the Markdown and the JSON in which Rasa kept its training data before YAML."""

import posixpath
import re
from typing import Any

from ..bundle import Bundle
from ..decoding import lines_of
from ..reading import Reading
from ..tables.marks import with_offsets
from . import rasa
from .parts import YamlFiles, file_text, list_of, text_of
from .rasa_entities import Block, read_blocks

HEADING = r"(?i)(?<![^\r\n])[ \t]*##[ \t]*(intent|synonym|regex|lookup)[ \t]*:(.*)"
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def is_markdown(text: str) -> bool:
    return bool(re.search(HEADING, text))


def read_markdown(text: str, reading: Reading) -> None:
    rasa.read([_as_yaml_document(text, "Line", reading)], reading)


def find(files: Bundle) -> list[str]:
    return [
        name
        for name, content in files.items()
        if name.lower().endswith(".md")
        and not posixpath.basename(name).lower().startswith("readme")
        and is_markdown(content.replace(b"\0", b"").decode("ascii", "ignore"))  # UTF-16 too
    ]


def read_files(files: Bundle, reading: Reading) -> None:
    documents, test_files = [], rasa.find_test_files(files)
    for name in find(files):
        if name not in test_files:
            text = file_text(files, name, reading)
            documents.append(_as_yaml_document(text, f"“{name}”, line", reading))
        else:
            reading.skip(f"File “{name}”", name, "It is in a folder of test data.")
    if domain := next((name for name in files if posixpath.basename(name) == "domain.yml"), None):
        for part in YamlFiles(files, reading).parse(domain):
            documents.append({"responses": part.get("responses", part.get("templates", ""))})
    rasa.read(documents, reading)


def _as_yaml_document(text: str, place: str, reading: Reading) -> dict[str, Any]:
    """Return the Markdown's data in the shape that Rasa's YAML has."""
    text = COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    blocks: list[dict[str, Any]] = []
    items: list[str] | None = None
    for number, line in enumerate(map(str.strip, lines_of(text)), 1):
        if heading := re.match(HEADING, line):
            items = []
            blocks.append({heading[1].lower(): heading[2].strip(), "examples": items})
        elif line.startswith("##"):  # such as a story, whose steps are no examples
            items = None
        elif items is not None and line.startswith(("-", "*", "+")):
            items.append(line[1:])
        elif line and not line.startswith("#"):
            reading.skip(f"{place} {number}", line, "It is not an item under an intent or a list.")
    return {"nlu": blocks}


def recognises(document: Any) -> bool:
    return isinstance(document, dict) and isinstance(document.get("rasa_nlu_data"), dict)


def read(document: Any, reading: Reading) -> None:
    data = document["rasa_nlu_data"]
    for number, example in enumerate(list_of(data.get("common_examples")), 1):
        place, text = f"Example {number}", text_of(example["text"])
        marked = with_offsets(place, text, list_of(example.get("entities")), reading)
        reading.add_marked(place, marked, text_of(example.get("intent")))
    blocks = [
        Block("synonym", text_of(entry["value"]), list(map(text_of, list_of(entry["synonyms"]))))
        for entry in list_of(data.get("entity_synonyms"))
    ]
    for entry in list_of(data.get("regex_features")):
        blocks.append(Block("regex", text_of(entry["name"]), [text_of(entry["pattern"])]))
    for entry in list_of(data.get("lookup_tables")):
        if isinstance(entry["elements"], str):
            reading.skip("A lookup table", entry["elements"], "Its values are in another file.")
        else:
            values = list(map(text_of, entry["elements"]))
            blocks.append(Block("lookup", text_of(entry["name"]), values))
    read_blocks(blocks, reading)
