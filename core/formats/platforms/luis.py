"""Read a LUIS app, or a list of its labelled utterances."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate
from typing import Any

from ...examples.entities import Marked, Span
from ...examples.example import OUT_OF_SCOPE
from ..reading import Reading
from .entity_parts import add_pattern, add_value, built_in_kinds, offset_of, with_innermost_spans
from .parts import language_tag, list_of, records_in, skip_empty_intent, text_of

NONE_INTENT = "None"


def recognises(document: Any) -> bool:
    if isinstance(document, dict):
        return "luis_schema_version" in document or {"culture", "utterances"} <= document.keys()
    return any(
        {"text", "intent"} <= row.keys() and "startPos" in entity
        for row in records_in(document)
        for entity in records_in(row.get("entities"))
    )


def read(document: Any, reading: Reading) -> None:
    app = document if isinstance(document, dict) else {"utterances": document}
    declared = [intent["name"] for intent in list_of(app.get("intents"))]
    language = language_tag(app.get("culture"))
    prebuilt = {
        name: built_in_kinds(name)
        for entity in list_of(app.get("prebuiltEntities"))
        if (name := text_of(entity["name"]))
    }
    reading.built_in.update(*prebuilt.values())
    renamed = {name: kinds[0] for name, kinds in prebuilt.items() if len(kinds) == 1}
    read_row = partial(_read_labels, renamed=renamed)
    read_utterances(app.get("utterances"), read_row, declared, language, reading)
    for entity in list_of(app.get("closedLists")):
        for value in list_of(entity.get("subLists")):
            add_value(reading, entity["name"], value["canonicalForm"], list_of(value.get("list")))
    for entity in list_of(app.get("regex_entities")):
        add_pattern(reading, entity["name"], entity.get("regexPattern"))
    for number, pattern in enumerate(list_of(app.get("patterns")), 1):
        reason = "It is a pattern to match, not an example."
        reading.skip(f"Pattern {number}", text_of(pattern.get("pattern")), reason)


def _read_labels(row: Any, reading: Reading, renamed: dict[str, str]) -> Marked:
    def spans(labels: Any) -> Iterator[Span]:
        for label in list_of(labels):
            yield from spans(label.get("children"))
            name = text_of(label["entity"]).rpartition("::")[2]  # Parent::Child
            first, last = offset_of(label["startPos"]), offset_of(label["endPos"])
            yield Span(renamed.get(name, name), first, last + 1)

    return marked_utterance(row, spans(row.get("entities")), reading)


def marked_utterance(row: Any, spans: Iterable[Span], reading: Reading | None) -> Marked:
    """Return a row's text with spans whose offsets were in UTF-16, where an emoji counts as two."""
    text = text_of(row.get("text"))
    if max(text, default="") > "\uffff":
        ends = accumulate((2 if character > "\uffff" else 1 for character in text), initial=0)
        index = {end: number for number, end in enumerate(ends)}
        spans = [s._replace(start=index.get(s.start, -1), end=index.get(s.end, -1)) for s in spans]
    return with_innermost_spans(text, spans, reading)


def read_utterances(
    rows: Any,
    read_row: Callable[[Any, Reading], Marked],
    declared: list[Any],
    language: str,
    reading: Reading,
) -> None:
    """Read the rows of LUIS, or of its successor CLU, which adds a language and a data set."""
    used = {NONE_INTENT}
    for number, row in enumerate(list_of(rows), 1):
        place = f"Utterance {number}"
        used.add(text_of(row.get("intent")))
        if is_test_row(row):
            reading.skip(place, text_of(row.get("text")), "It is marked as test data.")
        else:
            tag = language_tag(row.get("language")) or language
            reading.add_marked(place, read_row(row, reading), intent_name(row.get("intent")), tag)
    for name in map(text_of, declared):
        if name not in used:
            skip_empty_intent(reading, name)


def intent_name(name: Any) -> str:
    return OUT_OF_SCOPE if name == NONE_INTENT else text_of(name)


def is_test_row(row: Any) -> bool:
    return text_of(row.get("dataset")).lower() == "test"
