"""Edit a Dialogflow CX agent's JSON package."""

import re
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote as percent_encode

from ...examples.entities import ListedValue, Marked, pieces_of
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms import dialogflow_cx as cx
from ..platforms.parts import JsonIntent, folder_of, language_tag, list_of, records_in
from ..platforms.rules import FreeNames
from ..reading import Reading
from .dialogflow_base import SYSTEM_TYPES, DialogflowBot
from .json_bot import ensure_list, replace_reply, string_places
from .notes import Notes, quote, quote_all

BUILT_IN_ID = "00000000-0000-0000-0000-00000000000"  # and one more digit; these cannot be deleted
NEGATIVE_INTENT = {"name": f"{BUILT_IN_ID}1", "displayName": cx.RULES.fallback, "isFallback": True}


class DialogflowCx(DialogflowBot):
    rules = cx.RULES

    def __init__(self, files: Bundle, reading: Reading, notes: Notes) -> None:
        super().__init__(files, reading, notes)
        self.root = cx.find(files)[0].rsplit("/", 2)[0].removesuffix("intents")
        intents = cx.intents_in(files, self.document)
        self.load_intents(intents, lambda phrase: cx.read_phrase_parts(phrase).text)
        self._language_files: dict[tuple[str, str], str] = {}  # by folder and language

    def _intent(self, name: str) -> JsonIntent:
        return self.intents[name][-1]

    def _path(self, folder: str, name: str) -> str:
        """Return the path for a display name, percent-encoded as Google does it."""
        escaped = re.sub("%..", lambda found: found[0].lower(), percent_encode(name, safe=" "))
        safe = re.sub(r"^\.|\.$", "%2e", escaped)
        return f"{self.root}{folder}/{safe}/{safe}.json"

    def add_intent(self, intent: str) -> None:
        record: Any = {"name": self.new_id(intent), "displayName": intent, "priority": 500_000}
        if intent == OUT_OF_SCOPE:
            record |= NEGATIVE_INTENT
        else:
            self.notes.add("No route answers these yet", intent)
        path = self._path("intents", record["displayName"])
        self.intents[intent], self.documents[path] = [JsonIntent(intent, record, [], path)], record

    def rename_intent(self, old: str, new: str) -> None:
        intent, new_path = self._intent(old), self._path("intents", new)
        self._redirect(intent.record["displayName"], new)
        folder = folder_of(intent.path)
        for path in self.paths(f"{folder}/"):
            moved = folder_of(new_path) + path.removeprefix(folder)
            self.move_file(path, new_path if path == intent.path else moved)
        intent.record["displayName"], intent.path = new, new_path
        self.intents[new] = self.intents.pop(old)
        self._language_files.clear()

    def delete_intent(self, intent: str, merged_into: str | None) -> bool:
        deleted = self._intent(intent)
        new_name = merged_into and self._intent(merged_into).record["displayName"]
        uses = self._redirect(deleted.record["displayName"], new_name)
        if uses and merged_into:
            self.notes.add(
                f"The routes of {quote(intent)} now answer {quote(merged_into)} too, and the one "
                f"that comes first wins: {quote_all(uses)}."
            )
        is_used = uses and not merged_into
        if is_used or str(deleted.record.get("name")).startswith(BUILT_IN_ID):
            cause = f"{quote_all(uses)} still names it" if is_used else "it is built in"
            self.notes.add(f"{quote(intent)} stays without examples, as {cause}.")
            return False
        for path in self.paths(f"{folder_of(deleted.path)}/"):
            self.move_file(path, None)
        return True

    def _redirect(self, old: str, new: str | None) -> list[str]:
        """Rename an intent in routes and test cases, and return the files that name it."""
        uses, in_conditions = [], []
        definitions = (f"{self.root}intents/", f"{self.root}entityTypes/")
        for path in self.paths(self.root):
            if path.endswith(".json") and not path.startswith(definitions):
                triggered = set(map(id, _values_under(self.document(path), "triggeredIntent")))
                for parent, key in string_places(self.document(path)):
                    if parent[key] == old and (key == "intent" or id(parent) in triggered):
                        parent[key] = new or old
                        uses.append(PurePosixPath(path).stem)
                    elif key == "condition" and f'"{old}"' in parent[key]:
                        in_conditions.append(PurePosixPath(path).stem)
        self.notes.add(f"{quote(old)} also occurs in a condition, so check", *in_conditions)
        return uses

    def _list_in_language(self, definition: str, key: str, language: str) -> list[Any]:
        """Return the phrases or entries that go with an intent's or entity type's file."""
        folder = f"{folder_of(definition)}/{key}/"
        if (folder, language) not in self._language_files:
            paths = (
                p for p in self.paths(folder) if language_tag(PurePosixPath(p).stem) == language
            )
            self._language_files[folder, language] = next(paths, f"{folder}{language}.json")
        return ensure_list(self.document(self._language_files[folder, language], {}), key)

    def example_list(self, intent: str, language: str) -> list[Any]:
        return self._list_in_language(self._intent(intent).path, "trainingPhrases", language)

    def example_record(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        phrase = old
        if marked:
            new = new_phrase(marked, language)
            key = self.new_id(intent, language, marked.text)
            phrase = old | {"parts": new["parts"]} if old else {"id": key, **new}
        marked_parts = [part for part in phrase["parts"] if part.get("parameterId")]
        names = [part["parameterId"] for part in marked_parts]
        for part, name in zip(marked_parts, names, strict=True):
            type_name = self._type_of(name)
            self._type_file(type_name)
            self.list_marked_words(type_name, part["text"], language)
            parameters = ensure_list(self._intent(intent).record, "parameters")
            part["parameterId"] = _declare_parameter(parameters, name, type_name, names.count(name))
        return phrase

    @cached_property
    def _type_files(self) -> dict[str, str]:
        paths = filter(cx.ENTITY_TYPE.search, self.paths())
        return {self.document(path)["displayName"]: path for path in paths}

    @cached_property
    def _parameter_types(self) -> dict[str, str]:
        records = [self._intent(name).record for name in self.intents]
        parameters = [p for record in records for p in list_of(record.get("parameters"))]
        return {p["id"]: p.get("entityType", "").lstrip("@") for p in parameters}

    def _type_of(self, entity: str) -> str:
        """Return the entity type for a span's name. The agent's types go before system types."""
        unless_declared = entity if entity in self._type_files else SYSTEM_TYPES.get(entity, entity)
        return self._parameter_types.get(entity) or unless_declared

    def _type_file(self, name: str) -> str | None:
        """Return an entity type's path, defining the type if it is new and no system type."""
        if name not in self._type_files and not name.startswith("sys."):
            path = self._type_files[name] = self._path("entityTypes", name)
            key = self.new_id(name, "entity type")
            self.document(path, {"name": key, "displayName": name, "kind": "KIND_MAP"})
            self.new_types.add(name)
        return self._type_files.get(name)

    def add_value(self, listed: ListedValue, language: str) -> bool:
        listed = listed._replace(entity=self._type_of(listed.entity))
        path = self._type_file(listed.entity)
        if not path or (kind := self.document(path).get("kind")) == "KIND_REGEXP":
            return False
        entries = self._list_in_language(path, "entities", language)
        self.add_entry(entries, listed, language, kind == "KIND_LIST", languageCode=language)
        return True

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        """Replace a reply that only one route gives, so that no other page's answer changes."""
        if cx.VARIABLE.search(new):
            return False
        key, name = "event", cx.NO_MATCH
        if intent != OUT_OF_SCOPE:
            key, name = "intent", self._intent(intent).record["displayName"]
        replies = [
            route.get("triggerFulfillment")
            for path in self.paths()
            if cx.FLOW.search(path) or cx.ROUTE_GROUP.search(path)
            for routes in ("transitionRoutes", "eventHandlers")
            for route in records_in(self.document(path).get(routes))
            if route.get(key) == name and not route.get("condition")
        ]
        texts = ({parent[key].strip() for parent, key in string_places(r)} for r in replies)
        same = [reply for reply, found in zip(replies, texts, strict=True) if old in found]
        return len(same) == 1 and replace_reply(same[0], old, new)

    def finish_edits(self) -> None:
        """Update the count of phrases in each intent of one language whose phrases changed."""
        super().finish_edits()
        phrase_files = cx.language_files(self.paths(), cx.PHRASES)
        for intent in map(self._intent, self.intents):
            paths = list(phrase_files[folder_of(intent.path)].values())
            if "numTrainingPhrases" in intent.record and len(paths) == 1:
                phrases = self.document(paths[0])
                if paths[0] not in self.files or phrases != self.parse_file(paths[0]):
                    intent.record["numTrainingPhrases"] = len(phrases["trainingPhrases"])


def new_phrase(marked: Marked, language: str) -> dict[str, Any]:
    """Return a training phrase in which each span names the parameter that it fills."""
    parts = [
        {"text": words} | ({"parameterId": entity} if entity else {})
        for words, entity, _ in pieces_of(*marked)
    ]
    return {"parts": parts, "repeatCount": 1, "languageCode": language}


def _declare_parameter(parameters: list[Any], name: str, type_name: str, uses: int) -> str:
    """Return the id of the intent's parameter for a span's name, and add one if there is none."""
    types = {parameter["id"]: parameter.get("entityType") for parameter in parameters}
    if name in types:
        return name
    if name.startswith("sys."):  # a span can be named after a system type, but an id has no dot
        if same_type := [key for key in types if types[key] == f"@{type_name}"]:
            return str(same_type[0])
        name = FreeNames(64, types).take(name.removeprefix("sys."))
    is_list = {"isList": True} if uses > 1 else {}
    parameters.append({"id": name, "entityType": f"@{type_name}", **is_list})
    return name


def _values_under(node: Any, key: str) -> list[Any]:
    """Return the values of this key at any depth."""
    if isinstance(node, dict) and key in node:
        return [node[key]]
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return [found for child in children for found in _values_under(child, key)]
