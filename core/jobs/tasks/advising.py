"""What to do next about a log."""

from pathlib import Path

from ... import api
from ...advice.questions import Questions, choose_questions
from ...progress import Report
from ...workspace.messages import MessageLog
from .loaded import loaded_model


def questions(
    report: Report,
    device: str,
    folder: Path,
    messages: MessageLog,
    failed: list[str],
    grouped: list[str],
) -> Questions:
    """Quick after `discover`, whose reading of the log it reuses."""
    model, log = loaded_model(folder, device), messages.log()
    analysis = api.analyse_log(model, log, report, folder)
    barred = [*messages.dismissed(), *(row.text for row in messages.project.entries().test_set)]
    return choose_questions(analysis, failed, [*barred, *grouped], report)
