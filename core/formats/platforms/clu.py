"""Read a project of Azure's conversational language understanding (CLU), or its utterances."""

import re
from typing import Any

from ...examples.entities import Marked, Span
from ..reading import Reading
from .entity_parts import add_pattern, add_value, built_in_kinds, offset_of
from .luis import NONE_INTENT, marked_utterance, read_utterances
from .parts import language_tag, list_of, records_in, text_of
from .rules import Rules


def _clean_category(name: str) -> str:
    return "_".join(re.findall(r"[^:$&%*()+~#/?]+", name)).strip()


RULES = Rules(
    "Azure CLU",
    clean_name=_clean_category,
    name_length=50,
    fallback=NONE_INTENT,
    has_replies=False,
    text_length=500,
    repeat_key=lambda example: example.text,
    intents=500,
    examples=50_000,
    clean_entity_name=_clean_category,
    entity_name_length=50,
)


def recognises(document: Any) -> bool:
    if isinstance(document, dict):
        assets = document.get("assets")
        return "projectFileVersion" in document or (
            isinstance(assets, dict) and "utterances" in assets
        )
    return any(
        {"text", "intent"} <= row.keys() and _is_clu_row(row) for row in records_in(document)
    )


def _is_clu_row(row: dict[str, Any]) -> bool:
    """Look for the keys that only CLU has, as any table may have a text, intent and language."""
    return (
        row.get("dataset") in ("Train", "Test")
        or ("language" in row and row.get("entities") == [])
        or any({"category", "offset"} <= e.keys() for e in records_in(row.get("entities")))
    )


def assets_and_language(document: Any) -> tuple[Any, str]:
    """Return a project's assets and language. A list of utterances has no other assets."""
    project = document if isinstance(document, dict) else {"assets": {"utterances": document}}
    return project["assets"], language_tag((project.get("metadata") or {}).get("language"))


def read(document: Any, reading: Reading) -> None:
    assets, language = assets_and_language(document)
    declared = [intent["category"] for intent in list_of(assets.get("intents"))]
    read_utterances(assets.get("utterances"), read_utterance, declared, language, reading)
    for entity in list_of(assets.get("entities")):
        _read_entity(entity, reading)


def _read_entity(entity: Any, reading: Reading) -> None:
    name = text_of(entity["category"])
    for value in list_of((entity.get("list") or {}).get("sublists")):
        add_value(reading, name, value["listKey"], synonyms_of(value))
    for expression in list_of((entity.get("regex") or {}).get("expressions")):
        add_pattern(reading, name, expression["regexPattern"])
    for prebuilt in list_of(entity.get("prebuilts")):
        kinds = built_in_kinds(text_of(prebuilt["category"]))
        reading.built_in.update([name] if name in kinds else kinds)


def read_utterance(row: Any, reading: Reading | None = None) -> Marked:
    spans = []
    for label in list_of(row.get("entities")):
        start = offset_of(label["offset"])
        spans.append(Span(text_of(label["category"]), start, start + offset_of(label["length"])))
    return marked_utterance(row, spans, reading)


def synonyms_of(value: Any) -> list[Any]:
    """Return a listed value's synonyms in every language."""
    return [text for group in list_of(value.get("synonyms")) for text in list_of(group["values"])]
