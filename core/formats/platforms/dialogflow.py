"""A Dialogflow ES agent."""

import re
from typing import Any

from ...errors import TenshotError
from ...examples.entities import Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..reading import Reading
from .dialogflow_entities import REFERENCE, read_entity, read_parts, type_of
from .entity_parts import use_type
from .fitting import Rules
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
from .slots import Slot, SlotFiller

FALLBACK = "Default Fallback Intent"
PHRASES, ENTRIES = "_usersays_", "_entries_"
VARIABLE = re.compile(r"\$[A-Za-z]|#[A-Za-z][\w-]*\.\w")  # $parameter, #context.parameter
RULES = Rules(
    "Dialogflow ES",
    name_length=100,
    fallback=FALLBACK,
    text_length=768,
    intents=2_000,
    examples=100_000,
    examples_per_intent=2_000,
    has_replies=True,
)
# These are languages of their own. Any other locale is an addition to its root language.
LANGUAGES = {tag: tag for tag in ("zh-cn", "zh-hk", "zh-tw", "pt-br")} | {
    "zh": "zh-cn",
    "zh-hant": "zh-tw",
}


def recognises(document: Any) -> bool:
    """One file out of an agent."""
    if isinstance(document, dict):
        return {"name", "userSays"} <= document.keys()
    return any({"data", "isTemplate"} <= phrase.keys() for phrase in records_in(document))


def read(document: Any, reading: Reading) -> None:
    if isinstance(document, list):
        raise TenshotError(
            "The file has the phrases of one Dialogflow intent but not its name; "
            "choose the agent's whole zip or folder."
        )
    _read_intent(document, [], "", SlotFiller(reading), reading)


def find(files: Bundle) -> list[str]:
    """The intents' files, known by their phrases or by the agent beside their folder."""
    names = [name for name in files if name.endswith(".json")]
    folders = {_folder(name) for name in names if PHRASES in name or b'"userSays"' in files[name]}
    agents = [name for name in names if name.rpartition("/")[2] == "agent.json"]
    folders |= {name.removesuffix("agent.json") + "intents" for name in agents}
    return [name for name in names if _folder(name) in folders]


def read_files(files: Bundle, reading: Reading) -> None:
    names = find(files)
    roots = {_folder(name).removesuffix("intents") for name in names}
    agents = [f"{root}agent.json" for root in sorted(roots) if f"{root}agent.json" in files]
    entities = [n for n in files if _folder(n).endswith("entities") and n.endswith(".json")]
    documents = parse_json_files(files, [*names, *agents, *entities], reading)
    language = language_tag(documents[agents[0]].get("language")) if agents else ""
    slots = SlotFiller(reading)
    for name in entities:
        entries, (stem, tag) = documents[name], _split(name, ENTRIES)
        if isinstance(entries, dict):  # old exports have them inline
            entries, stem, tag = entries.get("entries"), name.removesuffix(".json"), language
        entity = documents.get(f"{stem}.json", {})
        entity_name = text_of(entity.get("name")) or stem.rpartition("/")[2]
        read_entity(entity_name, entity, entries, tag, slots, reading)

    intents: dict[str, Any] = {}
    phrases: dict[str, list[tuple[str, Any]]] = {}
    for name in names:
        if PHRASES in name and isinstance(documents[name], list):
            stem, tag = _split(name, PHRASES)
            phrases.setdefault(stem, []).append((tag, documents[name]))
        else:
            intents[name.removesuffix(".json")] = documents[name]
    for stem in intents | phrases:
        if stem not in intents:
            reading.note("Phrases whose intent file is missing took their own file's name.")
        intent = intents.get(stem, {"name": stem.rpartition("/")[2]})
        _read_intent(intent, phrases.get(stem, []), language, slots, reading)


def _folder(name: str) -> str:
    return name.rpartition("/")[0]


def _split(name: str, mark: str) -> tuple[str, str]:
    stem, _, language = name.removesuffix(".json").rpartition(mark)
    return stem, language_tag(language)


def _read_intent(
    intent: Any, phrases: list[tuple[str, Any]], language: str, slots: SlotFiller, reading: Reading
) -> None:
    name = OUT_OF_SCOPE if intent.get("fallbackIntent") is True else text_of(intent["name"])
    lists = [(tag, said) for tag, said in [(language, intent.get("userSays")), *phrases] if said]
    for tag, said in lists:
        add_intent(
            reading, name, (_marked(phrase, tag, slots, reading) for phrase in list_of(said)), tag
        )
    for response in records_in(intent.get("responses")):
        for parameter in records_in(response.get("parameters")):
            use_type(reading, first_text(parameter.get("dataType")).removeprefix("@"))
    if lists and intent.get("contexts"):
        reading.note(
            "Some intents need a context, which Tenshot does not keep. Your bot passes the intents "
            "that a turn allows as “among”; without that, a shared phrase gets a question back."
        )
    if not lists:
        skip_empty_intent(reading, name)
    if name != OUT_OF_SCOPE or not intent.get(
        "contexts"
    ):  # a follow-up's fallback is not the bot's
        add_reply(reading, name, _reply(intent, language), VARIABLE)


def _reply(intent: Any, language: str) -> str:
    """The text messages for any channel, in the agent's main language."""
    response = next(iter(records_in(intent.get("responses"))), {})
    messages = [
        (language_tag(message.get("lang")), text)
        for message in records_in(response.get("messages"))
        if not message.get("platform") and (text := first_text(message.get("speech")))
    ]
    wanted = language or next((tag for tag, _ in messages), "")
    texts = [text for tag, text in messages if tag in (wanted, "")]
    return "\n".join(texts) or first_text(response.get("speech"))


def _marked(phrase: Any, language: str, slots: SlotFiller, reading: Reading) -> Marked:
    marked = read_parts(phrase["data"])
    for part in list_of(phrase["data"]):
        use_type(reading, type_of(part))
    if phrase.get("isTemplate") is not True:
        return marked
    return slots.fill(marked.text, REFERENCE, lambda m: Slot(m[2] or m[1], m[1]), language)
