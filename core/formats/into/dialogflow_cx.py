"""Edit a Dialogflow CX agent's JSON package."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from ...examples.entities import ListedValue, Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms import dialogflow
from ..platforms import dialogflow_cx as cx
from ..platforms.dialogflow_entities import SYSTEM_TYPES
from ..platforms.dialogflow_writer import ENTITY_RULES
from ..platforms.fitting import unique
from ..platforms.parts import language_tag, list_of, records_in
from ..reading import Reading
from .bot import BotItem, as_read, name_as_read, quoted
from .dialogflow_entries import add_entry
from .json_bot import JsonBot, listed_in, new_id, replace_reply, text_places

NEGATIVE, NEGATIVE_ID = "Default Negative Intent", "00000000-0000-0000-0000-000000000001"
BUILT_IN_ID = "00000000-0000-0000-0000-00000000000"  # and one more digit; these cannot be deleted


class DialogflowCx(JsonBot):
    rules = replace(dialogflow.RULES, platform="Dialogflow CX", fallback=NEGATIVE, intents=10_000)
    entity_rules = replace(ENTITY_RULES, name_length=64)

    def __init__(self, files: Bundle, reading: Reading) -> None:
        super().__init__(files, reading)
        found, phrases = cx.find(files), cx.language_files(files)
        self.root = found[0].rsplit("/", 2)[0].removesuffix("intents")
        self.own_files = {name_as_read(cx.name_of(self.document(name))): name for name in found}
        self._created: list[str] = []
        self._new_types: set[str] = set()
        self._language_files: dict[tuple[str, str], str] = {}  # by their folder and language
        for intent, own in self.own_files.items():
            for name in phrases[own.rpartition("/")[0]]:
                said = list_of(self.document(name).get("trainingPhrases"))
                language = language_tag(PurePosixPath(name).stem)
                for index, phrase in enumerate(said):
                    text = as_read(cx.marked_of(phrase).text)
                    self.items.append(BotItem(text, intent, language, (said, index)))

    def intents(self) -> Collection[str]:
        return list(self.own_files)

    def _display_name(self, intent: str) -> str:
        """Return the name as routes spell it, with any spaces that an import removes."""
        return str(self.document(self.own_files[intent])["displayName"])

    def _path(self, kind: str, name: str) -> str:
        """A folder and its file go by the display name, percent-encoded as Google does it."""
        escaped = re.sub("%..", lambda found: found[0].lower(), quote(name, safe=" "))
        safe = re.sub(r"^\.|\.$", "%2e", escaped)
        return f"{self.root}{kind}/{safe}/{safe}.json"

    def create(self, intent: str) -> None:
        record = {"name": new_id(), "displayName": intent, "priority": 500_000}
        if intent == OUT_OF_SCOPE:
            record |= {"name": NEGATIVE_ID, "displayName": NEGATIVE, "isFallback": True}
        else:
            self._created.append(intent)
        self.own_files[intent] = self._path("intents", str(record["displayName"]))
        self.documents[self.own_files[intent]] = record

    def rename(self, old: str, new: str) -> None:
        self._redirect(self._display_name(old), new)
        own, moved = self.own_files.pop(old), self._path("intents", new)
        self.document(own)["displayName"], self.own_files[new] = new, moved
        folder, target = own.rpartition("/")[0], moved.rpartition("/")[0]
        for name in self.paths(f"{folder}/"):
            self.move_file(name, moved if name == own else target + name.removeprefix(folder))
        self._language_files.clear()

    def retire(self, intent: str, heir: str | None) -> bool:
        own = self.own_files[intent]
        uses = self._redirect(self._display_name(intent), heir and self._display_name(heir))
        if uses and heir:
            self.warn(
                f"The routes of {quoted([intent])} now answer {quoted([heir])} too, and the one "
                f"that comes first wins: {quoted(uses)}."
            )
        if (uses and not heir) or str(self.document(own).get("name")).startswith(BUILT_IN_ID):
            why = f"{quoted(uses)} still names it" if uses and not heir else "it is built in"
            self.warn(f"{quoted([intent])} stays without examples, as {why}.")
            return False
        for name in self.paths(f"{own.rpartition('/')[0]}/"):
            self.move_file(name, None)
        return True

    def _redirect(self, old: str, new: str | None) -> list[str]:
        """In routes and test cases. Returns the files that name the intent."""
        uses, others = [], []
        for name in self.paths(self.root):
            if name.endswith(".json") and not name.startswith(
                (f"{self.root}intents/", f"{self.root}entityTypes/")
            ):
                document = self.document(name)
                triggered = {id(one) for one in _under(document, "triggeredIntent")}
                for holder, key in text_places(document):
                    is_reference = key == "intent" or id(holder) in triggered
                    if holder[key] == old and is_reference:
                        holder[key] = new or old
                        uses.append(PurePosixPath(name).stem)
                    elif key == "condition" and f'"{old}"' in holder[key]:
                        others.append(PurePosixPath(name).stem)
        if others:
            self.warn(f"{quoted([old])} also occurs in a condition of {quoted(others)}; check it.")
        return uses

    def _in_language(self, own: str, folder: str, key: str, language: str) -> list[Any]:
        start = f"{own.rpartition('/')[0]}/{folder}/"
        if (start, language) not in self._language_files:
            same = (n for n in self.paths(start) if language_tag(PurePosixPath(n).stem) == language)
            self._language_files[start, language] = next(same, f"{start}{language}.json")
        return listed_in(self.document(self._language_files[start, language], {}), key)

    def holder(self, intent: str, language: str) -> list[Any]:
        return self._in_language(
            self.own_files[intent], "trainingPhrases", "trainingPhrases", language
        )

    def written(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        phrase = old
        if marked:
            new = cx.phrase_of(marked, language)
            phrase = old | {"parts": new["parts"]} if old else {"id": new_id(), **new}
        record = self.document(self.own_files[intent])
        marked_parts = [part for part in phrase["parts"] if part.get("parameterId")]
        names = [part["parameterId"] for part in marked_parts]
        for part, name in zip(marked_parts, names, strict=True):
            kind = self._type_of(name)
            if kind in self._new_types or not (kind.startswith("sys.") or kind in self._type_files):
                self._new_types.add(kind)
                self.add_value(ListedValue(kind, part["text"]), language)
            parameters = listed_in(record, "parameters")
            part["parameterId"] = _declare(parameters, name, kind, is_list=names.count(name) > 1)
        return phrase

    @cached_property
    def _type_files(self) -> dict[str, str]:
        names = filter(cx.ENTITY_TYPE.search, self.paths())
        return {self.document(name)["displayName"]: name for name in names}

    @cached_property
    def _parameter_types(self) -> dict[str, str]:
        records = [self.document(name, {}) for name in self.own_files.values()]
        parameters = [p for record in records for p in list_of(record.get("parameters"))]
        return {p["id"]: p.get("entityType", "").lstrip("@") for p in parameters}

    def _type_of(self, entity: str) -> str:
        """Return the entity type for a span's name. The agent's own go before system types."""
        unless_declared = entity if entity in self._type_files else SYSTEM_TYPES.get(entity, entity)
        return self._parameter_types.get(entity) or unless_declared

    def add_value(self, listed: ListedValue, language: str) -> bool:
        kind = self._type_of(listed.entity)
        if kind.startswith("sys."):
            return False
        path = self._type_files.setdefault(kind, self._path("entityTypes", kind))
        record = self.document(path, {"name": new_id(), "displayName": kind, "kind": "KIND_MAP"})
        if record.get("kind") == "KIND_REGEXP":
            return False
        entries = self._in_language(path, "entities", "entities", language)
        maps_synonyms = record.get("kind") != "KIND_LIST"
        add_entry(self, entries, listed, maps_synonyms=maps_synonyms, languageCode=language)
        return True

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        """Only where one route gives it, so that no other page's answer changes."""
        if cx.VARIABLE.search(new):
            return False
        is_refusal = intent == OUT_OF_SCOPE
        key, name = ("event", cx.NO_MATCH) if is_refusal else ("intent", self._display_name(intent))
        said = [
            route.get("triggerFulfillment")
            for path in self.paths()
            if cx.FLOW.search(path) or cx.ROUTE_GROUP.search(path)
            for routes in ("transitionRoutes", "eventHandlers")
            for route in records_in(self.document(path).get(routes))
            if route.get(key) == name and not route.get("condition")
        ]
        same = [one for one in said if any(h[k].strip() == old for h, k in text_places(one))]
        return len(same) == 1 and replace_reply(same[0], old, new)

    def edited_files(self) -> Bundle:
        self.sweep()
        phrase_files = cx.language_files(self.files | self.documents)
        for own in self.own_files.values():
            record = self.documents.get(own, {})
            names = phrase_files[own.rpartition("/")[0]]
            if "numTrainingPhrases" in record and len(names) == 1:
                phrases = self.document(names[0])
                if names[0] not in self.files or phrases != self.parsed(names[0]):
                    record["numTrainingPhrases"] = len(phrases["trainingPhrases"])
        if self._created:
            self.warn(f"No route answers {quoted(self._created)} yet.")
        return super().edited_files()


def _declare(parameters: list[Any], name: str, kind: str, *, is_list: bool) -> str:
    """Return the id of the intent's parameter for a span's name, and add one if there is none."""
    types = {parameter["id"]: parameter.get("entityType") for parameter in parameters}
    if name in types:
        return name
    if name.startswith("sys."):  # a span can be named after a system type, but an id has no dot
        if same := [key for key, entity_type in types.items() if entity_type == f"@{kind}"]:
            return str(same[0])
        name = unique(name.removeprefix("sys."), 64, set(map(str.lower, types)), str.lower)
    parameters.append(
        {"id": name, "entityType": f"@{kind}"} | ({"isList": True} if is_list else {})
    )
    return name


def _under(node: Any, key: str) -> list[Any]:
    """The values of this key at any depth."""
    if isinstance(node, dict) and key in node:
        return [node[key]]
    children = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return [found for child in children for found in _under(child, key)]
