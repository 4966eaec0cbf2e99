"""What the platforms that export JSON share."""

import uuid
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

from ...examples.entities import Marked
from ..bundle import Bundle
from ..documents import parse_json
from ..platforms.entity_fitting import one_line
from ..platforms.parts import file_text
from ..reading import Reading
from .bot import Bot, BotItem
from .json_text import JsonText

_REMOVED = object()  # holds an item's place, so that the others' indexes stay right
_NEW_FILE = '{\n  "": ""\n}'  # the layout of a file that was not there


class JsonBot(Bot):
    """An item's node is the list that holds it, and its index there."""

    def __init__(self, files: Bundle, reading: Reading) -> None:
        super().__init__(files, reading)
        self.documents: dict[str, Any] = {}
        self._thinned: dict[int, list[Any]] = {}
        # Each index holds on to its list, so that no other list can get the same id.
        self._indexes: dict[int, tuple[list[Any], dict[str, Any]]] = {}

    @abstractmethod
    def holder(self, intent: str, language: str) -> list[Any]:
        """The list that takes an intent's new examples."""

    @abstractmethod
    def written(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        """An example for that list. It keeps all else of `old`, which is None for a new one."""

    def add(self, marked: Marked, intent: str, language: str) -> None:
        self.holder(intent, language).append(self.written(marked, intent, language, None))

    def change(self, item: BotItem, marked: Marked | None, intent: str) -> None:
        holder, index = item.node
        holder[index] = self.written(marked, intent, item.language, holder[index])
        if intent != item.intent and (other := self.holder(intent, item.language)) is not holder:
            other.append(holder[index])
            self.remove(item)

    def remove(self, item: BotItem) -> None:
        holder, index = item.node
        holder[index], self._thinned[id(holder)] = _REMOVED, holder

    def document(self, name: str, default: Any = None) -> Any:
        """A file, parsed once. `default` makes one that is missing."""
        if name not in self.documents:
            self.documents[name] = self.parsed(name) if name in self.files else default
        return self.documents[name]

    def paths(self, start: str = "") -> list[str]:
        return [name for name in self.files | self.documents if name.startswith(start)]

    def move_file(self, old: str, new: str | None) -> None:
        """None deletes it."""
        stores: list[dict[str, Any]] = [self.files, self.documents]
        for store in stores:
            if old in store:
                content = store.pop(old)
                store.update({new: content} if new else {})

    def record_in(self, records: list[Any], key: str, new: dict[str, Any]) -> Any:
        """Return the record that has the same text under `key` as `new`, or else append `new`."""
        if id(records) not in self._indexes:
            index = {one_line(str(record.get(key))): record for record in reversed(records)}
            self._indexes[id(records)] = records, index
        record = self._indexes[id(records)][1].setdefault(one_line(new[key]), new)
        if record is new:
            records.append(new)
        return record

    def sweep(self) -> None:
        """Close the gaps that removed items left. No item can be edited after this."""
        while self._thinned:
            _, holder = self._thinned.popitem()
            holder[:] = [one for one in holder if one is not _REMOVED]

    def edited_files(self) -> Bundle:
        self.sweep()
        files = dict(self.files)
        for name, document in self.documents.items():
            if name not in files or document != self.parsed(name):
                text = file_text(files, name, self.reading) if name in files else _NEW_FILE
                files[name] = JsonText(text).edited(document).encode(errors="backslashreplace")
        return files

    def parsed(self, name: str) -> Any:
        return parse_json(file_text(self.files, name, self.reading), name, numbers_as_text=False)


def new_id() -> str:
    return str(uuid.uuid4())


def text_places(node: Any) -> Iterator[tuple[Any, Any]]:
    """Every string at any depth, as its list or mapping and its index or key."""
    if isinstance(node, dict | list):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            if isinstance(value, str):
                yield node, key
            else:
                yield from text_places(value)


def replace_reply(node: Any, old: str, new: str, keys: tuple[str, ...] = ("text",)) -> bool:
    """Only a reply that is one text in the file, and not several messages joined."""
    for holder, key in text_places(node):
        if old and (key in keys or isinstance(key, int)) and holder[key].strip() == old:
            holder[key] = new
            return True
    return False


def listed_in(mapping: dict[str, Any], key: str) -> list[Any]:
    """The list under this key, made if it is missing or null."""
    if not isinstance(found := mapping.get(key), list):
        found = mapping[key] = []
    return found


def add_missing(texts: list[Any], new: Iterable[str]) -> None:
    present = set(texts)
    texts += [text for text in new if text not in present]
