"""Edit a Watson skill, of the dialog or the action kind."""

import re
from dataclasses import replace
from typing import Any

from ...examples.entities import ListedValue, Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms import watson
from ..platforms.entity_parts import entity_of_type
from ..platforms.parts import JsonIntent, list_of
from ..platforms.rules import FreeNames
from ..reading import Reading
from .json_bot import JsonBot, add_missing, ensure_list, replace_reply, string_places
from .notes import Notes, quote, quote_all


class Watson(JsonBot):
    rules = watson.RULES

    def __init__(self, files: Bundle, reading: Reading, notes: Notes) -> None:
        super().__init__(files, reading, notes)
        document = self.document(next(iter(files)))
        self.skill = watson.skill_of(document)
        self.actions = list_of(self.skill.get("actions"))
        if self.actions:  # an intent goes by its action's title, which can be any text
            self.rules = replace(self.rules, clean_name=str)
        defined = {entity["entity"]: entity for entity in list_of(self.skill.get("entities"))}
        self._definitions = {entity_of_type(name): defined[name] for name in defined} | defined
        self.entities |= self._definitions.keys()
        self._referable = set(defined)
        self.load_intents(watson.intents_in(document), lambda record: record["text"] or "")
        records = (records[index] for records, index in (e.place for e in self.examples))
        self._contextual = {m["entity"] for r in records for m in list_of(r.get("mentions"))}

    def is_template(self, record: Any) -> bool:
        references = watson.REFERENCE.finditer(record["text"] or "")
        return any(reference[1] in self._referable for reference in references)

    def _record(self, intent: str) -> Any:
        return self.intents[intent][-1].record

    def _free_name(self, title: str, renamed: Any = None) -> str:
        """Return a name that Watson takes and that no intent but the renamed one has."""
        taken = (record["intent"] for record in self.skill["intents"] if record is not renamed)
        wanted = watson.RULES.clean_name(title) or "intent"
        return FreeNames(watson.RULES.name_length, taken).take(wanted)

    def _actions_of(self, record: Any) -> list[Any]:
        name = record["intent"]
        return [a for a in self.actions if (a.get("condition") or {}).get("intent") == name]

    def add_intent(self, intent: str) -> None:
        record: Any = {"intent": self._free_name(intent), "examples": []}
        self.intents[intent] = [JsonIntent(intent, record, [])]
        self.skill["intents"].append(record)
        self.notes.add(f"No {'step' if self.actions else 'dialog node'} answers these yet", intent)
        if self.actions:
            self._add_action(intent, record["intent"])

    def _add_action(self, title: str, intent: str) -> None:
        """Add an action to the chain of actions, just before the “anything_else” that ends it."""
        name = FreeNames(128, (action["action"] for action in self.actions)).take("action_1")
        new: dict[str, Any] = {"steps": [], "title": title, "action": name, "handlers": []}
        new |= {"condition": {"intent": intent}, "variables": []}
        predecessors = {action.get("next_action"): action for action in self.actions}
        if last := predecessors.get("anything_else") or predecessors.get(None):
            new |= {"next_action": "anything_else"} if last.get("next_action") else {}
            last["next_action"] = name
        self.actions.append(new)

    def rename_intent(self, old: str, new: str) -> None:
        record, self.intents[new] = self._record(old), self.intents.pop(old)
        if actions := self._actions_of(record):
            for action in actions:
                action["title"] = new
        else:
            name = self._free_name(new, record)
            self._redirect(record["intent"], name)
            record["intent"] = name

    def delete_intent(self, intent: str, merged_into: str | None) -> bool:
        record = self._record(intent)
        if self._actions_of(record):  # other actions may call it, and its steps took work
            self.notes.add(
                f"The action {quote(intent)} stays with its steps, but has no examples now; "
                "delete it in Watson if nothing else calls it."
            )
            return False
        self.skill["intents"].remove(record)
        uses = self._redirect(record["intent"], merged_into and self._record(merged_into)["intent"])
        if uses and merged_into:
            self.notes.add(
                f"The dialog nodes of {quote(intent)} now answer {quote(merged_into)} too, and the "
                f"one that comes first wins: {quote_all(uses)}."
            )
        else:
            self.notes.add(f"These dialog nodes still wait for {quote(intent)}", *uses)
        return True

    def _redirect(self, old: str, new: str | None) -> list[str]:
        """Rename an intent in conditions, and return the titles of the nodes that name it there."""
        name = re.escape(old)
        uses: list[str] = []
        elsewhere: list[str] = []
        reference = re.compile(
            rf"""(?<![\w#])(#){name}(?![\w.-])|"""
            rf"""(\bintents?(?:\[\d+\])?(?:\.intent)? *[=!]= *["']){name}(?=["'])"""
        )
        for node in [*list_of(self.skill.get("dialog_nodes")), *self.actions]:
            title = str(node.get("title") or node.get("dialog_node") or node.get("action"))
            for parent, key in string_places(node):
                if key == "intent" and parent[key] == old:
                    parent[key] = new or old
                    uses.append(title)
                elif reference.search(parent[key]) and key != "title":
                    is_code = key in ("conditions", "expression") or "<?" in parent[key]
                    (uses if is_code else elsewhere).append(title)
                    if new and is_code:
                        parent[key] = reference.sub(rf"\g<1>\g<2>{new}", parent[key])
                elif re.search(rf"""["']{name}["']""", parent[key]):
                    elsewhere.append(title)
        if elsewhere:
            self.notes.add(f"{quote(old)} also occurs in {quote_all(elsewhere)}; check it there.")
        return uses

    def example_list(self, intent: str, language: str) -> list[Any]:
        key = "counterexamples" if intent == OUT_OF_SCOPE else "examples"
        return ensure_list(self._record(intent), key)

    def example_record(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        record = dict(old or {})
        if marked:
            record.pop("mentions", None)
            record["text"] = marked.text
        spans = marked.spans if marked else ()
        if intent == OUT_OF_SCOPE and (record.pop("mentions", None) or spans):
            self.notes.add(
                "Watson marks no entities in off-topic examples, so those marks are left out."
            )
            return record
        for name, start, end, _ in spans:
            entity = self._entity(name)
            is_dictionary = entity["entity"].startswith("sys-") or entity.get("values")
            if entity["entity"] in self._contextual or not is_dictionary:
                mention = {"entity": entity["entity"], "location": [start, end]}
                ensure_list(record, "mentions").append(mention)
            else:
                self.notes.add(
                    "A mark would stop Watson from matching an entity’s values and patterns, so "
                    "the marks of such entities are left out of",
                    record["text"],
                )
        return record

    def _entity(self, name: str) -> Any:
        """Return an entity's record, defining it if it is new."""
        if name not in self._definitions:
            self._definitions[name] = {"entity": name, "values": []}
            ensure_list(self.skill, "entities").append(self._definitions[name])
        return self._definitions[name]

    def add_value(self, listed: ListedValue, language: str) -> bool:
        entity = self._entity(listed.entity)
        if entity["entity"].startswith("sys-"):
            return False
        new = {"type": "synonyms", "value": listed.value, "synonyms": []}
        value = self.find_or_append(ensure_list(entity, "values"), "value", new)
        if value.get("type") == "patterns":  # a value has patterns or synonyms, never both
            return False
        add_missing(ensure_list(value, "synonyms"), listed.synonyms)
        return True

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        wanted = "anything_else" if intent == OUT_OF_SCOPE else f"#{self._record(intent)['intent']}"
        return not watson.VARIABLE.search(new) and any(
            condition == wanted and replace_reply(output, old, new)
            for condition, output in watson.top_level_outputs(self.skill)
        )
