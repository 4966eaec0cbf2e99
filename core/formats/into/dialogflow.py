"""Edit a Dialogflow ES agent."""

import re
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property
from typing import Any

from ...errors import TenshotError
from ...examples.entities import ListedValue, Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms import dialogflow
from ..platforms.dialogflow import ENTRIES, FALLBACK, PHRASES
from ..platforms.dialogflow_entities import SYSTEM_TYPES, read_parts, type_of, write_parts
from ..platforms.dialogflow_writer import ENTITY_RULES, new_intent
from ..platforms.entity_parts import entity_of_type
from ..platforms.fitting import unique
from ..platforms.parts import first_text, language_tag, list_of, records_in
from ..reading import Reading
from .bot import BotItem, as_read, name_as_read, quoted
from .dialogflow_entries import add_entry
from .json_bot import JsonBot, listed_in, new_id, replace_reply


class Dialogflow(JsonBot):
    rules, entity_rules = dialogflow.RULES, ENTITY_RULES

    def __init__(self, files: Bundle, reading: Reading) -> None:
        super().__init__(files, reading)
        self.is_single = len(files) == 1
        self._old_paths = set(files)
        self._new_entities: set[str] = set()
        names = dialogflow.find(files) or list(files)
        self.folder = names[0][: names[0].rfind("/") + 1]
        self.root = self.folder.removesuffix("intents/")
        agent = f"{self.root}agent.json"
        self.language = language_tag(self.document(agent).get("language")) if agent in files else ""
        self.stems: dict[str, list[str]] = defaultdict(list)  # several can be fallbacks
        self._phrases: dict[str, dict[str, list[Any]]] = defaultdict(dict)  # by stem and language
        for name in names:
            if PHRASES in name and isinstance(self.document(name), list):
                stem, _, language = name.removesuffix(".json").rpartition(PHRASES)
                self._phrases[stem][language_tag(language)] = self.document(name)
            elif "name" in self.document(name):
                said = self.document(name).get("userSays")
                self._phrases[name.removesuffix(".json")] |= (
                    {} if said is None else {self.language: said}
                )
        self.is_old = any("userSays" in self._intent(stem) for stem in self._phrases)
        for stem, by_language in self._phrases.items():
            intent = self._intent(stem)
            is_fallback = intent.get("fallbackIntent") is True
            name = OUT_OF_SCOPE if is_fallback else name_as_read(str(intent["name"]))
            # The bot's own fallback comes before those of follow-ups.
            self.stems[name].insert(len(self.stems[name]) if intent.get("contexts") else 0, stem)
            for language, phrases in by_language.items():
                for index, phrase in enumerate(phrases):
                    text, is_plain = (
                        as_read(read_parts(phrase["data"]).text),
                        not phrase.get("isTemplate"),
                    )
                    self.items.append(BotItem(text, name, language, (phrases, index), is_plain))

    def _intent(self, stem: str) -> Any:
        name = stem if stem in self.files else f"{stem}.json"
        is_there = name in self.files or name in self.documents
        return self.document(name) if is_there else {"name": stem.rpartition("/")[2]}

    def intents(self) -> Collection[str]:
        return list(self.stems)

    def _free_stem(self, name: str, own: str = "") -> str:
        taken = {stem.removeprefix(self.folder).casefold() for stem in self._phrases if stem != own}
        harmless = re.sub(r"[^\w .-]+|_(?=usersays)", "_", name).strip(". ") or "intent"
        return self.folder + unique(harmless, 100, taken, str.casefold)

    def create(self, intent: str) -> None:
        if self.is_single:
            raise TenshotError(
                f"The file holds a single intent, so it cannot take {quoted([intent])}; "
                "import the agent’s whole zip instead."
            )
        name = FALLBACK if intent == OUT_OF_SCOPE else intent
        self.stems[intent] = [stem := self._free_stem(name)]
        self._phrases[stem] = {}
        self.documents[f"{stem}.json"] = new_intent(name, None, self.language) | {"id": new_id()}

    def rename(self, old: str, new: str) -> None:
        self.stems[new] = self.stems.pop(old)
        stem = self.stems[new][0]
        intent = self._intent(stem)
        intent["name"] = new  # follow-ups know their parent by its id, which stays
        if not self.is_single:
            self.stems[new][0] = moved = self._free_stem(new, stem)
            self._phrases[moved] = self._phrases.pop(stem)
            for name in self._files_of(stem):
                self.move_file(name, moved + name.removeprefix(stem))
        if intent.get("webhookUsed") or intent.get("webhookForSlotFilling"):
            self.warn("Your webhook’s code may still use these old names", old)

    def _files_of(self, stem: str) -> list[str]:
        return [*self.paths(f"{stem}.json"), *self.paths(stem + PHRASES)]

    def retire(self, intent: str, heir: str | None) -> bool:
        stem = self.stems[intent][0]
        record, target = self._intent(stem), self._intent(self.stems[heir][0]) if heir else {}
        key, others = record.get("id"), [self._intent(one) for one in self._phrases if one != stem]
        children = [one for one in others if key and key == one.get("parentId")]
        agent = self.files.get(f"{self.root}agent.json", b"")
        is_needed = record.get("events") or (key and key.encode() in agent) or self.is_single
        is_within = key and key in (target.get("parentId"), target.get("rootParentId"))
        if is_needed or is_within or (children and not heir):
            self.warn(
                f"{quoted([intent])} stays without examples, as an event, a follow-up or the "
                "agent’s settings need it."
            )
            return False
        if children:
            self._adopt(record, target, others)
            self.warn(
                f"{quoted(one['name'] for one in children)} now follows {quoted([heir or ''])}."
            )
        if heir:
            self.warn(
                f"The replies, contexts and settings of {quoted([intent])} are lost: "
                f"{quoted([heir])} keeps its own."
            )
        for name in self._files_of(stem):
            self.move_file(name, None)
        del self._phrases[stem]
        return True

    def _adopt(self, old: Any, new: Any, intents: list[Any]) -> None:
        """A follow-up is reached only if its parent sets the context that it waits for."""
        family, awaited = {old["id"]}, set()
        for _ in intents:
            family |= {one.get("id") for one in intents if one.get("parentId") in family} - {None}
        for one in intents:
            if one.get("id") in family:
                one["rootParentId"] = new.get("rootParentId") or new["id"]
            if one.get("parentId") == old["id"]:
                one["parentId"] = new["id"]
                awaited |= {name.lower() for name in list_of(one.get("contexts"))}
        given = listed_in(_response(new), "affectedContexts")
        awaited -= {context["name"].lower() for context in given}
        given += [
            c
            for c in list_of(_response(old).get("affectedContexts"))
            if c["name"].lower() in awaited
        ]

    def edited_files(self) -> Bundle:
        if self._old_paths - set(self.paths()):
            self.warn("Upload it with “Restore from ZIP”, as “Import” keeps the old intents too.")
        return super().edited_files()

    def holder(self, intent: str, language: str) -> list[Any]:
        stem = self.stems[intent][0]
        if language not in self._phrases[stem]:
            self._phrases[stem][language] = (
                listed_in(self._intent(stem), "userSays")
                if self.is_old
                else self.document(f"{stem}{PHRASES}{language}.json", [])
            )
        return self._phrases[stem][language]

    def written(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        phrase = old or {"id": new_id(), "data": [], "isTemplate": False, "count": 0, "updated": 0}
        parameters = listed_in(_response(self._intent(self.stems[intent][0])), "parameters")
        if marked:
            earlier = [part for part in phrase["data"] if type_of(part)]
            phrase["data"] = write_parts(marked, self._entities)
            for part in filter(type_of, phrase["data"]):
                self._keep_label(part, earlier, parameters)
        for part in filter(type_of, phrase["data"]):
            alias = part.get("alias")
            if not type_of(part).startswith("sys.") and type_of(part) not in self._entities:
                self._new_entities.add(type_of(part))
            if type_of(part) in self._new_entities:
                self.add_value(ListedValue(type_of(part), part["text"]), language)
            if alias and alias not in {one.get("name") for one in parameters}:
                described = {"dataType": part["meta"], "name": alias, "value": f"${alias}"}
                described["isList"] = sum(p.get("alias") == alias for p in phrase["data"]) > 1
                parameters.append({"id": new_id(), "required": False, **described})
        return phrase

    def _keep_label(self, part: Any, earlier: list[Any], parameters: list[Any]) -> None:
        """A span fills the parameter that it filled before, or else the intent's of its type."""
        entity = entity_of_type(type_of(part))
        same = [one for one in earlier if entity_of_type(type_of(one)) == entity]
        typed = [
            p for p in parameters if entity_of_type(first_text(p.get("dataType"))[1:]) == entity
        ]
        if same:
            match = next((one for one in same if one["text"].strip() == part["text"]), same[0])
            earlier.remove(match)
            part |= match | {"text": part["text"]}
        elif typed:
            part |= {"meta": typed[0]["dataType"], "alias": typed[0]["name"]}
            if len(typed) > 1:
                doubt = "The intent has several parameters of this type, so check the one for"
                self.warn(doubt, part["text"])

    @cached_property
    def _entities(self) -> dict[str, str]:
        """The stem of each entity's files."""
        names = [name for name in self.paths(f"{self.root}entities/") if ENTRIES not in name]
        stems = [name.removesuffix(".json") for name in names if name.endswith(".json")]
        return {self.document(f"{stem}.json").get("name"): stem for stem in stems}

    def add_value(self, listed: ListedValue, language: str) -> bool:
        name = listed.entity
        if self.is_single:
            self.warn("A file of one intent cannot define these entities", name)
        is_system = name.startswith("sys.") or (name in SYSTEM_TYPES and name not in self._entities)
        if self.is_single or is_system:
            return False
        stem = self._entities.setdefault(name, f"{self.root}entities/{name}")
        new = {"id": new_id(), "name": name, "isOverridable": True, "automatedExpansion": True}
        entity = self.document(f"{stem}.json", new)
        if entity.get("isRegexp"):
            return False
        entries = (
            listed_in(entity, "entries")
            if self.is_old
            else self.document(f"{stem}{ENTRIES}{language}.json", [])
        )
        add_entry(self, entries, listed, maps_synonyms=not entity.get("isEnum"))
        return True

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        if dialogflow.VARIABLE.search(new):
            return False
        response = _response(self._intent(self.stems[intent][0]))
        messages = [
            message
            for message in records_in(response.get("messages"))
            if not message.get("platform")
            and (not self.language or language_tag(message.get("lang")) in (self.language, ""))
        ]
        if old:
            return replace_reply([*messages, response.get("speech")], old, new, ("speech",))
        if any(first_text(message.get("speech")) for message in messages):
            return False  # it has variables, so it was never shown
        if (empty := next((one for one in messages if "speech" in one), None)) is None:
            empty = {"type": 0} | ({"lang": self.language} if self.language else {})
            listed_in(response, "messages").append(empty)
        empty["speech"] = [new]
        return True


def _response(intent: Any) -> Any:
    responses = listed_in(intent, "responses")
    responses += [{}] * (not responses)
    return responses[0]
