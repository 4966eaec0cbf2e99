"""Read Rasa's YAML training data from a file or a project."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from ...errors import TenshotError
from ...examples.example import OUT_OF_SCOPE
from ...examples.limits import check_length
from ..bundle import Bundle
from ..reading import Reading
from .parts import (
    YamlFiles,
    language_tag,
    list_of,
    place_of,
    records_in,
    skip_empty_intent,
    text_of,
)
from .rasa_entities import BLOCK_KINDS, Block, read_blocks, read_duckling
from .rasa_flows import FLOWS_KEY, flows_in, read_flows
from .rasa_markup import can_mark, from_rasa_markup
from .rasa_replies import FALLBACK, REPLY_KEY, read_replies
from .rules import Rules

TEST_FOLDERS = {"test", "tests", "train_test_split"}
NLU_KEY = re.compile(rb"""\bnlu["']? *:""")
CONFIG_LANGUAGE = re.compile(rb"""(?m)(?:^|\xbf)language: *["']?([\w-]+)""")  # \xbf ends a BOM


def recognises(documents: list[Any]) -> bool:
    """Recognise domains, configs and stories too, or their lists would be read as examples."""
    return any(
        records_in(document.get("nlu"))
        or _is_intent(document.get("nlu"))
        or document.get("nlu") == ""
        or flows_in(document)
        or isinstance(document.get("responses", document.get("session_config")), dict)
        or ("version" in document and _lists_names(document.get("intents")))
        or {"language", "pipeline"} <= document.keys()
        or any("steps" in s for key in ("stories", "rules") for s in records_in(document.get(key)))
        for document in records_in(documents)
    )


def _is_intent(value: Any) -> bool:
    return isinstance(value, dict) and {"intent", "examples"} <= value.keys()


def _lists_names(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, str) for item in value)


def read(documents: list[Any], reading: Reading) -> None:
    YamlFiles({}, reading).add(documents)  # an alias can multiply the lines of examples
    blocks = _read_documents(documents, reading, "")
    if blocks and not reading.rows:
        reading.skip("The file", "", "It has only synonyms, regular expressions or lookup values.")
    _read_after_examples(documents, blocks, reading)
    if not (reading.rows or reading.descriptions):
        reading.skip("The file", "", "Rasa keeps examples under “nlu”, usually in data/nlu.yml.")


def _read_after_examples(documents: list[Any], blocks: list[Block], reading: Reading) -> None:
    """Read the parts that depend on the examples of every file."""
    read_blocks(blocks, reading)
    read_duckling(documents, reading)
    read_flows(documents, reading)
    read_replies(documents, reading)


def find(files: Bundle) -> list[str]:
    """Return the YAML files with examples or flows. The project's others need not be valid."""
    return [
        name
        for name, content in files.items()
        if name.lower().endswith((".yml", ".yaml"))
        and _has_intents(content.replace(b"\0", b""))  # UTF-16 too
    ]


def _has_intents(content: bytes) -> bool:
    has_examples = b"examples" in content and NLU_KEY.search(content)
    return bool(has_examples or (b"steps" in content and FLOWS_KEY.search(content)))


def find_test_files(files: Bundle) -> set[str]:
    """Return the files that are in a folder of test data."""
    root = posixpath.commonprefix(list(files)).rpartition("/")[0]
    return {name for name in files if TEST_FOLDERS & {*name.removeprefix(root).lower().split("/")}}


