"""Edit a tutorial's `intents.json`."""

from typing import Any

from ...examples.entities import Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms import intents_json
from ..platforms.parts import JsonIntent
from ..reading import Reading
from .json_bot import JsonBot, ensure_list, replace_reply
from .notes import Notes, quote


class IntentsJson(JsonBot):
    rules = intents_json.RULES

    def __init__(self, files: Bundle, reading: Reading, notes: Notes) -> None:
        super().__init__(files, reading, notes)
        document = self.document(next(iter(files)))
        self.records = document["intents"]
        self._new_records: list[Any] = []
        # A pattern that stands without a list is in one for as long as the edits take.
        self._wrapped = []
        for record in self.records:
            if (pattern := record.get("patterns")) and isinstance(pattern, str):
                record["patterns"] = [pattern]
                self._wrapped.append(record)
        self.load_intents(intents_json.intents_in(document), lambda text: str(text or ""))

    def add_intent(self, intent: str) -> None:
        # A tutorial's code may read any key, such as “context”, of every record.
        record = {key: type(value)() for key, value in self.records[0].items()}
        tag = intents_json.FALLBACK_TAGS[0] if intent == OUT_OF_SCOPE else intent
        record |= {"tag": tag, "patterns": [], "responses": []}
        self.records.append(record)
        self._new_records.append(record)
        self.intents[intent] = [JsonIntent(intent, record, [])]

    def rename_intent(self, old: str, new: str) -> None:
        self.intents[new] = self.intents.pop(old)
        for intent in self.intents[new]:
            intent.record["tag"] = new
        self.notes.add("If your bot’s code names a renamed or merged tag, change it there too.")

    def delete_intent(self, intent: str, merged_into: str | None) -> bool:
        deleted = {id(found.record): found.record for found in self.intents.pop(intent)}
        self.records[:] = [record for record in self.records if id(record) not in deleted]
        if merged_into and any(record.get("responses") for record in deleted.values()):
            self.notes.add(
                f"The responses of {quote(intent)} are lost: {quote(merged_into)} keeps its own."
            )
        return True

    def example_list(self, intent: str, language: str) -> list[Any]:
        return ensure_list(self.intents[intent][-1].record, "patterns")

    def example_record(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        return marked.text if marked else old

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        records = [found.record for found in self.intents[intent]]
        if not old and not records[0].get("responses"):
            records[0]["responses"] = [new]
            return True
        for record in records:
            if isinstance(responses := record.get("responses"), str) and responses.strip() == old:
                record["responses"] = new
                return True
            if replace_reply(responses, old, new):
                return True
        return False

    def finish_edits(self) -> None:
        super().finish_edits()
        for record in self._wrapped:
            if len(record["patterns"]) == 1:
                [record["patterns"]] = record["patterns"]
        silent = [record["tag"] for record in self._new_records if not record["responses"]]
        self.notes.add("These new tags have no response, which most bots need", *silent)
