"""Write Rasa's YAML training data."""

import json
import re
from collections.abc import Sequence
from itertools import chain

from ...examples.entities import NO_ANNOTATIONS, Annotations, Marked
from ...examples.example import OUT_OF_SCOPE, Example
from ..reading import NO_REPLIES, Replies, Written
from .entity_fitting import EntityRules, fit_entities, lost_kinds, patterns_by_entity, value_lists
from .fitting import (
    fit,
    fitted_texts,
    texts_by_intent,
)
from .rasa import RULES
from .rasa_markup import can_mark, write_markup
from .rasa_replies import DEFAULT_RESPONSE, escape_braces

YAML_WORDS = {"y", "n", "yes", "no", "on", "off", "true", "false", "null"}
NO_EXPANSION = "# Keep these “quotes”: Rasa expands backslash escapes in a pure ASCII file."
ENTITY_RULES = EntityRules(RULES.platform, can_mark=can_mark, has_roles=True)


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
    changes += lost_kinds(
        annotations.built_in, "Rasa needs Duckling in its config.yml for built-in entities"
    )
    lines = ['version: "3.1"', "", "nlu:"]
    for intent, texts in texts_by_intent(fitted).items():
        typed = [write_markup(Marked(text, spans.get(text, ()))) for text in texts]
        lines += _block("intent", intent, typed)
    lines += _entity_blocks(annotations)
    lines += ["", "responses:"] * bool(replies)
    for intent, reply in replies.items():
        action = DEFAULT_RESPONSE if intent == OUT_OF_SCOPE else f"utter_{intent}"
        lines += [f"  {quoted(action)}:", f"  - text: {quoted(escape_braces(reply))}"]
    if any("\\u" in line.lower() for line in lines):
        lines.append(NO_EXPANSION)
    return Written("\n".join([*lines, ""]).encode(), changes)


def _entity_blocks(annotations: Annotations) -> list[str]:
    """A lookup finds every wording of an entity, and a synonym turns one into its value."""
    lines = []
    for entity, values in value_lists(annotations._replace(marked=())).items():
        lines += _block("lookup", entity, [*dict.fromkeys(chain(*values.values()))])
        for value, (_, *others) in values.items():
            lines += _block("synonym", value, others) if others else []
    for entity, patterns in patterns_by_entity(annotations.patterns).items():
        lines += _block("regex", entity, patterns)
    return lines


def _block(kind: str, name: str, texts: list[str]) -> list[str]:
    title = f"- {kind}: {scalar(name)}"
    if any("\n" in text for text in texts):
        return [title, "  examples:", *(f"  - text: {quoted(text)}" for text in texts)]
    return [title, "  examples: |", *(f"    - {text}" for text in texts)]


def scalar(text: str) -> str:
    """Return the text as YAML, in quotes unless it is a simple name."""
    is_plain = re.fullmatch(r"[A-Za-z][\w/-]*", text) and text.lower() not in YAML_WORDS
    return text if is_plain else quoted(text)


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # a JSON string is a YAML string
