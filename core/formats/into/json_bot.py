"""Edit the parsed files of a platform that exports JSON."""

import json
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from ...examples.entities import Marked
from ..bundle import Bundle
from ..documents import parse_json
from ..platforms.parts import JsonIntent, file_text, list_of, name_as_read
from ..platforms.rules import one_line
from ..reading import Reading
from .bot import Bot, BotExample, text_as_read
from .json_text import JsonText
from .notes import Notes

_REMOVED = object()  # stands in for a removed example, so that the others' indexes stay right


class JsonBot(Bot):
    """A bot in which an example's place is the list that holds it, and its index there."""

    new_file_indent: int | None = 2

    def __init__(self, files: Bundle, reading: Reading, notes: Notes) -> None:
        super().__init__(files, reading, notes)
        self.documents: dict[str, Any] = {}
        self.intents: dict[str, list[JsonIntent]] = defaultdict(list)  # records can share a name
        self._lists_with_gaps: dict[int, list[Any]] = {}
        # Each index holds on to its list, so that no other list can get the same id.
        self._indexes: dict[int, tuple[list[Any], dict[str, Any]]] = {}

    def load_intents(self, intents: Iterable[JsonIntent], text_of: Callable[[Any], str]) -> None:
        """Take in the intents that the platform's reader finds, and their examples' places."""
        for intent in intents:
            self.intents[name := name_as_read(intent.name)].append(intent)
            for language, records in intent.example_lists:
                for index, record in enumerate(list_of(records)):
                    text, place = text_as_read(text_of(record)), (records, index)
                    is_editable = not self.is_template(record)
                    self.examples.append(BotExample(text, name, language, place, is_editable))

    def is_template(self, record: Any) -> bool:
        return False

    @abstractmethod
    def example_list(self, intent: str, language: str) -> list[Any]:
        """Return the list that takes an intent's new examples."""

    @abstractmethod
    def example_record(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        """Return an example for that list, keeping all else of `old` unless that is None."""

    def intent_names(self) -> Collection[str]:
        return list(self.intents)

    def add_example(self, marked: Marked, intent: str, language: str) -> None:
        record = self.example_record(marked, intent, language, None)
        self.example_list(intent, language).append(record)

    def change_example(self, example: BotExample, marked: Marked | None, intent: str) -> None:
        records, index = example.place
        records[index] = self.example_record(marked, intent, example.language, records[index])
        if intent == example.intent:
            return
        if (target := self.example_list(intent, example.language)) is not records:
            target.append(records[index])
            self.remove_example(example)

    def remove_example(self, example: BotExample) -> None:
        records, index = example.place
        records[index], self._lists_with_gaps[id(records)] = _REMOVED, records

    def document(self, path: str, default: Any = None) -> Any:
        """Return a file's content for editing. A missing file is created from `default`."""
        if path not in self.documents:
            self.documents[path] = self.parse_file(path) if path in self.files else default
        return self.documents[path]

    def parse_file(self, path: str) -> Any:
        return parse_json(file_text(self.files, path, self.reading), path, numbers_as_text=False)

    def paths(self, prefix: str | tuple[str, ...] = "") -> list[str]:
        return [path for path in self.files | self.documents if path.startswith(prefix)]

    def move_file(self, old: str, new: str | None) -> None:
        """Move a file, or delete it if `new` is None."""
        stores: list[dict[str, Any]] = [self.files, self.documents]
        for store in stores:
            if old in store:
                content = store.pop(old)
                store.update({new: content} if new else {})

    def find_or_append(self, records: list[Any], key: str, new: dict[str, Any]) -> Any:
        """Return the record that has the same text under `key` as `new`, or else append `new`."""
        if id(records) not in self._indexes:
            index = {one_line(str(record.get(key))): record for record in reversed(records)}
            self._indexes[id(records)] = records, index
        record = self._indexes[id(records)][1].setdefault(one_line(new[key]), new)
        if record is new:
            records.append(new)
        return record

    def finish_edits(self) -> None:
        """Close the gaps that removed examples left."""
        for records in self._lists_with_gaps.values():
            records[:] = [record for record in records if record is not _REMOVED]

    def edited_files(self) -> Bundle:
        files = dict(self.files)
        for path, document in self.documents.items():
            if path not in files:
                text = json.dumps(document, ensure_ascii=False, indent=self.new_file_indent)
            elif document != self.parse_file(path):
                text = JsonText(file_text(files, path, self.reading)).edited(document)
            else:
                continue
            files[path] = text.encode(errors="backslashreplace")
        return files


def string_places(node: Any) -> Iterator[tuple[Any, Any]]:
    """Yield the list or mapping, and the index or key, of every string at any depth."""
    if isinstance(node, dict | list):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            if isinstance(value, str):
                yield node, key
            else:
                yield from string_places(value)


def replace_reply(node: Any, old: str, new: str, reply_key: str = "text") -> bool:
    """Replace a reply that is one string in the file, and return whether there is one."""
    for parent, key in string_places(node):
        if old and (key == reply_key or isinstance(key, int)) and parent[key].strip() == old:
            parent[key] = new
            return True
    return False


def ensure_list(mapping: dict[str, Any], key: str) -> list[Any]:
    """Return the list under this key, creating it if it is missing or null."""
    if not isinstance(found := mapping.get(key), list):
        found = mapping[key] = []
    return found


def add_missing(texts: list[Any], new: Iterable[str]) -> None:
    present = set(texts)
    texts += [text for text in new if text not in present]
