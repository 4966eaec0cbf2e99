"""Edit a Watson skill, of the dialog or the action kind."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from ...examples.entities import ListedValue, Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms import watson, watson_csv
from ..platforms.entity_fitting import EntityRules
from ..platforms.entity_parts import entity_of_type, utf16_length
from ..platforms.fitting import unique
from ..platforms.parts import first_text, list_of, records_in
from ..reading import Reading
from .bot import BotItem, as_read, name_as_read, quoted
from .json_bot import JsonBot, add_missing, listed_in, replace_reply, text_places

EXPRESSION_KEYS = ("conditions", "expression")
VALUE_LENGTH = 64
ENTITY_RULES = EntityRules(
    "Watson",
    clean_name=lambda name: watson_csv.RULES.clean_name(name.replace(".", " ")),
    name_length=64,
    can_list=lambda form: utf16_length(form) <= VALUE_LENGTH,
    listing=f"Watson takes values and synonyms of up to {VALUE_LENGTH} characters",
    lists_ignore_case=True,
)


class Watson(JsonBot):
    rules, entity_rules = watson_csv.RULES, ENTITY_RULES

    def __init__(self, files: Bundle, reading: Reading) -> None:
        super().__init__(files, reading)
        self.skill = watson.skill_of(self.document(next(iter(files))))
        self.actions = list_of(self.skill.get("actions"))
        if self.actions:  # an intent goes by its action's title, which can be any text
            self.rules = replace(self.rules, clean_name=str)
        titles = watson.action_titles(self.skill)
        self.by_name = {
            name_as_read(titles.get(one["intent"], one["intent"])): one
            for one in self.skill["intents"]
        }
        self._created: list[str] = []
        defined = {entity["entity"]: entity for entity in list_of(self.skill.get("entities"))}
        self._definitions = {entity_of_type(name): e for name, e in defined.items()} | defined
        self.entities |= self._definitions.keys()
        self._contextual: set[str] = set()  # the entities that the file has mentions of
        self._annotated: list[Any] = []  # the examples whose mentions were written
        lists = [(name, one.get("examples")) for name, one in self.by_name.items()]
        language = next(iter(reading.languages), "")
        for name, examples in [*lists, (OUT_OF_SCOPE, self.skill.get("counterexamples"))]:
            for index, example in enumerate(list_of(examples)):
                text = as_read(watson.read_example(example).text)
                is_template = any(found[1] in defined for found in watson.ENTITY.finditer(text))
                self.items.append(BotItem(text, name, language, (examples, index), not is_template))
                self._contextual |= {m["entity"] for m in list_of(example.get("mentions"))}

    def intents(self) -> Collection[str]:
        return [*self.by_name, OUT_OF_SCOPE]

    def create(self, intent: str) -> None:
        name = self._free_name(intent)
        self.by_name[intent] = {"intent": name, "examples": []}
        self.skill["intents"].append(self.by_name[intent])
        self._created.append(intent)
        if self.actions:
            self._add_action(intent, name)

    def _free_name(self, title: str, renamed: Any = None) -> str:
        """Return a name that Watson takes and that no intent but the renamed one has."""
        others = [intent for intent in self.skill["intents"] if intent is not renamed]
        taken, rules = {intent["intent"].casefold() for intent in others}, watson_csv.RULES
        return unique(rules.clean_name(title) or "intent", rules.name_length, taken, str.casefold)

    def _add_action(self, title: str, intent: str) -> None:
        """Actions are a chain, which “anything_else” ends."""
        name = unique("action_1", 128, {action["action"] for action in self.actions}, str)
        action: dict[str, Any] = {"steps": [], "title": title, "action": name, "handlers": []}
        action |= {"condition": {"intent": intent}, "variables": []}
        links = {one.get("next_action"): one for one in self.actions}
        if before := links.get("anything_else") or links.get(None):
            action |= {"next_action": "anything_else"} if before.get("next_action") else {}
            before["next_action"] = name
        self.actions.append(action)

    def rename(self, old: str, new: str) -> None:
        self.by_name[new] = intent = self.by_name.pop(old)
        if actions := self._actions_of(intent):
            for action in actions:
                action["title"] = new
        else:
            name = self._free_name(new, intent)
            self._redirect(intent["intent"], name)
            intent["intent"] = name

    def retire(self, intent: str, heir: str | None) -> bool:
        record = self.by_name[intent]
        if self._actions_of(record):  # other actions may call it, and its steps are work of its own
            self.warn(
                f"The action {quoted([intent])} stays with its steps, but has no examples now; "
                "delete it in Watson if nothing else calls it."
            )
            return False
        self.skill["intents"].remove(record)
        uses = self._redirect(record["intent"], heir and self.by_name[heir]["intent"])
        if uses and heir:
            self.warn(
                f"The dialog nodes of {quoted([intent])} now answer {quoted([heir])} too, and the "
                f"one that comes first wins: {quoted(uses)}."
            )
        elif uses:
            self.warn(f"These dialog nodes still wait for {quoted([intent])}: {quoted(uses)}.")
        return True

    def _redirect(self, old: str, new: str | None) -> list[str]:
        """Returns the titles of the nodes whose conditions name the intent."""
        name = re.escape(old)
        uses: list[str] = []
        others: list[str] = []
        reference = re.compile(
            rf"""(?<![\w#])(#){name}(?![\w.-])|"""
            rf"""(\bintents?(?:\[\d+\])?(?:\.intent)? *[=!]= *["']){name}(?=["'])"""
        )
        for node in [*list_of(self.skill.get("dialog_nodes")), *self.actions]:
            title = str(node.get("title") or node.get("dialog_node") or node.get("action"))
            for holder, key in text_places(node):
                if key == "intent" and holder[key] == old:
                    holder[key] = new or old
                    uses.append(title)
                elif reference.search(holder[key]) and key != "title":
                    is_code = key in EXPRESSION_KEYS or "<?" in holder[key]
                    (uses if is_code else others).append(title)
                    if new and is_code:
                        holder[key] = reference.sub(rf"\g<1>\g<2>{new}", holder[key])
                elif re.search(rf"""["']{name}["']""", holder[key]):
                    others.append(title)
        if others:
            self.warn(f"{quoted([old])} also occurs in {quoted(others)}; check it there.")
        return uses

    def _actions_of(self, intent: Any) -> list[Any]:
        name = intent["intent"]
        return [one for one in self.actions if (one.get("condition") or {}).get("intent") == name]

    def holder(self, intent: str, language: str) -> list[Any]:
        if intent == OUT_OF_SCOPE:
            return listed_in(self.skill, "counterexamples")
        return listed_in(self.by_name[intent], "examples")

    def written(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        example = old
        if marked:
            example = {key: value for key, value in (old or {}).items() if key != "mentions"}
            example |= watson.write_example(marked)
        if intent == OUT_OF_SCOPE and example.pop("mentions", None):
            self.warn(
                "Watson marks no entities in off-topic examples, so those marks are left out."
            )
        if marked and "mentions" in example:
            for mention in example["mentions"]:
                mention["entity"] = self._entity(mention["entity"])["entity"]
            self._annotated.append(example)
        return example

    def _can_mention(self, name: str) -> bool:
        """One mention makes an entity contextual, and Watson then stops matching its values."""
        is_dictionary = name.startswith("sys-") or self._entity(name).get("values")
        return name in self._contextual or not is_dictionary

    def _drop_harmful_mentions(self) -> None:
        for example in self._annotated:
            mentions = example.pop("mentions")
            if kept := [mention for mention in mentions if self._can_mention(mention["entity"])]:
                example["mentions"] = kept
            if kept != mentions:
                self.warn(
                    "A mark would stop Watson from matching an entity’s values and patterns, so "
                    "the marks of such entities are left out of",
                    example["text"],
                )

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        return not watson.VARIABLE.search(new) and any(
            replace_reply(node.get("output"), old, new) for node in self._nodes_of(intent)
        )

    def _nodes_of(self, intent: str) -> Iterator[Any]:
        is_refusal = intent == OUT_OF_SCOPE
        condition = "anything_else" if is_refusal else f"#{self.by_name[intent]['intent']}"
        for node in records_in(self.skill.get("dialog_nodes")):
            if first_text(node.get("conditions")) == condition and not node.get("parent"):
                yield node

    def add_value(self, listed: ListedValue, language: str) -> bool:
        entity = self._entity(listed.entity)
        if entity["entity"].startswith("sys-"):
            return False
        new = {"type": "synonyms", "value": listed.value, "synonyms": []}
        value = self.record_in(listed_in(entity, "values"), "value", new)
        if value.get("type") == "patterns":  # a value has patterns or synonyms, never both
            return False
        add_missing(listed_in(value, "synonyms"), listed.synonyms)
        return True

    def _entity(self, name: str) -> Any:
        if name not in self._definitions:
            self._definitions[name] = {"entity": name, "values": []}
            listed_in(self.skill, "entities").append(self._definitions[name])
        return self._definitions[name]

    def edited_files(self) -> Bundle:
        self._drop_harmful_mentions()  # only now is it known which entities have values
        if self._created:
            missing = "No step" if self.actions else "No dialog node"
            self.warn(f"{missing} answers {quoted(self._created)} yet.")
        return super().edited_files()
