"""Give out ids and fill entity types, which Dialogflow ES and CX do alike."""

import uuid
from typing import Any

from ...examples.entities import ListedValue
from ..bundle import Bundle
from ..platforms.rules import one_line
from ..reading import Reading
from .json_bot import JsonBot, add_missing, ensure_list
from .notes import Notes

SYSTEM_TYPES = {
    "number": "sys.number",
    "amount": "sys.unit-currency",
    "date": "sys.date",
    "time": "sys.time",
    "duration": "sys.duration",
    "ordinal": "sys.ordinal",
    "email": "sys.email",
}


class DialogflowBot(JsonBot):
    def __init__(self, files: Bundle, reading: Reading, notes: Notes) -> None:
        super().__init__(files, reading, notes)
        self.id_namespace = uuid.uuid4()  # so that no new id can equal one in the files
        self.new_types: set[str] = set()
        self._added_forms: set[tuple[str, str, str]] = set()  # each with its type and language

    def new_id(self, *key: object) -> str:
        return str(uuid.uuid5(self.id_namespace, repr(key)))

    def add_entry(
        self, entries: list[Any], listed: ListedValue, language: str, is_enum: bool, **fields: str
    ) -> None:
        """Add a value and its synonyms. An enum has no synonyms, so each becomes a value."""
        forms = [listed.value, *listed.synonyms]
        self._added_forms |= {(form.lower(), listed.entity, language) for form in forms}
        for value in forms if is_enum else forms[:1]:
            new = {"value": value, "synonyms": [value], **fields}
            entry = self.find_or_append(entries, "value", new)
            if not is_enum:
                add_missing(ensure_list(entry, "synonyms"), forms)
        if is_enum:
            lead_in = "Their entity is a list without synonyms, so these became values"
            self.notes.add(lead_in, *listed.synonyms)

    def list_marked_words(self, type_name: str, words: str, language: str) -> None:
        """Add marked words to a new type's entries, where Dialogflow wants every one of them."""
        words = one_line(words)
        is_listed = (words.lower(), type_name, language) in self._added_forms
        if type_name not in self.new_types or is_listed:
            return
        if self.rules.can_list(words):
            self.add_value(ListedValue(type_name, words), language)
        else:
            self.notes.add(self.rules.can_list_note, words)
