"""Read an IBM Watson Assistant skill, of the dialog or the action kind."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...examples.entities import Marked, Span, valid_spans
from ...examples.example import OUT_OF_SCOPE
from ..reading import Reading
from .entity_parts import (
    add_pattern,
    enable_system_type,
    entity_of_type,
    moved_spans,
    offset_of,
    utf16_length,
    with_innermost_spans,
)
from .parts import (
    JsonIntent,
    add_json_intent,
    add_reply,
    first_text,
    language_tag,
    list_of,
    records_in,
    text_of,
)
from .rules import Rules
from .slots import Slot, SlotFiller

SKILL_KEYS = {"dialog_nodes", "counterexamples", "workspace_id", "skill_id"}
# @entity, @entity:value or @entity:(a longer value)
REFERENCE = re.compile(r"(?<!\w)@([\w-]+)(?::(?:([\w-]+)|\(([^()]+)\)))?")
VARIABLE = re.compile(r"<\?|\$[A-Za-z(]|(?<![\w.])@\w")


def _clean_name(name: str) -> str:
    name = "_".join(re.findall(r"[\w.-]+", name))
    return re.sub(r"(?i)^(sys)-", r"\1_", name) if name[:128].strip(".") else ""


RULES = Rules(
    "Watson",
    clean_name=_clean_name,
    name_length=128,
    clean_text=lambda text: re.sub(r"[\n\t]+", " ", text),
    clean_text_note="Line breaks and tabs became spaces, as Watson takes neither",
    text_length=1_024,
    repeat_key=lambda example: (example.text.lower(), example.intent),
    intents=2_000,
    examples=25_000,
    clean_entity_name=lambda name: _clean_name(name.replace(".", " ")),
    entity_name_length=64,
    lists_ignore_case=True,
    can_list=lambda form: utf16_length(form) <= 64,
    can_list_note="Left out, as Watson takes values and synonyms of up to 64 characters",
)


def recognises(document: Any) -> bool:
    skill = skill_of(document) if isinstance(document, dict) else {}
    return "intents" in skill and (
        not SKILL_KEYS.isdisjoint(skill)
        or any(
            "intent" in intent and any("text" in e for e in records_in(intent.get("examples")))
            for intent in records_in(skill["intents"])
        )
    )


def skill_of(document: dict[str, Any]) -> dict[str, Any]:
    workspace = document.get("workspace")
    return workspace if isinstance(workspace, dict) else document


def _language(document: Any) -> str:
    return language_tag(document.get("language") or skill_of(document).get("language"))


def intents_in(document: Any) -> Iterator[JsonIntent]:
    """Yield the intents, and then the counterexamples, whose record is the skill itself."""
    skill, language = skill_of(document), _language(document)
    titles = _action_titles(skill)
    for record in list_of(skill["intents"]):
        name = text_of(record["intent"])
        yield JsonIntent(titles.get(name, name), record, [(language, record.get("examples"))])
    yield JsonIntent(OUT_OF_SCOPE, skill, [(language, skill.get("counterexamples"))])


def _action_titles(skill: dict[str, Any]) -> dict[str, str]:
    """Return each action's title by its intent's generated name, which tells equal titles apart."""
    titles = {
        text_of(intent): title
        for action in list_of(skill.get("actions"))
        if (intent := (action.get("condition") or {}).get("intent"))
        and (title := text_of(action.get("title")).strip())
    }
    uses = Counter(titles.values())
    return titles | {name: f"{title} ({name})" for name, title in titles.items() if uses[title] > 1}


def read(document: Any, reading: Reading) -> None:
    skill, slots = skill_of(document), SlotFiller(reading)
    entities = {text_of(entity.get("entity")): entity for entity in list_of(skill.get("entities"))}
    for name, entity in entities.items():
        enable_system_type(reading, name)
        values = []
        for value in list_of(entity.get("values")):
            if value.get("type") == "patterns":
                for pattern in list_of(value.get("patterns")):
                    add_pattern(reading, name, pattern)
            else:
                values.append(value)
        slots.define_type(name, values, _language(document))

    def resolve(match: re.Match[str]) -> Slot | str:
        if match[1] not in entities:
            return match[0]  # someone's handle
        return Slot(match[1], match[1], match[2] or match[3] or "")

    def fill_example(example: Any, language: str) -> Marked:
        mentioned = read_example(example, reading)
        filled = slots.fill(mentioned.text, REFERENCE, resolve, language)
        spans = [*filled.spans, *moved_spans(mentioned, filled.text)]
        return Marked(filled.text, valid_spans(filled.text, spans))

    for intent in intents_in(document):
        add_json_intent(reading, intent, fill_example)
    intents = {f"#{intent}": intent for _, intent in reading.rows} | {"anything_else": OUT_OF_SCOPE}
    for condition, output in top_level_outputs(skill):
        if condition in intents:
            texts = [first_text(r) for r in records_in(output.get("generic")) if "values" in r]
            reply = "\n".join(filter(None, texts)) or first_text(output)
            add_reply(reading, intents[condition], reply, VARIABLE)


def read_example(example: Any, reading: Reading | None = None) -> Marked:
    """Return an example with its mentions as spans. A reference such as `@size` stays as text."""
    spans = []
    for mention in list_of(example.get("mentions")):
        start, end = (offset_of(mention["location"][edge]) for edge in (0, 1))
        spans.append(Span(entity_of_type(text_of(mention["entity"])), start, end))
    return with_innermost_spans(text_of(example["text"]), spans, reading)


def top_level_outputs(skill: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the condition and the output of each dialog node that can open a conversation."""
    for node in records_in(skill.get("dialog_nodes")):
        if isinstance(node.get("output"), dict) and not (
            node.get("parent") or node.get("disabled")
        ):
            yield first_text(node.get("conditions")), node["output"]
