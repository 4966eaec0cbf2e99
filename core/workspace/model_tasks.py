"""What the workers do with a trained model: survey a log, export it, and teach a student.

What they make can be made again, so it stays beside the run's model and goes when that does.
"""

import json
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import ZipFile

from ..discovery.findings import Findings
from ..discovery.log_map import LogMap, map_log
from ..errors import TenshotError
from ..evaluation.student import Comparison, Standing, train_and_compare
from ..examples.example import Example
from ..progress import Progress, Report
from ..ship.card import Summary
from .messages import HEARD, Messages

STUDENT, COMPARISON = "student", "comparison.json"
EXPORT = "tenshot-export"

_exporting = threading.Lock()  # torch traces one graph at a time


class Discovery(NamedTuple):
    findings: Findings
    map: LogMap


def discover(report: Report, folder: Path, messages: Messages) -> Discovery:
    from . import engine

    report(Progress("Loading the model"))
    survey = engine.Survey(
        engine.classifier_as_stored(folder), messages.log(), report, folder / HEARD
    )
    entries = messages.project.entries()
    settled = [*messages.dismissed(), *(entry.text for entry in entries.by_id.values())]
    findings = survey.findings(report, settled)
    report(Progress("Drawing the map"))
    return Discovery(findings, map_log(survey, findings))


def export(
    report: Report, folder: Path, int8: bool, test: list[Example], estimate: str | None
) -> tuple[Summary, Path]:
    """Also returns a zip of the export."""
    from . import engine

    model = engine.classifier_as_stored(folder)
    try:
        with _exporting, TemporaryDirectory(prefix=".saving-", dir=folder) as scratch:
            target = Path(scratch, EXPORT)
            summary = engine.export_model(
                model, target, int8=int8, test=test, report=report, estimate=estimate
            )
            packed = target.with_suffix(".zip")
            with ZipFile(packed, "w") as archive:  # weights barely compress
                for path in sorted(target.rglob("*")):
                    archive.write(path, path.relative_to(scratch))
            return summary, packed.replace(folder / f"{EXPORT}.zip")
    except OSError as error:
        raise TenshotError(
            f"The export could not be written ({error.strerror}); free some disk space."
        ) from error


def student(report: Report, folder: Path, messages: Messages) -> None:
    from . import engine

    teacher, test = engine.classifier_as_stored(folder), messages.project.entries().test_set
    result = train_and_compare(teacher, (folder, folder / STUDENT), messages.log(), test, report)
    (folder / STUDENT / COMPARISON).write_text(json.dumps(result), encoding="ascii")


def stored_comparison(folder: Path) -> Comparison | None:
    try:
        teacher, student, *rest = json.loads((folder / STUDENT / COMPARISON).read_bytes())
    except (OSError, ValueError):
        return None
    return Comparison(Standing(*teacher), Standing(*student), *rest)
