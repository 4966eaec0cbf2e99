"""What a trained model makes of a whole log."""

from ... import api
from ...discovery.findings import Findings
from ...progress import Progress, Report
from ...workspace.messages import MessageLog
from ...workspace.runs import RunModel
from .loaded import loaded_model


def discover(report: Report, device: str, run: RunModel, messages: MessageLog) -> Findings:
    report(Progress("Loading the model"))
    analysis = api.analyse_log(loaded_model(run, device), messages.log(), report, run.folder)
    entries = messages.project.entries()
    settled = [
        *messages.dismissed(),
        *(entry.text for entry in entries.by_id.values() if entry.intent),
    ]
    return analysis.findings(report, settled)
