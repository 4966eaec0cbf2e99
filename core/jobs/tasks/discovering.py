"""What a trained model makes of a log."""

from pathlib import Path

from ... import api
from ...discovery.log_map import map_log
from ...progress import Progress, Report
from ...workspace.messages import MessageLog
from ..interface import (
    Discovery,
)
from .loaded import loaded_model


def discover(report: Report, device: str, folder: Path, messages: MessageLog) -> Discovery:
    report(Progress("Loading the model"))
    analysis = api.analyse_log(loaded_model(folder, device), messages.log(), report, folder)
    entries = messages.project.entries()
    settled = [
        *messages.dismissed(),
        *(entry.text for entry in entries.by_id.values() if entry.intent),
    ]
    findings = analysis.findings(report, settled)
    report(Progress("Drawing the map"))
    return Discovery(findings, map_log(analysis, findings))
