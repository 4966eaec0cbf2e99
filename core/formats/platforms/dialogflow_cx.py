"""Read a Dialogflow CX agent that was exported as a JSON package."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from ...examples.entities import Marked, join_pieces
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..reading import Reading
from . import dialogflow
from .parts import (
    JsonIntent,
    add_json_intent,
    add_reply,
    first_text,
    folder_of,
    language_tag,
    list_of,
    parse_json_files,
    records_in,
    text_of,
)
from .slots import SlotTypes

INTENT = re.compile(r"(?:^|/)intents/[^/]+/[^/]+\.json$")
PHRASES = re.compile(r"(?:^|/)intents/[^/]+/trainingPhrases/[^/]+\.json$")
ENTITY_TYPE = re.compile(r"(?:^|/)entityTypes/[^/]+/[^/]+\.json$")
ENTITIES = re.compile(r"(?:^|/)entityTypes/[^/]+/entities/[^/]+\.json$")
FLOW = re.compile(r"(?:^|/)flows/[^/]+/[^/]+\.json$")
ROUTE_GROUP = re.compile(r"(?:^|/)(?:agentT|t)ransitionRouteGroups/[^/]+\.json$")
AGENT = re.compile(r"(?:^|/)agent\.json$")
VARIABLE = re.compile(r"\$[A-Za-z]")  # $session.params.size
START_FLOW, NO_MATCH = "Default Start Flow", "sys.no-match-default"
RULES = replace(
    dialogflow.RULES,
    platform="Dialogflow CX",
    fallback="Default Negative Intent",
    intents=10_000,
    entity_name_length=64,
)


def find(files: Bundle) -> list[str]:
    """Return the files that define an intent."""
    return [name for name in filter(INTENT.search, files) if b'"displayName"' in files[name]]


def language_files(paths: Iterable[str], pattern: re.Pattern[str]) -> dict[str, dict[str, str]]:
    """Return the paths that match, by the folder of their intent or entity type, and language."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for path in filter(pattern.search, paths):
        found[path.rsplit("/", 2)[0]][language_tag(PurePosixPath(path).stem)] = path
    return found


def intents_in(files: Bundle, document: Callable[[str], Any]) -> Iterator[JsonIntent]:
    """Yield the agent's intents. `document` returns a file's parsed content."""
    phrase_files = language_files(files, PHRASES)
    for path in find(files):
        record = document(path)
        name = OUT_OF_SCOPE if record.get("isFallback") is True else text_of(record["displayName"])
        phrases = [
            (language, document(file).get("trainingPhrases"))
            for language, file in phrase_files[folder_of(path)].items()
        ]
        yield JsonIntent(name, record, phrases, path)


def read_phrase_parts(phrase: Any) -> Marked:
    """Return a training phrase with each span named after its parameter."""
    parts = list_of(phrase["parts"])
    return join_pieces((text_of(p.get("text")), text_of(p.get("parameterId")), "") for p in parts)


def read_files(files: Bundle, reading: Reading) -> None:
    patterns = (INTENT, PHRASES, ENTITY_TYPE, ENTITIES, FLOW, ROUTE_GROUP, AGENT)
    paths = [path for path in files if any(pattern.search(path) for pattern in patterns)]
    documents, types = parse_json_files(files, paths, reading), SlotTypes(reading, "sys.")
    for intent in intents_in(files, documents.__getitem__):
        for parameter in list_of(intent.record.get("parameters")):
            types.declare(parameter["id"], text_of(parameter.get("entityType")).lstrip("@"))
        add_json_intent(reading, intent, lambda phrase, _: read_phrase_parts(phrase))
    entry_files = language_files(files, ENTITIES)
    for path in filter(ENTITY_TYPE.search, paths):
        for file in entry_files[folder_of(path)].values():
            _read_entries(documents[path], documents[file], types)
    _read_replies(documents, reading)


def _read_entries(entity_type: Any, entries: Any, types: SlotTypes) -> None:
    name = text_of(entity_type["displayName"])
    for entry in list_of(entries.get("entities")):
        if entity_type.get("kind") == "KIND_REGEXP":
            types.add_pattern(name, entry["value"])
        elif not re.search(r"(?<!\w)@", text_of(entry["value"])):  # made of other types
            types.add_value(name, entry["value"], entry.get("synonyms"))


def _read_replies(documents: dict[str, Any], reading: Reading) -> None:
    """Read the start flow's replies. Other flows and pages answer in mid-conversation."""
    agent: Any = next((documents[path] for path in filter(AGENT.search, documents)), {})
    language = language_tag(agent.get("defaultLanguageCode"))
    flows = {documents[path].get("displayName"): path for path in filter(FLOW.search, documents)}
    if not (flow_path := flows.get(agent.get("startFlow") or START_FLOW)):
        return
    flow = documents[flow_path]
    route_groups = [
        documents[path]
        for path in filter(ROUTE_GROUP.search, documents)
        if (path.startswith(f"{folder_of(flow_path)}/") or "agentTransition" in path)
        and documents[path].get("displayName") in list_of(flow.get("transitionRouteGroups"))
    ]
    for group in [flow, *route_groups]:
        for route in records_in(group.get("transitionRoutes")):
            if route.get("intent") and not route.get("condition"):
                add_reply(reading, text_of(route["intent"]), _route_text(route, language), VARIABLE)
    for handler in records_in(flow.get("eventHandlers")):
        if handler.get("event") == NO_MATCH:
            add_reply(reading, OUT_OF_SCOPE, _route_text(handler, language), VARIABLE)


def _route_text(route: Any, language: str) -> str:
    return "\n".join(
        text
        for message in records_in((route.get("triggerFulfillment") or {}).get("messages"))
        if language_tag(message.get("languageCode")) in (language, "")
        and not message.get("channel")
        and (text := first_text(message.get("text")))
    )
