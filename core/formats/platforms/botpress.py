"""Read a Botpress 11 or 12 bot: its intents, its entities, and its questions and answers."""

import re
from typing import Any

from ...examples.entities import Marked, from_markup
from ..bundle import Bundle
from ..reading import Reading
from .parts import (
    add_intent,
    add_reply,
    first_text,
    language_tag,
    list_of,
    parse_json_files,
    place_of,
    records_in,
    text_of,
)
from .slots import SlotTypes

BOT_FILE = re.compile(r"(?:^|/)(intents|qna|entities)/[^/]+\.json$")
CONFIG = re.compile(r"(?:^|/)bot\.config\.json$")
QNA_PREFIX = "__qna__"
RANDOM_PREFIX = re.compile(r"^[a-z0-9]{10}_(?=.)")
VARIABLE = re.compile(r"\{\{|^#!")  # a template, or the id of a content element


def recognises(document: Any) -> bool:
    """Return whether it is one intent's file, or an export of the questions and answers."""
    return isinstance(document, dict) and (
        {"name", "utterances", "slots", "contexts"} <= document.keys()
        or any(map(_is_qna, records_in(document.get("qnas"))))
    )


def _is_qna(document: Any) -> bool:
    return isinstance(document.get("data"), dict) and "questions" in document["data"]


def read(document: Any, reading: Reading) -> None:
    _read_bot(list_of(document.get("qnas", [document])), "", reading)


def find(files: Bundle) -> list[str]:
    names = list(filter(BOT_FILE.search, files))
    keys = (b'"utterances"', b'"questions"')
    return names if any(key in files[name] for name in names for key in keys) else []


def read_files(files: Bundle, reading: Reading) -> None:
    names, configs = find(files), list(filter(CONFIG.search, files))[:1]
    documents = parse_json_files(files, names + configs, reading)
    language = language_tag(documents[configs[0]].get("defaultLanguage")) if configs else ""
    _read_bot([documents[name] for name in names], language, reading)


def _read_bot(documents: list[Any], language: str, reading: Reading) -> None:
    types = SlotTypes(reading, system_prefix="")
    # Botpress also keeps each question as an intent, which would be read twice.
    copies = {QNA_PREFIX + text_of(qna["id"]).lower() for qna in filter(_is_qna, documents)}
    for document in documents:
        if _is_qna(document):
            _read_qna(document, language, reading)
        elif "utterances" in document and text_of(document["name"]).lower() not in copies:
            _read_intent(document, language, types, reading)
    for entity in documents:
        if entity.get("type") == "pattern":
            types.add_pattern(text_of(entity["name"]), entity.get("pattern"))
        elif entity.get("type") == "list":
            for entry in list_of(entity.get("occurrences", entity.get("occurences"))):  # as in 11
                types.add_value(text_of(entity["name"]), entry["name"], entry.get("synonyms"))


def _read_intent(intent: Any, language: str, types: SlotTypes, reading: Reading) -> None:
    for slot in list_of(intent.get("slots")):
        for type_name in list_of(slot.get("entities")) or [slot.get("entity")]:
            types.declare(slot["name"], text_of(type_name))
    for tag, texts in _by_language(intent["utterances"], language).items():
        add_intent(reading, text_of(intent["name"]), map(_read_utterance, texts), tag)


def _read_qna(qna: Any, language: str, reading: Reading) -> None:
    name, data = RANDOM_PREFIX.sub("", text_of(qna["id"])), qna["data"]
    if data.get("enabled") is False:
        reading.skip(place_of(name), name, "The question is switched off.")
        return
    if name in reading.replies:  # two ids may differ only in their random part
        name = qna["id"]
    for tag, texts in _by_language(data["questions"], language).items():
        add_intent(reading, name, map(_read_utterance, texts), tag)
    answers = _by_language(data.get("answers"), language)
    reply = first_text(answers.get(language)) or first_text(list(answers.values()))
    add_reply(reading, name, reply, VARIABLE)


def _read_utterance(text: Any) -> Marked:
    return from_markup(text_of(text))


def _by_language(texts: Any, language: str) -> dict[str, list[Any]]:
    """Return the texts by language. Botpress 11 has a single list, and 12 one per language."""
    lists = texts if isinstance(texts, dict) else {language: texts}
    filled = {language_tag(tag): list_of(items) for tag, items in lists.items() if items}
    return filled or {language: []}
