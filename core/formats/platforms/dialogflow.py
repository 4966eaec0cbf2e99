"""Read a Dialogflow ES agent."""

import re
from typing import Any

from ...errors import TenshotError
from ...examples.entities import Marked, join_pieces
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..reading import Reading
from .entity_parts import add_pattern, enable_system_type, entity_of_type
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
from .rules import Rules
from .slots import Slot, SlotFiller

FALLBACK = "Default Fallback Intent"
PHRASES, ENTRIES = "_usersays_", "_entries_"  # in a file's name, before its language
VARIABLE = re.compile(r"\$[A-Za-z]|#[A-Za-z][\w-]*\.\w")  # $parameter, #context.parameter
REFERENCE = re.compile(r"(?<!\w)@((?:sys\.)?[\w-]+)(?::([\w-]+))?")  # @type:alias
SYSTEM_TYPE = re.compile(r"sys\.[a-z-]+")


def _clean_entity_name(name: str) -> str:
    if SYSTEM_TYPE.fullmatch(name):
        return name
    return "_".join(re.findall(r"[A-Za-z0-9_-]+", name)).lstrip("0123456789_-")


RULES = Rules(
    "Dialogflow ES",
    name_length=100,
    fallback=FALLBACK,
    text_length=768,
    intents=2_000,
    examples=100_000,
    examples_per_intent=2_000,
    clean_entity_name=_clean_entity_name,
    entity_name_length=30,
    can_list=lambda form: not REFERENCE.search(form),
    can_list_note="Left out of their lists, as Dialogflow reads “@” as another entity",
)


def recognises(document: Any) -> bool:
    """Return whether the document is one file out of an agent."""
    if isinstance(document, dict):
        return {"name", "userSays"} <= document.keys()
    return any({"data", "isTemplate"} <= phrase.keys() for phrase in records_in(document))


def read(document: Any, reading: Reading) -> None:
    if isinstance(document, list):
        raise TenshotError(
            "The file has the phrases of one Dialogflow intent but not its name; "
            "choose the agent's whole zip or folder."
        )
    [intent] = intents_in({"": document}, "")
    _read_intent(intent, "", SlotFiller(reading), reading)


def find(files: Bundle) -> list[str]:
    """Return the files of the folders that hold phrases or stand beside an `agent.json`."""
    names = [name for name in files if name.endswith(".json")]
    folders = {folder_of(name) for name in names if PHRASES in name or b'"userSays"' in files[name]}
    agents = [name for name in names if name.rpartition("/")[2] == "agent.json"]
    folders |= {name.removesuffix("agent.json") + "intents" for name in agents}
    return [name for name in names if folder_of(name) in folders]


def intents_in(documents: dict[str, Any], language: str) -> list[JsonIntent]:
    """Return the intents in an `intents` folder. Their paths lack “.json” and the language."""
    intents: dict[str, JsonIntent] = {}
    phrase_files = []
    for path, document in documents.items():
        if PHRASES in path and isinstance(document, list):
            phrase_files.append((*_stem_and_language(path, PHRASES), document))
            continue
        stem, is_fallback = path.removesuffix(".json"), document.get("fallbackIntent") is True
        name = OUT_OF_SCOPE if is_fallback else text_of(document["name"])
        inline = [(language, document["userSays"])] if document.get("userSays") else []
        intents[stem] = JsonIntent(name, document, inline, stem)
    for stem, tag, phrases in phrase_files:
        without_file = JsonIntent(stem.rpartition("/")[2], {}, [], stem)
        intents.setdefault(stem, without_file).example_lists.append((tag, phrases))
    return list(intents.values())


def read_files(files: Bundle, reading: Reading) -> None:
    names = find(files)
    roots = {folder_of(name).removesuffix("intents") for name in names}
    agents = [f"{root}agent.json" for root in sorted(roots) if f"{root}agent.json" in files]
    entities = [n for n in files if folder_of(n).endswith("entities") and n.endswith(".json")]
    documents = parse_json_files(files, [*names, *agents, *entities], reading)
    language = language_tag(documents[agents[0]].get("language")) if agents else ""
    slots = SlotFiller(reading)
    for path in entities:
        entries, (stem, tag) = documents[path], _stem_and_language(path, ENTRIES)
        if isinstance(entries, dict):  # old exports have them inline
            entries, stem, tag = entries.get("entries"), path.removesuffix(".json"), language
        entity = documents.get(f"{stem}.json", {})
        name, values = text_of(entity.get("name")) or stem.rpartition("/")[2], []
        for entry in list_of(entries):
            if entity.get("isRegexp"):
                add_pattern(reading, name, entry.get("value"))
            elif REFERENCE.search(text_of(entry.get("value"))):
                reading.note("Entity values that are made of other entities were left out.")
            else:
                values.append(entry)
        slots.define_type(name, values, tag)
    for intent in intents_in({name: documents[name] for name in names}, language):
        if not intent.record:
            reading.note("Phrases whose intent file is missing took their own file's name.")
        _read_intent(intent, language, slots, reading)


def _stem_and_language(path: str, separator: str) -> tuple[str, str]:
    stem, _, language = path.removesuffix(".json").rpartition(separator)
    return stem, language_tag(language)


def _read_intent(intent: JsonIntent, language: str, slots: SlotFiller, reading: Reading) -> None:
    def fill_phrase(phrase: Any, tag: str) -> Marked:
        marked = read_phrase(phrase)
        for part in list_of(phrase["data"]):
            enable_system_type(reading, type_of(part))
        if phrase.get("isTemplate") is not True:
            return marked
        return slots.fill(marked.text, REFERENCE, lambda m: Slot(m[2] or m[1], m[1]), tag)

    add_json_intent(reading, intent, fill_phrase)
    responses, contexts = records_in(intent.record.get("responses")), intent.record.get("contexts")
    for response in responses:
        for parameter in records_in(response.get("parameters")):
            enable_system_type(reading, first_text(parameter.get("dataType")).removeprefix("@"))
    if contexts and any(phrases for _, phrases in intent.example_lists):
        reading.note(
            "Some intents need a context, which Tenshot does not keep. Your bot passes the intents "
            "that a turn allows as “among”; without that, a shared phrase gets a question back."
        )
    is_follow_up_fallback = intent.name == OUT_OF_SCOPE and contexts
    if responses and not is_follow_up_fallback:
        add_reply(reading, intent.name, _reply(responses[0], language), VARIABLE)


def _reply(response: Any, language: str) -> str:
    """Return the text messages for the default channel, in the agent's main language."""
    messages = [
        (language_tag(message.get("lang")), text)
        for message in records_in(response.get("messages"))
        if not message.get("platform") and (text := first_text(message.get("speech")))
    ]
    wanted = language or next((tag for tag, _ in messages), "")
    texts = [text for tag, text in messages if tag in (wanted, "")]
    return "\n".join(texts) or first_text(response.get("speech"))


def read_phrase(phrase: Any) -> Marked:
    """Return a phrase with each span named after its type, as the value lists are."""
    parts = list_of(phrase["data"])
    return join_pieces((text_of(p.get("text")), entity_of_type(type_of(p)), "") for p in parts)


def type_of(part: Any) -> str:
    """Return the entity type of a phrase's part, or "" if it has none or someone removed it."""
    name = text_of(part.get("meta")).removeprefix("@")
    return "" if name == "sys.ignore" else name
