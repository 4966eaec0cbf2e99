"""The findings, less what the user has dealt with since they were made."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

from core.discovery.findings import Findings
from core.examples.example import Example
from core.figures.style import Colours
from core.text.sameness import wording
from core.workspace.entries import Entries
from core.workspace.messages import MessageLog

from ..common import session

EDITS = NEW_INTENT, SUGGESTIONS, LABEL = "adding an intent", "accepting suggestions", "your label"


@dataclass(frozen=True)
class OpenFindings:
    messages: MessageLog
    entries: Entries
    findings: Findings
    colours: Colours

    def is_open(self, text: str) -> bool:
        return wording(text) not in self._settled

    def add(self, label: str, examples: Iterable[Example], part: str) -> None:
        self.messages.project.apply(self.entries.adding(label, examples, part))

    def bring_back(self) -> None:
        self.messages.set_dismissed(self.dismissed, False)
        session.jobs().forget(slot_of(self.messages))  # its findings may have left them out

    def dismissing(self, texts: list[str]) -> Callable[[], None]:
        return session.action(partial(self.messages.set_dismissed, texts))

    @cached_property
    def dismissed(self) -> list[str]:
        return self.messages.dismissed()

    @cached_property
    def _settled(self) -> set[str]:
        return set(map(wording, [*self.dismissed, *(e.text for e in self.entries.by_id.values())]))


def slot_of(messages: MessageLog) -> tuple[str, int]:
    return "discover", messages.project.id
