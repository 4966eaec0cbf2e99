"""Recognise a platform's export by its content and read it, or else return None."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...errors import TenshotError
from ..bundle import Bundle
from ..reading import Reading
from . import (
    alexa,
    botpress,
    clu,
    copilot,
    dialogflow,
    dialogflow_cx,
    intents_json,
    lex,
    luis,
    rasa,
    rasa_old,
    snips,
    watson,
)

JSON_READERS = {
    "LUIS": (luis.recognises, luis.read),
    "Azure CLU": (clu.recognises, clu.read),
    "Alexa": (alexa.recognises, alexa.read),
    "intents.json": (intents_json.recognises, intents_json.read),
    "Watson JSON": (watson.recognises, watson.read),
    "Dialogflow ES": (dialogflow.recognises, dialogflow.read),
    "Rasa JSON": (rasa_old.recognises, rasa_old.read),
    "Lex V1": (lex.recognises_v1, lex.read_v1),
    "Botpress": (botpress.recognises, botpress.read),
    "Snips": (snips.recognises, snips.read),
}
BUNDLE_READERS = {
    "Rasa YAML": (rasa.find, rasa.read_files),
    "Dialogflow ES": (dialogflow.find, dialogflow.read_files),
    "Dialogflow CX": (dialogflow_cx.find, dialogflow_cx.read_files),
    "Lex V2": (lex.find, lex.read_files),
    "Alexa": (alexa.find, alexa.read_files),
    "Rasa Markdown": (rasa_old.find, rasa_old.read_files),
    "Botpress": (botpress.find, botpress.read_files),
    "Copilot Studio": (copilot.find, copilot.read_files),
}
PLATFORMS = {*JSON_READERS, *BUNDLE_READERS}


def read_platform_json(document: Any) -> Reading | None:
    for title, (recognises, read) in JSON_READERS.items():
        if recognises(document):
            return _read(title, read, document)
    return None


def read_platform_markdown(text: str) -> Reading | None:
    is_rasa = rasa_old.is_markdown(text)
    return _read("Rasa Markdown", rasa_old.read_markdown, text) if is_rasa else None


def read_platform_yaml(documents: list[Any], name: str) -> Reading | None:
    if snips.recognises_yaml(documents):
        return _read("Snips", snips.read_yaml, documents)
    if copilot.recognises(documents):
        return _read("Copilot Studio", partial(copilot.read, file=name), documents)
    return _read("Rasa YAML", rasa.read, documents) if rasa.recognises(documents) else None


def read_platform_bundle(files: Bundle, encoding: str | None) -> Reading | None:
    found = [title for title, (find, _) in BUNDLE_READERS.items() if find(files)]
    if not found:
        return None
    reading = _read(found[0], BUNDLE_READERS[found[0]][1], files, encoding)
    for title in found[1:]:
        reading.skip(f"{title} files", title, f"Only the {found[0]} files were read.")
    return reading


def _read(
    title: str, read: Callable[[Any, Reading], None], source: Any, encoding: str | None = None
) -> Reading:
    """Run a reader, and word the error that it raises on a part of unexpected shape."""
    reading = Reading(title, encoding)
    try:
        read(source, reading)
    except (AttributeError, LookupError, TypeError) as error:
        part = f"“{error.args[0]}”" if isinstance(error, KeyError) else "a part"
        after = f" after the example “{reading.rows[-1].text[:60]}”" if reading.rows else ""
        raise TenshotError(
            f"The file looks like {title}, but {part} is missing or of the wrong kind{after}; "
            "correct it, or export it again."
        ) from error
    return reading
