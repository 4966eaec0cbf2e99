"""Write a Dialogflow ES agent."""

import json
import re
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ...examples.entities import NO_ANNOTATIONS, Annotations, Marked
from ...examples.example import Example
from ..bundle import zip_files
from ..reading import NO_REPLIES, Replies, Written
from .dialogflow import ENTRIES, FALLBACK, LANGUAGES, PHRASES, RULES, VARIABLE
from .dialogflow_entities import REFERENCE, write_parts
from .entity_fitting import EntityRules, fit_entities, lost_kinds, patterns_by_entity, value_lists
from .fitting import (
    check_upload_size,
    fit,
    fit_language,
    fitted_texts,
    quote,
    report,
    texts_by_intent,
    unique,
)

UPLOAD_MEGABYTES = 50
SYSTEM_TYPE = re.compile(r"sys\.[a-z-]+")


def _clean_entity(name: str) -> str:
    if SYSTEM_TYPE.fullmatch(name):
        return name
    return "_".join(re.findall(r"[A-Za-z0-9_-]+", name)).lstrip("0123456789_-")


ENTITY_RULES = EntityRules(
    RULES.platform,
    _clean_entity,
    name_length=30,
    can_list=lambda form: not REFERENCE.search(form),
    listing="Dialogflow reads “@” as another entity",
)


def write(
    examples: Sequence[Example],
    name: str,
    language: str,
    replies: Replies = NO_REPLIES,
    annotations: Annotations = NO_ANNOTATIONS,
) -> Written:
    fitted, replies, changes = fit(examples, RULES, replies)
    annotations = fit_entities(
        annotations, fitted_texts(examples, fitted, RULES), ENTITY_RULES, changes
    )
    spans = dict(annotations.marked)
    variables = [intent for intent, reply in replies.items() if VARIABLE.search(reply)]
    sentence = f"Replies in which {RULES.platform} would see a variable were left out"
    report(changes, sentence, [quote(replies.pop(intent)) for intent in variables])
    tag = fit_language(language, changes)
    root = tag.partition("-")[0]
    tag = LANGUAGES.get(tag) or LANGUAGES.get(root, root)
    documents: dict[str, Any] = {
        "package.json": {"version": "1.0.0"},
        "agent.json": {
            "description": "",
            "language": tag,
            "supportedLanguages": [],
            "defaultTimezone": "Etc/GMT",
            "isPrivate": True,
            "customClassifierMode": "use.after",
            "mlMinConfidence": 0.3,
            "onePlatformApiVersion": "v2",
        },
    }
    stems: set[str] = set()
    entities = _entities(annotations, changes)
    for entity, (settings, entries) in entities.items():
        stem = unique(entity.replace(ENTRIES, "-"), RULES.name_length, stems, str.casefold)
        documents[f"entities/{stem}.json"] = settings
        documents[f"entities/{stem}{ENTRIES}{tag}.json"] = entries
    stems = set()
    groups: dict[str, list[str]] = {FALLBACK: [], **texts_by_intent(fitted)}
    for intent, texts in groups.items():
        # The real name is inside the file, so this one only has to be harmless.
        harmless = re.sub(r"[^A-Za-z0-9 _-]+|_(?=usersays)", "-", intent).strip("- ") or "intent"
        stem = unique(harmless, RULES.name_length, stems, str.casefold)
        phrases = [write_parts(Marked(text, spans.get(text, ())), entities) for text in texts]
        documents[f"intents/{stem}.json"] = new_intent(intent, replies.get(intent), tag, phrases)
        if texts:
            documents[f"intents/{stem}{PHRASES}{tag}.json"] = [
                {
                    "id": new_id(f"{intent}\n{number}"),
                    "data": parts,
                    "isTemplate": False,
                    "count": 0,
                    "lang": tag,
                    "updated": 0,
                }
                for number, parts in enumerate(phrases)
            ]
    files = {path: json.dumps(doc, ensure_ascii=False).encode() for path, doc in documents.items()}
    check_upload_size(sum(map(len, files.values())), UPLOAD_MEGABYTES, RULES, changes)
    return Written(zip_files(files), changes)


def _entities(annotations: Annotations, changes: list[str]) -> dict[str, tuple[Any, Any]]:
    """Each entity's settings and entries. Dialogflow wants every marked value among them."""
    patterns = patterns_by_entity(annotations.patterns)
    listed = {value.entity for value in annotations.values}
    lists = value_lists(annotations, with_all_marks=True)
    unused = [kind for kind in annotations.built_in if kind not in lists]
    changes += lost_kinds(
        unused, f"{RULES.platform} finds a built-in entity only where an example marks it"
    )
    entities, references = {}, []
    dropped: list[str] = []
    for name in lists | patterns:
        is_defined = name in listed or name in patterns
        if SYSTEM_TYPE.fullmatch(name) or (name in annotations.built_in and not is_defined):
            continue
        is_regexp = name in patterns and name not in listed
        if is_regexp:
            values = {pattern: [pattern] for pattern in patterns[name]}
        else:
            dropped += map(quote, patterns.get(name, ()))
            references += [quote(value) for value in lists[name] if REFERENCE.search(value)]
            values = {v: words for v, words in lists[name].items() if not REFERENCE.search(v)}
        settings = {
            "id": new_id(f"@{name}"),
            "name": name,
            "isOverridable": True,
            "isEnum": False,
            "isRegexp": is_regexp,
            "automatedExpansion": not is_defined,
            "allowFuzzyExtraction": False,
        }
        entities[name] = settings, [{"value": v, "synonyms": words} for v, words in values.items()]
    cause = f"A {RULES.platform} entity has a list or patterns, not both"
    report(changes, f"{cause}, so patterns ({len(dropped):,}) were left out", dropped)
    cause = f"{RULES.platform} reads “@” as another entity"
    report(
        changes,
        f"{cause}, so values ({len(references):,}) were left out of their lists",
        references,
    )
    return entities


def parameters_of(name: str, phrases: Iterable[list[dict[str, Any]]]) -> list[dict[str, Any]]:
    """An intent's parameters, without which its phrases' annotations extract nothing."""
    types: dict[str, str] = {}
    repeated: set[str] = set()
    for parts in phrases:
        aliases = Counter(part["alias"] for part in parts if "alias" in part)
        repeated |= {alias for alias, uses in aliases.items() if uses > 1}
        types |= {part["alias"]: part["meta"] for part in parts if "alias" in part}
    return [
        {
            "id": new_id(f"{name}\n${alias}"),
            "name": alias,
            "required": False,
            "dataType": kind,
            "value": f"${alias}",
            "isList": alias in repeated,
        }
        for alias, kind in types.items()
    ]


def new_intent(
    name: str, reply: str | None, language: str, phrases: Iterable[list[dict[str, Any]]] = ()
) -> dict[str, Any]:
    response: dict[str, Any] = {
        "resetContexts": False,
        "action": "input.unknown" if name == FALLBACK else "",
        "affectedContexts": [],
        "parameters": parameters_of(name, phrases),
        "messages": [{"type": "0", "lang": language, "speech": [reply]}] if reply else [],
        "speech": [],
    }
    return {
        "id": new_id(name),
        "name": name,
        "auto": True,
        "contexts": [],
        "responses": [response],
        "priority": 500_000,
        "webhookUsed": False,
        "webhookForSlotFilling": False,
        "fallbackIntent": name == FALLBACK,
        "events": [],
    }


def new_id(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))
