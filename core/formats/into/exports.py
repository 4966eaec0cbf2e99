"""Export to a platform by adding the examples to an empty skeleton of its file."""

import json
import re
import uuid
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ...examples.entities import Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import zip_files
from ..platforms.dialogflow import SYSTEM_TYPE
from ..platforms.parts import language_tag
from ..platforms.rasa_replies import DEFAULT_RESPONSE
from ..reading import Reading
from .bot import Bot
from .clu import Clu
from .dialogflow import Dialogflow
from .fitting import Export, fit_export, note_lost_kinds
from .notes import Notes, quote
from .rasa import Rasa

# These are languages of their own in Dialogflow. Any other locale only adds to its root language.
DIALOGFLOW_LANGUAGES = {tag: tag for tag in ("zh-cn", "zh-hk", "zh-tw", "pt-br")}
DIALOGFLOW_LANGUAGES |= {"zh": "zh-cn", "zh-hant": "zh-tw"}
# CLU names every other language without a region.
CLU_LANGUAGES = {tag: tag for tag in ("en-gb", "pt-pt", "zh-hant")}
CLU_LANGUAGES |= {"en": "en-us", "pt": "pt-br", "no": "nb"}
CLU_LANGUAGES |= {"zh": "zh-hans", "zh-tw": "zh-hant", "zh-hk": "zh-hant"}
CLU_PREBUILTS = {
    "number": "Quantity.Number",
    "amount": "Quantity.Currency",
    "date": "DateTime",
    "time": "DateTime",
    "duration": "DateTime",
    "ordinal": "Quantity.Ordinal",
    "email": "Email",
}
CLU_MAX_PATTERNS, CLU_MAX_ENTITIES = 20, 350


def write_rasa(export: Export, notes: Notes) -> bytes:
    export = fit_export(export, Rasa.rules, notes)
    skeleton = 'version: "3.1"\n\nnlu:\n' + ("\nresponses:\n" if export.replies else "")
    bot = Rasa({"nlu.yml": skeleton.encode()}, Reading("", "utf-8"), notes)
    _add_examples_and_values(bot, export, language="")
    for entity, pattern in export.annotations.patterns:
        bot.add_pattern(entity, pattern)
    replies = dict(export.replies)
    if {"default", OUT_OF_SCOPE} <= replies.keys():
        notes.add(f"Left out, as {DEFAULT_RESPONSE} is the refusal’s reply", replies.pop("default"))
    for intent, reply in replies.items():
        bot.add_response(DEFAULT_RESPONSE if intent == OUT_OF_SCOPE else f"utter_{intent}", reply)
    cause = "Rasa needs Duckling in its config.yml for built-in entities"
    note_lost_kinds(cause, export.annotations.built_in, notes)
    return bot.edited_files()["nlu.yml"]


def write_dialogflow(export: Export, notes: Notes) -> bytes:
    export = fit_export(export, Dialogflow.rules, notes)
    language = _language_code(export.language, DIALOGFLOW_LANGUAGES, notes)
    agent = {
        "description": "",
        "language": language,
        "supportedLanguages": [],
        "defaultTimezone": "Etc/GMT",
        "isPrivate": True,
        "customClassifierMode": "use.after",
        "mlMinConfidence": 0.3,
        "onePlatformApiVersion": "v2",
    }
    skeleton = {"package.json": b'{"version": "1.0.0"}', "agent.json": json.dumps(agent).encode()}
    bot = Dialogflow(skeleton, Reading("", "utf-8"), notes)
    bot.id_namespace = uuid.NAMESPACE_OID  # so that the same examples always get the same ids
    bot.unsafe_in_file_name, bot.new_file_indent = re.compile(r"[^A-Za-z0-9 _-]+"), None
    bot.add_intent(OUT_OF_SCOPE)
    _define_dialogflow_entities(bot, export, language)
    _add_examples_and_values(bot, export, language)
    for intent, reply in export.replies.items():
        if reply and not bot.set_reply(intent, "", reply):
            notes.add("Replies in which Dialogflow ES would see a variable were left out", reply)
    files = bot.edited_files()
    note_upload_size(sum(map(len, files.values())), 50, bot.rules.platform, notes)
    return zip_files(files)


