"""Edit a Dialogflow ES agent."""

import re
from collections import Counter
from functools import cached_property
from itertools import chain
from typing import Any

from ...errors import TenshotError
from ...examples.entities import ListedValue, Marked, pieces_of
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms import dialogflow
from ..platforms.dialogflow import ENTRIES, FALLBACK, PHRASES, type_of
from ..platforms.entity_parts import entity_of_type
from ..platforms.parts import JsonIntent, first_text, language_tag, list_of, records_in
from ..platforms.rules import FreeNames
from ..reading import Reading
from .dialogflow_base import SYSTEM_TYPES, DialogflowBot
from .json_bot import ensure_list, replace_reply
from .notes import Notes, quote, quote_all


class Dialogflow(DialogflowBot):
    rules = dialogflow.RULES
    unsafe_in_file_name = re.compile(r"[^\w .-]+")

    def __init__(self, files: Bundle, reading: Reading, notes: Notes) -> None:
        super().__init__(files, reading, notes)
        self.is_single_intent = len(files) == 1
        paths = list(files) if self.is_single_intent else dialogflow.find(files)
        self.folder = paths[0][: paths[0].rfind("/") + 1] if paths else "intents/"
        self.root = self.folder.removesuffix("intents/")
        agent = f"{self.root}agent.json"
        self.language = language_tag(self.document(agent).get("language")) if agent in files else ""
        documents = {path: self.document(path) for path in paths}
        intents = dialogflow.intents_in(documents, self.language)
        self.load_intents(intents, lambda phrase: dialogflow.read_phrase(phrase).text)
        for same_name in self.intents.values():  # the bot's fallback goes before a follow-up's
            same_name.sort(key=lambda intent: bool(intent.record.get("contexts")))
        # Old exports keep phrases and entries inside the intent's or the entity's file.
        self.has_inline_lists = any("userSays" in intent.record for intent in intents)
        self._intent_stems = FreeNames(100, (i.path.removeprefix(self.folder) for i in intents))
        self._new_parameters: dict[tuple[str, str], Any] = {}  # by intent and name

    def is_template(self, record: Any) -> bool:
        return bool(record.get("isTemplate"))

    def _file_stem(self, name: str, free: FreeNames) -> str:
        """Return a harmless file name. Dialogflow goes by the name inside the file."""
        stem = self.unsafe_in_file_name.sub("_", name).strip("._ ")
        return free.take(re.sub("_(?=usersays|entries)", "-", stem) or "intent")

    def _move_intent_files(self, intent: JsonIntent, stem: str | None) -> None:
        for path in self.paths((f"{intent.path}.json", intent.path + PHRASES)):
            self.move_file(path, stem and stem + path.removeprefix(intent.path))
        if stem != intent.path:
            self.notes.add(
                "Upload it with “Restore from ZIP”, as “Import” keeps the old intents too."
            )

    def add_intent(self, intent: str) -> None:
        if self.is_single_intent:
            raise TenshotError(
                f"The file holds a single intent, so it cannot take {quote(intent)}; "
                "import the agent’s whole zip instead."
            )
        name = FALLBACK if intent == OUT_OF_SCOPE else intent
        response: dict[str, Any] = {
            "resetContexts": False,
            "action": "input.unknown" if intent == OUT_OF_SCOPE else "",
            "affectedContexts": [],
            "parameters": [],
            "messages": [],
            "speech": [],
        }
        record = {
            "id": self.new_id(name),
            "name": name,
            "auto": True,
            "contexts": [],
            "responses": [response],
            "priority": 500_000,
            "webhookUsed": False,
            "webhookForSlotFilling": False,
            "fallbackIntent": intent == OUT_OF_SCOPE,
            "events": [],
        }
        stem = self.folder + self._file_stem(name, self._intent_stems)
        self.intents[intent] = [JsonIntent(intent, record, [], stem)]
        self.documents[f"{stem}.json"] = record

    def rename_intent(self, old: str, new: str) -> None:
        self.intents[new] = self.intents.pop(old)
        intent = self.intents[new][0]
        intent.record["name"] = new  # follow-ups know their parent by its id, which stays
        if not self.is_single_intent:
            self._intent_stems.release(intent.path.removeprefix(self.folder))
            stem = self.folder + self._file_stem(new, self._intent_stems)
            self._move_intent_files(intent, stem)
            intent.path = stem
        if intent.record.get("webhookUsed") or intent.record.get("webhookForSlotFilling"):
            self.notes.add("Your webhook’s code may still use these old names", old)

    def delete_intent(self, intent: str, merged_into: str | None) -> bool:
        record = self.intents[intent][0].record
        target = self.intents[merged_into][0].record if merged_into else {}
        others = [i.record for i in chain(*self.intents.values()) if i.record is not record]
        key, agent = record.get("id"), self.files.get(f"{self.root}agent.json", b"")
        follow_ups = [other["name"] for other in others if key and key == other.get("parentId")]
        is_needed = record.get("events") or (key and key.encode() in agent) or self.is_single_intent
        is_ancestor = key and key in (target.get("parentId"), target.get("rootParentId"))
        if is_needed or is_ancestor or (follow_ups and not merged_into):
            self.notes.add(
                f"{quote(intent)} stays without examples, as an event, a follow-up or the "
                "agent’s settings need it."
            )
            return False
        if merged_into:
            if follow_ups:
                _move_follow_ups(record, target, others)
                self.notes.add(f"{quote_all(follow_ups)} now follows {quote(merged_into)}.")
            self.notes.add(
                f"The replies, contexts and settings of {quote(intent)} are lost: "
                f"{quote(merged_into)} keeps its own."
            )
        self._move_intent_files(self.intents[intent].pop(0), None)
        return True

    def example_list(self, intent: str, language: str) -> list[Any]:
        found = self.intents[intent][0]
        if (phrases := dict(found.example_lists).get(language)) is None:
            if self.has_inline_lists:
                phrases = ensure_list(found.record, "userSays")
            else:
                phrases = self.document(f"{found.path}{PHRASES}{language}.json", [])
            found.example_lists.append((language, phrases))
        return phrases

    def example_record(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        phrase = old or {
            "id": self.new_id(intent, language, len(self.example_list(intent, language))),
            "data": [],
            "isTemplate": False,
            "count": 0,
            **({} if self.has_inline_lists else {"lang": language}),
            "updated": 0,
        }
        parameters = ensure_list(_response(self.intents[intent][0].record), "parameters")
        if marked:
            old_parts = list(filter(type_of, phrase["data"]))
            phrase["data"] = [
                self._marked_part(words, entity, old_parts, parameters)
                if entity
                else {"text": words, "userDefined": False}
                for words, entity, _ in pieces_of(*marked)
            ]
        aliases = Counter[str]()
        for part in filter(type_of, phrase["data"]):
            self._entity_stem(type_of(part))
            self.list_marked_words(type_of(part), part["text"], language)
            aliases[alias := part.get("alias")] += 1
            if alias and alias not in {parameter.get("name") for parameter in parameters}:
                new = {"id": self.new_id(intent, alias), "name": alias, "required": False}
                new |= {"dataType": part["meta"], "value": f"${alias}", "isList": False}
                parameters.append(self._new_parameters.setdefault((intent, alias), new))
            if aliases[alias] > 1 and (intent, alias) in self._new_parameters:
                self._new_parameters[intent, alias]["isList"] = True
        return phrase

    def _marked_part(
        self, words: str, entity: str, old_parts: list[Any], parameters: list[Any]
    ) -> Any:
        """Return a part that fills the parameter that it filled before, or else one of its type."""
        type_name = entity if entity in self._entity_stems else SYSTEM_TYPES.get(entity, entity)
        alias, entity = entity.removeprefix("sys."), entity_of_type(type_name)
        part = {"text": words, "meta": f"@{type_name}", "alias": alias, "userDefined": True}
        if same_type := [old for old in old_parts if entity_of_type(type_of(old)) == entity]:
            old = next((old for old in same_type if old["text"].strip() == words), same_type[0])
            old_parts.remove(old)
            return part | old | {"text": words}
        types = ((first_text(parameter.get("dataType")), parameter) for parameter in parameters)
        candidates = [parameter for meta, parameter in types if entity_of_type(meta[1:]) == entity]
        if len(candidates) > 1:
            cause = "The intent has several parameters of this type"
            self.notes.add(f"{cause}, so check the one for", words)
        if candidates:
            part |= {"meta": candidates[0]["dataType"], "alias": candidates[0]["name"]}
        return part

    @cached_property
    def _entity_stems(self) -> dict[str, str]:
        """The path of each entity's files, without “.json” or the language."""
        paths = [p for p in self.paths(f"{self.root}entities/") if p.endswith(".json")]
        definitions = [path for path in paths if ENTRIES not in path]
        return {self.document(path).get("name"): path.removesuffix(".json") for path in definitions}

    def _entity_stem(self, name: str) -> str | None:
        """Return the stem of an entity's files, defining it if that is needed and possible."""
        if name not in self._entity_stems and not name.startswith("sys."):
            if self.is_single_intent:
                self.notes.add("A file of one intent cannot define these entities", name)
            elif name not in SYSTEM_TYPES:
                self.define_entity(name)
        return self._entity_stems.get(name)

    def define_entity(self, name: str, *, is_regexp: bool = False, expands: bool = True) -> str:
        """Create an entity's file and return its stem. One that `expands` finds unlisted values."""
        taken = FreeNames(100, (stem.rpartition("/")[2] for stem in self._entity_stems.values()))
        stem = self._entity_stems[name] = f"{self.root}entities/{self._file_stem(name, taken)}"
        self.documents[f"{stem}.json"] = {
            "id": self.new_id(f"@{name}", "entity"),
            "name": name,
            "isOverridable": True,
            "isEnum": False,
            "isRegexp": is_regexp,
            "automatedExpansion": expands,
            "allowFuzzyExtraction": False,
        }
        if not is_regexp:
            self.new_types.add(name)
        return stem

    def entries(self, stem: str, language: str) -> Any:
        if self.has_inline_lists:
            return ensure_list(self.document(f"{stem}.json"), "entries")
        return self.document(f"{stem}{ENTRIES}{language}.json", [])

    def add_value(self, listed: ListedValue, language: str) -> bool:
        stem = self._entity_stem(listed.entity)
        if not stem or (entity := self.document(f"{stem}.json")).get("isRegexp"):
            return False
        self.add_entry(self.entries(stem, language), listed, language, bool(entity.get("isEnum")))
        return True

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        if dialogflow.VARIABLE.search(new):
            return False
        response = _response(self.intents[intent][0].record)
        messages = [
            message
            for message in records_in(response.get("messages"))
            if not message.get("platform")
            and (not self.language or language_tag(message.get("lang")) in (self.language, ""))
        ]
        if old:
            return replace_reply([*messages, response.get("speech")], old, new, "speech")
        if any(first_text(message.get("speech")) for message in messages):
            return False  # it has variables, so the user never saw it
        if (empty := next((message for message in messages if "speech" in message), None)) is None:
            empty = {"type": 0 if self.has_inline_lists else "0"}
            empty |= {"lang": self.language} if self.language else {}
            ensure_list(response, "messages").append(empty)
        empty["speech"] = [new]
        return True


def _response(intent: Any) -> Any:
    """Return an intent's first response, creating it if there is none."""
    if not (responses := ensure_list(intent, "responses")):
        responses.append({})
    return responses[0]


def _move_follow_ups(old: Any, new: Any, intents: list[Any]) -> None:
    """Give `old`'s follow-ups the parent `new`, which must set the contexts that they wait for."""
    descendants, awaited = {old["id"]}, set()
    for _ in intents:  # each pass reaches one more generation
        children = (intent for intent in intents if intent.get("parentId") in descendants)
        descendants |= {child.get("id") for child in children} - {None}
    for intent in intents:
        if intent.get("id") in descendants:
            intent["rootParentId"] = new.get("rootParentId") or new["id"]
        if intent.get("parentId") == old["id"]:
            intent["parentId"] = new["id"]
            awaited |= {name.lower() for name in list_of(intent.get("contexts"))}
    contexts = ensure_list(_response(new), "affectedContexts")
    awaited -= {context["name"].lower() for context in contexts}
    old_contexts = list_of(_response(old).get("affectedContexts"))
    contexts += [context for context in old_contexts if context["name"].lower() in awaited]
