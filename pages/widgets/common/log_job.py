"""The one job in which a run reads the log. Discover, Quality and Ship share it."""

from dataclasses import dataclass

from core.jobs.interface import Discovery, tasks
from core.jobs.worker import Job
from core.workspace.messages import MessageLog
from core.workspace.runs import Run

from . import session


@dataclass(frozen=True)
class LogJob:
    messages: MessageLog
    run: Run

    @property
    def version(self) -> tuple[object, ...]:
        return self.run.key, self.messages.size(), self.run.strictness()

    def find(self) -> Job[Discovery] | None:
        return session.jobs().find(slot_of(self.messages), self.version)

    def start(self) -> Job[Discovery]:
        slot, device = slot_of(self.messages), self.messages.project.device()
        arguments = self.run.folder, self.messages
        return session.jobs().start(slot, self.version, device, tasks.discover, *arguments)


def slot_of(messages: MessageLog) -> tuple[str, int]:
    return "discover", messages.project.id
