"""Edit an Azure CLU project, or a list of its utterances."""

from collections.abc import Collection
from typing import Any

from ...examples.entities import ListedValue, Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms import clu
from ..platforms.clu_writer import ENTITY_RULES
from ..platforms.luis import NONE_INTENT
from ..platforms.parts import language_tag, list_of
from ..reading import Reading
from .bot import BotItem, as_read, name_as_read
from .json_bot import JsonBot, listed_in


class Clu(JsonBot):
    rules, entity_rules = clu.RULES, ENTITY_RULES

    def __init__(self, files: Bundle, reading: Reading) -> None:
        super().__init__(files, reading)
        document = self.document(next(iter(files)))
        self.is_project = isinstance(document, dict)
        project = document if self.is_project else {"assets": {"utterances": document}}
        self.assets, self.rows = project["assets"], project["assets"]["utterances"]
        language = language_tag((project.get("metadata") or {}).get("language"))
        for index, row in enumerate(self.rows):
            text, intent = as_read(clu.read_utterance(row).text), _name(row.get("intent"))
            is_example = bool(text and intent) and str(row.get("dataset")).lower() != "test"
            tag = language_tag(row.get("language")) or language
            self.items.append(BotItem(text, intent, tag, (self.rows, index), is_example))
        self._keys = {key for row in self.rows for key in row}
        self._tests = {item.text for item in self.items if not item.is_example}

    def intents(self) -> Collection[str]:
        declared = [_name(intent["category"]) for intent in list_of(self.assets.get("intents"))]
        return [*declared, *(item.intent for item in self.items)]

    def create(self, intent: str) -> None:
        listed_in(self.assets, "intents").append({"category": _category(intent)})

    def rename(self, old: str, new: str) -> None:
        for key, records in (("category", self.assets.get("intents")), ("intent", self.rows)):
            for record in list_of(records):
                if _name(record.get(key)) == old:
                    record[key] = new

    def retire(self, intent: str, heir: str | None) -> bool:
        declared = listed_in(self.assets, "intents")
        declared[:] = [one for one in declared if _name(one["category"]) != intent]
        return True

    def holder(self, intent: str, language: str) -> list[Any]:
        return listed_in(self.assets, "utterances")

    def add(self, marked: Marked, intent: str, language: str) -> None:
        if marked.text in self._tests:
            self.warn("These are now both examples and test rows", marked.text)
        super().add(marked, intent, language)

    def written(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        usual = {"language": language, "dataset": "Train", "entities": []}
        row = (old or {k: v for k, v in usual.items() if v != "" and k in self._keys}) | {
            "intent": _category(intent)
        }
        if marked:
            if old and len(list_of(old.get("entities"))) > len(clu.read_utterance(old).spans):
                self.warn("Labels that overlapped others are lost in", old["text"])
            row = {"text": "", **row} | {"text": marked.text}
            if marked.spans or row.get("entities"):
                row["entities"] = clu.write_labels(marked)
            for span in marked.spans:
                self._entity(span.entity)
        return row

    def add_value(self, listed: ListedValue, language: str) -> bool:
        if not self.is_project:
            return False
        entity = self._entity(listed.entity)
        entity["list"] = entity.get("list") or {}
        value = _found(listed_in(entity["list"], "sublists"), "listKey", listed.value)
        said = listed_in(_found(listed_in(value, "synonyms"), "language", language), "values")
        said += [form for form in (listed.value, *listed.synonyms) if form not in said]
        return True

    def _entity(self, name: str) -> Any:
        entities = listed_in(self.assets, "entities")
        return _found(entities, "category", name, compositionSetting="combineComponents")


def _found(records: list[Any], key: str, value: str, **defaults: Any) -> Any:
    """The record that has this value, added if there is none."""
    for record in records:
        if value in (record.get(key), language_tag(record.get("language"))):
            return record
    records.append({key: value, **defaults})
    return records[-1]


def _name(category: Any) -> str:
    return OUT_OF_SCOPE if category == NONE_INTENT else name_as_read(str(category or ""))


def _category(intent: str) -> str:
    return NONE_INTENT if intent == OUT_OF_SCOPE else intent
