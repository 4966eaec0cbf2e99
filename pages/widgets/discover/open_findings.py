"""The findings, less what the user has dealt with since they were made."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial

from core.discovery.findings import Findings
from core.examples.example import Example
from core.examples.log import wordings_of
from core.figures.style import Colours
from core.text.sameness import wording
from core.workspace.entries import Edit, Entries
from core.workspace.messages import MessageLog
from core.workspace.project import OF_TEST_SET

from ..common import session
from ..common.log_job import slot_of

NEW_INTENT, LABEL = "adding an intent", "your label"
DISMISSAL, SKIP = "dismissing a group", "the skip"
RETURN = "bringing messages back"
EDITS = NEW_INTENT, LABEL, DISMISSAL, SKIP, RETURN, LABEL + OF_TEST_SET


@dataclass(frozen=True)
class OpenFindings:
    messages: MessageLog
    entries: Entries
    findings: Findings
    colours: Colours

    def is_open(self, text: str) -> bool:
        return wording(text) not in self._settled

    def is_labelled(self, text: str) -> bool:
        """Whether it is an example or a test message now."""
        return wording(text) in self._labelled

    def was_taken(self, texts: Iterable[str]) -> bool:
        """Whether any of these is a model-labelled example now."""
        return not self._model_labelled.isdisjoint(map(wording, texts))

    def add(self, label: str, examples: Iterable[Example], part: str, done: str) -> None:
        session.save(self.messages.project, self.entries.adding(label, examples, part), done)

    def bring_back(self) -> None:
        edit = Edit(RETURN, dismissed=dict.fromkeys(self.dismissed, False))
        session.save(self.messages.project, edit, "Brought back the messages that you set aside.")
        session.jobs().forget(slot_of(self.messages))  # its findings may have left them out

    def dismissing(self, label: str, texts: list[str], done: str) -> Callable[[], None]:
        edit = partial(Edit, label, dismissed=dict.fromkeys(texts, True))
        return session.editing(self.messages.project, edit, done)

    @cached_property
    def _model_labelled(self) -> set[str]:
        return {wording(example.text) for example in self.entries.model_labelled}

    @cached_property
    def dismissed(self) -> list[str]:
        return self.messages.dismissed()

    @cached_property
    def _labelled(self) -> set[str]:
        return wordings_of(entry.text for entry in self.entries.by_id.values() if entry.intent)

    @cached_property
    def _settled(self) -> set[str]:
        return self._labelled.union(map(wording, self.dismissed))
