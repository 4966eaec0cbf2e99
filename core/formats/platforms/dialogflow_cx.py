"""A Dialogflow CX agent, exported as a JSON package."""

import re
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

from ...examples.entities import Marked, join_pieces, pieces_of
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..reading import Reading
from .parts import (
    add_intent,
    add_reply,
    first_text,
    language_tag,
    list_of,
    parse_json_files,
    records_in,
    skip_empty_intent,
    text_of,
)
from .slot_types import SlotTypes

INTENT = re.compile(r"(?:^|/)intents/[^/]+/[^/]+\.json$")
PHRASES = re.compile(r"(?:^|/)intents/[^/]+/trainingPhrases/[^/]+\.json$")
ENTITY_TYPE = re.compile(r"(?:^|/)entityTypes/[^/]+/[^/]+\.json$")
ENTITIES = re.compile(r"(?:^|/)entityTypes/[^/]+/entities/[^/]+\.json$")
FLOW = re.compile(r"(?:^|/)flows/[^/]+/[^/]+\.json$")
ROUTE_GROUP = re.compile(r"(?:^|/)(?:agentT|t)ransitionRouteGroups/[^/]+\.json$")
AGENT = re.compile(r"(?:^|/)agent\.json$")
VARIABLE = re.compile(r"\$[A-Za-z]")  # $session.params.size
START_FLOW, NO_MATCH = "Default Start Flow", "sys.no-match-default"


def marked_of(phrase: Any) -> Marked:
    """A training phrase, each span named after its parameter."""
    return join_pieces(
        (text_of(part.get("text")), text_of(part.get("parameterId")), "")
        for part in list_of(phrase["parts"])
    )


def phrase_of(marked: Marked, language: str) -> dict[str, Any]:
    """The reverse of `marked_of`. The intent's `parameters` must list each entity as an `id`."""
    parts = [
        {"text": words} | ({"parameterId": entity} if entity else {})
        for words, entity, _ in pieces_of(*marked)
    ]
    return {"parts": parts, "repeatCount": 1, "languageCode": language}


def name_of(intent: Any) -> str:
    return OUT_OF_SCOPE if intent.get("isFallback") is True else text_of(intent["displayName"])


def find(files: Bundle) -> list[str]:
    """The intents' own files."""
    return [name for name in files if INTENT.search(name) and b'"displayName"' in files[name]]


def language_files(files: Bundle, pattern: re.Pattern[str] = PHRASES) -> dict[str, list[str]]:
    """For each intent's folder, or each entity type's, its file for every language."""
    found = defaultdict(list)
    for name in filter(pattern.search, files):
        found[name.rsplit("/", 2)[0]].append(name)
    return found


def read_files(files: Bundle, reading: Reading) -> None:
    parts = (INTENT, PHRASES, ENTITY_TYPE, ENTITIES, FLOW, ROUTE_GROUP, AGENT)
    names = [name for name in files if any(part.search(name) for part in parts)]
    documents = parse_json_files(files, names, reading)
    types, phrases = SlotTypes(reading, "sys."), language_files(files)
    for name in find(files):
        for parameter in list_of(documents[name].get("parameters")):
            types.declare(parameter["id"], text_of(parameter.get("entityType")).lstrip("@"))
        own = {_language(one): documents[one] for one in phrases[name.rpartition("/")[0]]}
        _read_intent(name_of(documents[name]), own, reading)
    entries = language_files(files, ENTITIES)
    for name in filter(ENTITY_TYPE.search, names):
        for one in entries[name.rpartition("/")[0]]:
            _read_entities(documents[name], documents[one], types)
    _read_replies(documents, reading)


def _language(name: str) -> str:
    return language_tag(PurePosixPath(name).stem)


def _read_intent(name: str, by_language: dict[str, Any], reading: Reading) -> None:
    lists = {tag: list_of(one.get("trainingPhrases")) for tag, one in by_language.items()}
    for language, phrases in lists.items():
        if phrases:
            add_intent(reading, name, map(marked_of, phrases), language)
    if not any(lists.values()):
        skip_empty_intent(reading, name)


def _read_entities(entity_type: Any, entries: Any, types: SlotTypes) -> None:
    kind = text_of(entity_type["displayName"])
    for entry in list_of(entries.get("entities")):
        if entity_type.get("kind") == "KIND_REGEXP":
            types.add_pattern(kind, entry["value"])
        elif not re.search(r"(?<!\w)@", text_of(entry["value"])):  # made of other types
            types.add_value(kind, entry["value"], entry.get("synonyms"))


def _read_replies(documents: dict[str, Any], reading: Reading) -> None:
    """What the start flow says. Other flows and pages answer in the middle of a conversation."""
    agent: Any = next((documents[name] for name in filter(AGENT.search, documents)), {})
    language, start = language_tag(agent.get("defaultLanguageCode")), agent.get("startFlow")
    flows = {documents[name].get("displayName"): name for name in filter(FLOW.search, documents)}
    if not (flow_file := flows.get(start or START_FLOW)):
        return
    flow, folder = documents[flow_file], flow_file.rpartition("/")[0]
    groups = [
        documents[name]
        for name in filter(ROUTE_GROUP.search, documents)
        if (name.startswith(f"{folder}/") or "agentTransition" in name)
        and documents[name].get("displayName") in list_of(flow.get("transitionRouteGroups"))
    ]
    for holder in [flow, *groups]:
        for route in records_in(holder.get("transitionRoutes")):
            if route.get("intent") and not route.get("condition"):
                add_reply(reading, text_of(route["intent"]), _said(route, language), VARIABLE)
    for handler in records_in(flow.get("eventHandlers")):
        if handler.get("event") == NO_MATCH:
            add_reply(reading, OUT_OF_SCOPE, _said(handler, language), VARIABLE)


def _said(route: Any, language: str) -> str:
    return "\n".join(
        text
        for message in records_in((route.get("triggerFulfillment") or {}).get("messages"))
        if language_tag(message.get("languageCode")) in (language, "")
        and not message.get("channel")
        and (text := first_text(message.get("text")))
    )
