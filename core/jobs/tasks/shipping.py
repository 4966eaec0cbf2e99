"""Exports and students."""

import json
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from ... import api
from ...disk import disk_errors, staging, write_whole
from ...examples.example import Example
from ...progress import Report
from ...ship.card import Summary
from ...ship.student import train_and_compare
from ...workspace.messages import MessageLog
from ..interface import (
    COMPARISON,
    STUDENT,
)
from .loaded import loaded_model

EXPORT = "tenshot-export"

_exporting = threading.Lock()  # torch traces one graph at a time


def export(
    report: Report, device: str, folder: Path, int8: bool, test: list[Example], estimate: str | None
) -> tuple[Summary, Path]:
    """Export a run's model, and zip it into the run's folder."""
    model, name = loaded_model(folder, device), f"{EXPORT}.zip"
    with (
        _exporting,
        disk_errors("The export could not be written"),
        staging(folder) as scratch,
        TemporaryDirectory(dir=scratch) as unpacked,
        ZipFile(scratch / name, "w") as archive,  # weights barely compress
    ):
        target = Path(unpacked, EXPORT)
        summary = api.export(model, target, int8=int8, test=test, report=report, estimate=estimate)
        for path in sorted(target.rglob("*")):
            archive.write(path, path.relative_to(unpacked))
    return summary, folder / name


def student(report: Report, device: str, folder: Path, messages: MessageLog) -> None:
    teacher, test = loaded_model(folder, device), messages.project.entries().test_set
    result = train_and_compare(teacher, (folder, folder / STUDENT), messages.log(), test, report)
    with disk_errors("The student's figures could not be saved"):
        write_whole(folder / STUDENT / COMPARISON, json.dumps(result).encode())
