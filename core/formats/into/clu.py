"""Edit an Azure CLU project, or a list of its utterances."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from ...examples.entities import ListedValue, Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms import clu
from ..platforms.clu_writer import ENTITY_RULES, MAX_SYNONYMS
from ..platforms.luis import NONE_INTENT
from ..platforms.parts import language_tag, list_of
from ..reading import Reading
from .bot import BotItem, as_read, name_as_read
from .json_bot import JsonBot, add_missing, listed_in


class Clu(JsonBot):
    rules, entity_rules = clu.RULES, ENTITY_RULES

    def __init__(self, files: Bundle, reading: Reading) -> None:
        super().__init__(files, reading)
        document = self.document(next(iter(files)))
        self.is_project = isinstance(document, dict)
        project = document if self.is_project else {"assets": {"utterances": document}}
        self.assets, self.rows = project["assets"], project["assets"]["utterances"]
        language = language_tag((project.get("metadata") or {}).get("language"))
        self._categories = {OUT_OF_SCOPE: NONE_INTENT}  # each intent, as the file spells it
        self._uses: dict[str, list[tuple[Any, str]]] = defaultdict(list)
        for key, records in (("category", self.assets.get("intents")), ("intent", self.rows)):
            for record in list_of(records):
                self._categories.setdefault(name := _name(record.get(key)), record.get(key))
                self._uses[name].append((record, key))
        for index, row in enumerate(self.rows):
            text, intent = as_read(clu.read_utterance(row).text), _name(row.get("intent"))
            is_example = bool(text and intent) and str(row.get("dataset")).lower() != "test"
            tag = language_tag(row.get("language")) or language
            self.items.append(BotItem(text, intent, tag, (self.rows, index), is_example))
        self._extended: dict[str, list[Any]] = {}  # the lists that took values, by entity
        self._keys = {key for row in self.rows for key in row}
        self._tests = {item.text for item in self.items if not item.is_example}

    def intents(self) -> Collection[str]:
        return list(self._uses)

    def create(self, intent: str) -> None:
        category = self._categories.setdefault(intent, intent)
        listed_in(self.assets, "intents").append({"category": category})

    def rename(self, old: str, new: str) -> None:
        self._categories.pop(old)
        self._categories[new], self._uses[new] = new, self._uses.pop(old)
        for record, key in self._uses[new]:
            record[key] = new

    def retire(self, intent: str, heir: str | None) -> bool:
        declared = listed_in(self.assets, "intents")
        retired = {id(record) for record, _ in self._uses.pop(intent)}
        declared[:] = [record for record in declared if id(record) not in retired]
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
            "intent": self._categories[intent]
        }
        if marked:
            if old and len(list_of(old.get("entities"))) > len(clu.read_utterance(old).spans):
                self.warn("Labels that overlapped others are lost in", old["text"])
            row = {"text": "", **row} | {"text": marked.text}
            if marked.spans or row.get("entities"):
                row["entities"] = clu.write_labels(marked)
            for label in list_of(row.get("entities")):
                label["category"] = self._entity(label["category"])["category"]
        return row

    def add_value(self, listed: ListedValue, language: str) -> bool:
        if not self.is_project:
            return False
        entity = self._entity(listed.entity)
        entity["list"] = entity.get("list") or {}
        sublists = listed_in(entity["list"], "sublists")
        value = self.record_in(sublists, "listKey", {"listKey": listed.value})
        languages = listed_in(value, "synonyms")
        same = [said for said in languages if language_tag(said.get("language")) == language]
        if not same:
            languages += (same := [{"language": language}])
        add_missing(listed_in(same[0], "values"), [listed.value, *listed.synonyms])
        self._extended[listed.entity] = sublists
        return True

    def _entity(self, name: str) -> Any:
        new = {"category": name, "compositionSetting": "combineComponents"}
        return self.record_in(listed_in(self.assets, "entities"), "category", new)

    def edited_files(self) -> Bundle:
        for entity, sublists in self._extended.items():
            languages = [said for value in sublists for said in list_of(value.get("synonyms"))]
            if sum(len(list_of(said["values"])) for said in languages) > MAX_SYNONYMS:
                limit = (
                    f"{self.rules.platform} takes {MAX_SYNONYMS:,} values and synonyms in a list"
                )
                self.warn(f"{limit}, so shorten these before the upload", entity)
        return super().edited_files()


def _name(category: Any) -> str:
    return OUT_OF_SCOPE if category == NONE_INTENT else name_as_read(str(category or ""))
