"""Azure's conversational language understanding (CLU)."""

import re
from typing import Any

from ...examples.entities import Marked, Span
from ..reading import Reading
from .entity_parts import (
    add_pattern,
    add_value,
    built_in_kinds,
    from_utf16,
    innermost,
    offset_of,
    utf16_length,
)
from .fitting import Rules
from .luis import NONE_INTENT, read_utterances
from .parts import language_tag, list_of, records_in, text_of

RULES = Rules(
    "Azure CLU",
    clean_name=lambda name: "_".join(re.findall(r"[^:$&%*()+~#/?]+", name)).strip(),
    name_length=50,
    fallback=NONE_INTENT,
    text_length=500,
    repeat_key=lambda example: example.text,
    intents=500,
    examples=50_000,
)
# CLU names every other language without a region.
LANGUAGES = {
    "en": "en-us",
    "en-gb": "en-gb",
    "pt": "pt-br",
    "pt-pt": "pt-pt",
    "zh": "zh-hans",
    "zh-hant": "zh-hant",
    "zh-tw": "zh-hant",
    "zh-hk": "zh-hant",
    "no": "nb",
}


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
    """A text, an intent and a language could be anybody's table."""
    return (
        row.get("dataset") in ("Train", "Test")
        or ("language" in row and row.get("entities") == [])
        or any({"category", "offset"} <= e.keys() for e in records_in(row.get("entities")))
    )


def read(document: Any, reading: Reading) -> None:
    project = document if isinstance(document, dict) else {"assets": {"utterances": document}}
    assets = project["assets"]
    declared = [intent["category"] for intent in list_of(assets.get("intents"))]
    language = language_tag((project.get("metadata") or {}).get("language"))
    read_utterances(assets.get("utterances"), read_utterance, declared, language, reading)
    for entity in list_of(assets.get("entities")):
        _read_entity(entity, reading)


def _read_entity(entity: Any, reading: Reading) -> None:
    name = text_of(entity["category"])
    for value in list_of((entity.get("list") or {}).get("sublists")):
        synonyms = [
            one for said in list_of(value.get("synonyms")) for one in list_of(said["values"])
        ]
        add_value(reading, name, value["listKey"], synonyms)
    for expression in list_of((entity.get("regex") or {}).get("expressions")):
        add_pattern(reading, name, expression["regexPattern"])
    for prebuilt in list_of(entity.get("prebuilts")):
        kinds = built_in_kinds(text_of(prebuilt["category"]))
        reading.built_in.update([name] if name in kinds else kinds)


def read_utterance(row: Any, reading: Reading | None = None) -> Marked:
    text, spans = text_of(row.get("text")), []
    for label in list_of(row.get("entities")):
        start = offset_of(label["offset"])
        spans.append(Span(text_of(label["category"]), start, start + offset_of(label["length"])))
    return innermost(text, from_utf16(text, spans), reading)


def write_labels(marked: Marked) -> list[dict[str, Any]]:
    """An utterance's `entities`."""
    return [
        {
            "category": entity,
            "offset": utf16_length(marked.text[:start]),
            "length": utf16_length(marked.text[start:end]),
        }
        for entity, start, end, _ in marked.spans
    ]
