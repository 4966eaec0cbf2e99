"""Write a project for Azure's conversational language understanding (CLU)."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ...examples.entities import NO_ANNOTATIONS, Annotations, Marked
from ...examples.example import Example
from ..reading import NO_REPLIES, Replies, Written
from .clu import LANGUAGES, RULES, write_labels
from .entity_fitting import EntityRules, fit_entities, patterns_by_entity, value_lists
from .fitting import (
    fit,
    fit_language,
    fitted_texts,
    quote,
    report,
)
from .luis import NONE_INTENT

PROJECT_NAME_LENGTH = 50
MAX_PATTERNS, MAX_ENTITIES, MAX_SYNONYMS = 20, 350, 20_000
ENTITY_RULES = EntityRules(RULES.platform, RULES.clean_name, RULES.name_length)
PREBUILTS = {
    "number": "Quantity.Number",
    "amount": "Quantity.Currency",
    "date": "DateTime",
    "time": "DateTime",
    "duration": "DateTime",
    "ordinal": "Quantity.Ordinal",
    "email": "Email",
}


def write(
    examples: Sequence[Example],
    name: str,
    language: str,
    replies: Replies = NO_REPLIES,
    annotations: Annotations = NO_ANNOTATIONS,
) -> Written:
    fitted, _, changes = fit(examples, RULES, replies)
    annotations = fit_entities(
        annotations, fitted_texts(examples, fitted, RULES), ENTITY_RULES, changes
    )
    spans = dict(annotations.marked)
    tag = fit_language(language, changes)
    root = tag.partition("-")[0]
    tag = LANGUAGES.get(tag) or LANGUAGES.get(root, root)
    words = re.findall(r"[A-Za-z0-9_.-]+", name)
    project_name = "_".join(words).lstrip("_.-")[:PROJECT_NAME_LENGTH] or "Tenshot"
    if project_name != name:
        changes.append(f"The project was renamed “{project_name}” to suit {RULES.platform}.")
    intents = dict.fromkeys([NONE_INTENT, *(intent for _, intent in fitted)])
    project = {
        "projectFileVersion": "2023-04-01",
        "stringIndexType": "Utf16CodeUnit",
        "metadata": {
            "projectKind": "Conversation",
            "projectName": project_name,
            "multilingual": False,
            "description": "",
            "language": tag,
            "settings": {"confidenceThreshold": 0},
        },
        "assets": {
            "projectKind": "Conversation",
            "intents": [{"category": intent} for intent in intents],
            "entities": _entities(annotations, tag, changes),
            "utterances": [
                {
                    "text": text,
                    "intent": intent,
                    "language": tag,
                    "dataset": "Train",
                    "entities": write_labels(Marked(text, spans.get(text, ()))),
                }
                for text, intent in fitted
            ],
        },
    }
    return Written(json.dumps(project, ensure_ascii=False, indent=2).encode(), changes)


def _entities(annotations: Annotations, language: str, changes: list[str]) -> list[dict[str, Any]]:
    parts: dict[str, dict[str, Any]] = defaultdict(dict)
    parts |= {span.entity: {} for _, spans in annotations.marked for span in spans}
    for entity, values in value_lists(annotations).items():
        sublists = [
            {"listKey": value, "synonyms": [{"language": language, "values": wordings}]}
            for value, wordings in values.items()
        ]
        parts[entity]["list"] = {"sublists": sublists}
        if sum(map(len, values.values())) > MAX_SYNONYMS:
            changes.append(
                f"{RULES.platform} takes {MAX_SYNONYMS:,} values and synonyms in a list, "
                f"so {quote(entity)} has to be shortened before the upload."
            )
    for entity, patterns in patterns_by_entity(annotations.patterns[:MAX_PATTERNS]).items():
        expressions = [
            {"regexKey": f"pattern{number}", "language": language, "regexPattern": pattern}
            for number, pattern in enumerate(patterns, 1)
        ]
        parts[entity]["regex"] = {"expressions": expressions}
    surplus = [quote(pattern) for _, pattern in annotations.patterns[MAX_PATTERNS:]]
    report(
        changes,
        f"{RULES.platform} takes {MAX_PATTERNS} patterns, so the last were left out",
        surplus,
    )
    for kind in annotations.built_in:
        parts[kind]["prebuilts"] = [{"category": PREBUILTS[kind]}]
    if len(parts) > MAX_ENTITIES:
        changes.append(
            f"{RULES.platform} takes {MAX_ENTITIES} entities and the file has {len(parts):,}, "
            "so some have to be removed before the upload."
        )
    return [
        {"category": entity, "compositionSetting": "combineComponents", **components}
        for entity, components in parts.items()
    ]
