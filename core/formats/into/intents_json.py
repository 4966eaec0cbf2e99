"""Edit a tutorial's `intents.json`."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from ...examples.entities import Marked
from ...examples.example import OUT_OF_SCOPE
from ..bundle import Bundle
from ..platforms.fitting import Rules
from ..platforms.intents_json import FALLBACK_TAGS
from ..reading import Reading
from .bot import BotItem, as_read, name_as_read, quoted
from .json_bot import JsonBot, listed_in, replace_reply


class IntentsJson(JsonBot):
    rules = Rules("intents.json", names_ignore_case=False, reserved=tuple(FALLBACK_TAGS))
    takes_spans = False

    def __init__(self, files: Bundle, reading: Reading) -> None:
        super().__init__(files, reading)
        self.entries = self.document(next(iter(files)))["intents"]
        self._new: list[Any] = []
        self._single: list[Any] = []  # entries whose one pattern stands without a list
        self._named: dict[str, list[Any]] = defaultdict(list)
        for entry in self.entries:
            self._named[name := _name(entry)].append(entry)
            if isinstance(patterns := entry.get("patterns") or [], str):
                patterns = entry["patterns"] = [patterns]
                self._single.append(entry)
            for index, text in enumerate(patterns):
                self.items.append(BotItem(as_read(str(text or "")), name, "", (patterns, index)))

    def intents(self) -> Collection[str]:
        return list(self._named)

    def create(self, intent: str) -> None:
        tag = "fallback" if intent == OUT_OF_SCOPE else intent
        # A tutorial's code may read a context of every entry.
        empty = {key: type(value)() for key, value in self.entries[0].items()}
        self._new.append(empty | {"tag": tag, "patterns": [], "responses": []})
        self.entries.append(self._new[-1])
        self._named[intent].append(self._new[-1])

    def rename(self, old: str, new: str) -> None:
        self._named[new] = self._named.pop(old)
        for entry in self._named[new]:
            entry["tag"] = new
        self.warn("If your bot’s code names a renamed or merged tag, change it there too.")

    def retire(self, intent: str, heir: str | None) -> bool:
        if heir and any(entry.get("responses") for entry in self._named[intent]):
            self.warn(
                f"The responses of {quoted([intent])} are lost: {quoted([heir])} keeps its own."
            )
        retired = set(map(id, self._named.pop(intent)))
        self.entries[:] = [entry for entry in self.entries if id(entry) not in retired]
        return True

    def holder(self, intent: str, language: str) -> list[Any]:
        return listed_in(self._named[intent][-1], "patterns")

    def written(self, marked: Marked | None, intent: str, language: str, old: Any) -> Any:
        return marked.text if marked else old

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        entries = self._named[intent]
        if not old and not entries[0].get("responses"):
            entries[0]["responses"] = [new]
            return True
        return any(
            replace_reply(entry.get("responses"), old, new)
            or (
                isinstance(entry.get("responses"), str)
                and replace_reply(entry, old, new, ("responses",))
            )
            for entry in entries
        )

    def edited_files(self) -> Bundle:
        self.sweep()
        for entry in self._single:
            if len(entry["patterns"]) == 1:
                [entry["patterns"]] = entry["patterns"]
        if silent := [entry["tag"] for entry in self._new if not entry["responses"]]:
            self.warn(f"These new tags have no response, which most bots need: {quoted(silent)}.")
        return super().edited_files()


def _name(entry: Any) -> str:
    tag = str(entry.get("tag") or "")
    return OUT_OF_SCOPE if tag.lower() in FALLBACK_TAGS else name_as_read(tag)