def _define_dialogflow_entities(bot: Dialogflow, export: Export, language: str) -> None:
    """Define each entity that no system type stands for: by its values, or else its patterns."""
    annotations, patterns = export.annotations, defaultdict(list)
    for entity, pattern in annotations.patterns:
        patterns[entity].append(pattern)
    listed = dict.fromkeys(value.entity for value in annotations.values)
    marked = dict.fromkeys(span.entity for _, spans in annotations.marked for span in spans)
    for name in listed | marked | patterns:
        is_defined = name in listed or name in patterns
        if SYSTEM_TYPE.fullmatch(name) or (name in annotations.built_in and not is_defined):
            continue
        is_regexp = name in patterns and name not in listed
        stem = bot.define_entity(name, is_regexp=is_regexp, expands=not is_defined)
        entries = bot.entries(stem, language)
        if is_regexp:
            entries += [{"value": pattern, "synonyms": [pattern]} for pattern in patterns[name]]
    unused = [kind for kind in annotations.built_in if kind not in listed | marked]
    cause = "Dialogflow ES finds a built-in entity only where an example marks it"
    note_lost_kinds(cause, unused, bot.notes)
    lost = [pattern for entity, pattern in annotations.patterns if entity in listed]
    cause = "A Dialogflow ES entity has a list or patterns, not both"
    bot.notes.add(f"{cause}, so patterns ({len(lost):,}) were left out", *lost)


def write_clu(export: Export, notes: Notes) -> bytes:
    export = fit_export(export, Clu.rules, notes)
    language = _language_code(export.language, CLU_LANGUAGES, notes)
    name = "_".join(re.findall(r"[A-Za-z0-9_.-]+", export.name)).lstrip("_.-")[:50] or "Tenshot"
    if name != export.name:
        notes.add(f"The project was renamed “{name}” to suit Azure CLU.")
    skeleton: dict[str, Any] = {
        "projectFileVersion": "2023-04-01",
        "stringIndexType": "Utf16CodeUnit",
        "metadata": {
            "projectKind": "Conversation",
            "projectName": name,
            "multilingual": False,
            "description": "",
            "language": language,
            "settings": {"confidenceThreshold": 0},
        },
        "assets": {
            "projectKind": "Conversation",
            "intents": [{"category": Clu.rules.fallback}],
            "entities": [],
            "utterances": [],
        },
    }
    bot = Clu({"clu.json": json.dumps(skeleton, indent=2).encode()}, Reading("", "utf-8"), notes)
    _add_examples_and_values(bot, export, language)
    patterns = export.annotations.patterns
    for entity, pattern in patterns[:CLU_MAX_PATTERNS]:
        expressions = bot.entity(entity).setdefault("regex", {"expressions": []})["expressions"]
        key = f"pattern{len(expressions) + 1}"
        expressions.append({"regexKey": key, "language": language, "regexPattern": pattern})
    lead_in = f"Azure CLU takes {CLU_MAX_PATTERNS} patterns, so the last were left out"
    notes.add(lead_in, *(pattern for _, pattern in patterns[CLU_MAX_PATTERNS:]))
    for kind in export.annotations.built_in:
        bot.entity(kind)["prebuilts"] = [{"category": CLU_PREBUILTS[kind]}]
    if (count := len(bot.assets["entities"])) > CLU_MAX_ENTITIES:
        notes.add(
            f"Azure CLU takes {CLU_MAX_ENTITIES} entities and the file has {count:,}, "
            "so some have to be removed before the upload."
        )
    return bot.edited_files()["clu.json"]


def _add_examples_and_values(bot: Bot, export: Export, language: str) -> None:
    bot.add_new_values(export.annotations, lambda _: language)
    spans, present = dict(export.annotations.marked), set(bot.intent_names())
    for text, intent in export.examples:
        if intent not in present:
            bot.add_intent(intent)
            present.add(intent)
        bot.add_example(Marked(text, spans.get(text, ())), intent, language)


def _language_code(language: str, codes: Mapping[str, str], notes: Notes) -> str:
    """Return the platform's code for a language: the one in `codes`, or else its root."""
    tag = language_tag(language)
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", tag):
        notes.add(f"{quote(language)} is not a language code, so the file says English.")
        tag = "en"
    root = tag.partition("-")[0]
    return codes.get(tag) or codes.get(root, root)


def note_upload_size(size: int, megabytes: int, platform: str, notes: Notes) -> None:
    if size > megabytes * 1_000_000:
        notes.add(
            f"The export is over the {megabytes} MB that {platform} takes in one upload, "
            "so it has to go in parts."
        )
