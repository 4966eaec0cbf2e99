"""An IBM Watson Assistant skill, of the dialog or the action kind."""

import re
from collections import Counter
from typing import Any

from ...examples.entities import Marked, Span, valid_spans
from ...examples.example import OUT_OF_SCOPE
from ..reading import Reading
from .entity_parts import add_pattern, entity_of_type, innermost, moved_spans, offset_of, use_type
from .parts import add_intent, add_reply, first_text, language_tag, list_of, records_in, text_of
from .slots import Slot, SlotFiller

SKILL_KEYS = {"dialog_nodes", "counterexamples", "workspace_id", "skill_id"}
# @entity, @entity:value or @entity:(a longer value)
ENTITY = re.compile(r"(?<!\w)@([\w-]+)(?::(?:([\w-]+)|\(([^()]+)\)))?")
VARIABLE = re.compile(r"<\?|\$[A-Za-z(]|(?<![\w.])@\w")


def recognises(document: Any) -> bool:
    if not isinstance(document, dict):
        return False
    skill = skill_of(document)
    return "intents" in skill and (
        not SKILL_KEYS.isdisjoint(skill)
        or any(
            "intent" in intent and any("text" in e for e in records_in(intent.get("examples")))
            for intent in records_in(skill["intents"])
        )
    )


def read(document: Any, reading: Reading) -> None:
    skill = skill_of(document)
    language = language_tag(document.get("language") or skill.get("language"))
    slots = SlotFiller(reading)
    entities = {text_of(e.get("entity")): e for e in list_of(skill.get("entities"))}
    for name, entity in entities.items():
        use_type(reading, name)
        values = []
        for value in list_of(entity.get("values")):
            if value.get("type") == "patterns":
                for pattern in list_of(value.get("patterns")):
                    add_pattern(reading, name, pattern)
            else:
                values.append((value.get("value"), list_of(value.get("synonyms"))))
        slots.define_list(name, values, language)

    def resolve(match: re.Match[str]) -> Slot | str:
        if match[1] not in entities:
            return match[0]  # someone's handle
        return Slot(match[1], match[1], match[2] or match[3] or "")

    def marked(example: Any) -> Marked:
        mentioned = read_example(example, reading)
        filled = slots.fill(mentioned.text, ENTITY, resolve, language)
        return _with_mentions(filled, mentioned)

    def add(name: str, examples: Any) -> None:
        add_intent(reading, name, map(marked, list_of(examples)), language)

    titles = action_titles(skill)
    for intent in list_of(skill["intents"]):
        name = text_of(intent["intent"])
        add(titles.get(name, name), intent.get("examples"))
    add(OUT_OF_SCOPE, skill.get("counterexamples"))
    _read_replies(skill, reading)


def read_example(example: Any, reading: Reading | None = None) -> Marked:
    """An example and its mentions. A reference such as `@size` stays in the text."""
    spans = []
    for mention in list_of(example.get("mentions")):
        start, end = (offset_of(mention["location"][edge]) for edge in (0, 1))
        spans.append(Span(entity_of_type(text_of(mention["entity"])), start, end))
    return innermost(text_of(example["text"]), spans, reading)


def write_example(marked: Marked) -> dict[str, Any]:
    mentions = [
        {"entity": span.entity, "location": [span.start, span.end]} for span in marked.spans
    ]
    return {"text": marked.text} | ({"mentions": mentions} if mentions else {})


def _with_mentions(filled: Marked, mentioned: Marked) -> Marked:
    """Each filled reference moves the mentions that come after it."""
    spans = [*filled.spans, *moved_spans(mentioned, filled.text)]
    return Marked(filled.text, valid_spans(filled.text, spans))


def _read_replies(skill: dict[str, Any], reading: Reading) -> None:
    """From the top-level dialog nodes whose whole condition is one intent."""
    intents = {f"#{intent}": intent for _, intent in reading.rows}
    intents["anything_else"] = OUT_OF_SCOPE
    for node in records_in(skill.get("dialog_nodes")):
        name, output = intents.get(first_text(node.get("conditions"))), node.get("output")
        if name and isinstance(output, dict) and not (node.get("parent") or node.get("disabled")):
            said = [one for one in records_in(output.get("generic")) if "values" in one]
            text = "\n".join(filter(None, map(first_text, said))) or first_text(output)
            add_reply(reading, name, text, VARIABLE)


def skill_of(document: dict[str, Any]) -> dict[str, Any]:
    workspace = document.get("workspace")
    return workspace if isinstance(workspace, dict) else document


def action_titles(skill: dict[str, Any]) -> dict[str, str]:
    """An action's intent has a generated name, which stays only to tell equal titles apart."""
    titles = {
        text_of(intent): title
        for action in list_of(skill.get("actions"))
        if (intent := (action.get("condition") or {}).get("intent"))
        and (title := text_of(action.get("title")).strip())
    }
    uses = Counter(titles.values())
    return {name: f"{t} ({name})" if uses[t] > 1 else t for name, t in titles.items()}
