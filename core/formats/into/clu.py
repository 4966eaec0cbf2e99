"""Edit an Azure CLU project, or a list of its utterances."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from ...examples.entities import ListedValue, Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms import clu, luis
from ..platforms.entity_parts import utf16_length
from ..platforms.parts import language_tag, list_of, name_as_read
from ..reading import Reading
from .bot import BotExample, text_as_read
from .json_bot import JsonBot, add_missing, ensure_list
from .notes import Notes

MAX_SYNONYMS = 20_000


class Clu(JsonBot):
    rules = clu.RULES

    def __init__(self, files: Bundle, reading: Reading, notes: Notes) -> None:
        super().__init__(files, reading, notes)
        document = self.document(next(iter(files)))
        self.is_project = isinstance(document, dict)
        self.assets, language = clu.assets_and_language(document)
        self.rows = self.assets["utterances"]
        self._spellings = {OUT_OF_SCOPE: luis.NONE_INTENT}  # each intent's name in the file
        self._uses: dict[str, list[tuple[Any, str]]] = defaultdict(list)  # each a record and key
        for key, records in (("category", self.assets.get("intents")), ("intent", self.rows)):
            for record in list_of(records):
                name = name_as_read(luis.intent_name(record.get(key)))
                self._spellings.setdefault(name, record.get(key))
                self._uses[name].append((record, key))
        for index, row in enumerate(self.rows):
            text = text_as_read(clu.read_utterance(row).text)
            intent = name_as_read(luis.intent_name(row.get("intent")))
            is_imported = bool(text and intent) and not luis.is_test_row(row)
            tag = language_tag(row.get("language")) or language
            self.examples.append(BotExample(text, intent, tag, (self.rows, index), is_imported))
        self._row_keys = {key for row in self.rows for key in row}
        self._test_texts = {example.text for example in self.examples if not example.is_editable}
        self._grown_lists: dict[str, list[Any]] = {}  # by entity

    def intent_names(self) -> Collection[str]:
        return list(self._uses)

    def add_intent(self, intent: str) -> None:
        category = self._spellings.setdefault(intent, intent)
        ensure_list(self.assets, "intents").append({"category": category})

    def rename_intent(self, old: str, new: str) -> None:
        self._spellings.pop(old)
        self._spellings[new], self._uses[new] = new, self._uses.pop(old)
        for record, key in self._uses[new]:
            record[key] = new

    def delete_intent(self, intent: str, merged_into: str | None) -> bool:
        declared = ensure_list(self.assets, "intents")
        deleted = {id(record) for record, _ in self._uses.pop(intent)}
        declared[:] = [record for record in declared if id(record) not in deleted]
        return True

    def example_list(self, intent: str, language: str) -> list[Any]:
        return ensure_list(self.assets, "utterances")

    def example_record(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        if marked is None:
            return old | {"intent": self._spellings[intent]}
        row = (old or {}) | {"text": marked.text, "intent": self._spellings[intent]}
        if not old:  # it gets the optional keys that the other rows have, or else all
            optional = {"language": language, "dataset": "Train", "entities": []}
            keys = self._row_keys or optional
            row |= {key: value for key, value in optional.items() if value != "" and key in keys}
            if marked.text in self._test_texts:
                self.notes.add("These are now both examples and test rows", marked.text)
        elif len(list_of(old.get("entities"))) > len(clu.read_utterance(old).spans):
            self.notes.add("Labels that overlapped others are lost in", old["text"])
        if marked.spans or row.get("entities"):
            row["entities"] = [
                {
                    "category": self.entity(name)["category"],
                    "offset": utf16_length(marked.text[:start]),
                    "length": utf16_length(marked.text[start:end]),
                }
                for name, start, end, _ in marked.spans
            ]
        return row

    def entity(self, name: str) -> Any:
        """Return an entity's record, declaring it if it is new."""
        new = {"category": name, "compositionSetting": "combineComponents"}
        return self.find_or_append(ensure_list(self.assets, "entities"), "category", new)

    def add_value(self, listed: ListedValue, language: str) -> bool:
        if not self.is_project:
            return False
        entity = self.entity(listed.entity)
        entity["list"] = entity.get("list") or {}
        values = self._grown_lists[listed.entity] = ensure_list(entity["list"], "sublists")
        value = self.find_or_append(values, "listKey", {"listKey": listed.value})
        groups = ensure_list(value, "synonyms")
        group = next((g for g in groups if language_tag(g.get("language")) == language), None)
        if group is None:
            groups.append(group := {"language": language})
        add_missing(ensure_list(group, "values"), [listed.value, *listed.synonyms])
        return True

    def edited_files(self) -> Bundle:
        limit = f"{self.rules.platform} takes {MAX_SYNONYMS:,} values and synonyms in a list"
        for entity, values in self._grown_lists.items():
            if sum(len(clu.synonyms_of(value)) for value in values) > MAX_SYNONYMS:
                self.notes.add(f"{limit}, so shorten these before the upload", entity)
        return super().edited_files()