def read_files(files: Bundle, reading: Reading) -> None:
    languages = {
        posixpath.dirname(name): language_tag(match[1].decode())
        for name, content in files.items()
        if posixpath.basename(name) in ("config.yml", "config.yaml")
        and (match := CONFIG_LANGUAGE.search(content))
    }
    with_examples, test_files = dict.fromkeys(find(files)), find_test_files(files)
    project = YamlFiles(files, reading)
    blocks: list[Block] = []
    for name in with_examples:
        if name in test_files:
            reading.skip(f"File “{name}”", name, "It is in a folder of test data.")
            continue
        folders = name.split("/", 20)[:-1]
        nearest = ("/".join(folders[:depth]) for depth in range(len(folders), -1, -1))
        language = next(filter(None, map(languages.get, nearest)), "")
        blocks += _read_documents(project.parse(name), reading, language)
    for name, content in files.items():
        is_other = name.lower().endswith((".yml", ".yaml")) and name not in with_examples
        is_wanted = is_other and (REPLY_KEY.search(content) or b"Duckling" in content)
        if is_wanted and name not in test_files:
            try:
                project.parse(name)
            except TenshotError:
                reading.skip(f"File “{name}”", name, "It is unreadable, so replies may be missing.")
                break  # it may have used up the limits
    _read_after_examples(project.documents, blocks, reading)


def _read_documents(documents: list[Any], reading: Reading, language: str) -> list[Block]:
    """Read the intents, and return the blocks that are about entities."""
    entity_blocks = []
    for document in records_in(documents):
        blocks = document.get("nlu")
        if isinstance(blocks, dict) and "examples" not in blocks:
            continue  # an endpoint
        # An intent whose dash was forgotten ends up in place of the list, or beside it.
        blocks = [blocks] if isinstance(blocks, dict) else list_of(blocks)
        for number, block in enumerate([*blocks, *filter(_is_intent, [document])], 1):
            if isinstance(block, dict) and "intent" in block:
                _read_intent(block, reading, _language(block) or language)
            elif kind := next((key for key in BLOCK_KINDS if key in block), None):
                name = text_of(block[kind]).strip()
                lines = [text for text, _ in _examples(block, f"Block {number}", reading) if text]
                entity_blocks.append(Block(kind, name, lines))
            else:
                reading.skip(f"Block {number}", str(block), "It names no intent.")
    return entity_blocks


def _read_intent(block: dict[str, Any], reading: Reading, language: str) -> None:
    name = text_of(block["intent"]).strip()
    intent, number = OUT_OF_SCOPE if name == FALLBACK else name, 0
    for number, (text, example_language) in enumerate(_examples(block, place_of(name), reading), 1):
        place = f"{place_of(name)}, example {number}"
        check_length(text, place)
        reading.add_marked(place, from_rasa_markup(text), intent, example_language or language)
        if '"group"' in text:
            reading.note("Entity groups are not learned; only this file keeps them.")
    if not number:
        skip_empty_intent(reading, intent)


def _examples(block: dict[str, Any], place: str, reading: Reading) -> Iterator[tuple[str, str]]:
    """Yield each of a block's examples, with the language that its metadata names."""
    examples = block.get("examples")
    if not isinstance(examples, str):
        for item in list_of(examples):
            if isinstance(item, dict) and "text" not in item:
                reading.skip(place, str(item), "It has no “text”.")
            else:  # a bare string is a block that lost its “|”
                text = text_of(item["text"] if isinstance(item, dict) else item)
                yield text.strip(), _language(item)
        return
    for line in map(str.strip, examples.split("\n")):
        if line.startswith("-"):
            yield line[1:].strip(), ""
        elif line:
            reading.skip(place, line, "It does not start with “-”, so Rasa ignores it too.")


def _language(node: Any) -> str:
    metadata = node.get("metadata") if isinstance(node, dict) else None
    return language_tag(metadata.get("language")) if isinstance(metadata, dict) else ""


def _with_one_slash(name: str) -> str:
    """Replace every “/” but the first, which makes a retrieval intent. Rasa refuses a second."""
    group, slash, rest = name.strip("/ ").partition("/")
    return group + slash + rest.replace("/", "_")


RULES = Rules(
    "Rasa",
    clean_name=_with_one_slash,
    names_ignore_case=False,
    reserved_names=(FALLBACK,),
    clean_text=lambda text: re.sub(r"\](?=[(\[{])", "] ", text) if "[" in text else text,
    clean_text_note="A space was put after “]” where Rasa would see an entity",
    has_roles=True,
    spans_hold_values=True,
    can_mark=can_mark,
)
