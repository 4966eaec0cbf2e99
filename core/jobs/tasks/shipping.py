"""Export a run's model, pack it, or train its student."""

import json
import threading
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from ...disk import disk_errors, staging, write_whole
from ...evaluation.scores import split_overlap
from ...model.classifier import Classifier
from ...model.folder import zipped
from ...progress import Report
from ...ship.student import Answer, train_and_compare
from ...workspace.entries import Entries
from ...workspace.messages import MessageLog
from ...workspace.runs import RunModel
from ..results import STUDENT_FOLDER, ExportRequest, PackedExport, comparison_file
from .loaded import loaded_model

EXPORT = "tenshot-export"

_exporting = threading.Lock()  # torch traces one graph at a time


def export(report: Report, device: str, request: ExportRequest) -> PackedExport:
    """Export a run's model, and zip it into the run's folder."""
    from ...ship.export import export_model  # ONNX's libraries load on first use

    model, folder, name = loaded_model(request.run, device), request.run.folder, f"{EXPORT}.zip"
    with (
        _exporting,
        disk_errors("The export could not be written"),
        staging(folder) as scratch,
        TemporaryDirectory(dir=scratch) as unpacked,
        ZipFile(scratch / name, "w") as archive,  # weights barely compress
    ):
        target = Path(unpacked, EXPORT)
        summary = export_model(
            model,
            target,
            int8=request.int8,
            test=request.tests.fair_test_set,
            test_annotations=request.tests.test_annotations,
            report=report,
            estimate=request.estimate,
            new_names=request.new_names,
            model_written=_model_written(request.tests, model),
        )
        for path in sorted(target.rglob("*")):
            archive.write(path, path.relative_to(unpacked))
    return PackedExport(summary, folder / name)


def zipped_model(report: Report, device: str, run: RunModel, replies: Mapping[str, str]) -> bytes:
    with (
        disk_errors("The model could not be packed"),
        TemporaryDirectory(dir=run.folder) as scratch,
    ):
        loaded_model(run, device).save(scratch)
        return zipped(Path(scratch), replies=replies)


def student(
    report: Report, device: str, run: RunModel, messages: MessageLog, new_names: Mapping[str, str]
) -> None:
    teacher, entries = loaded_model(run, device), messages.project.entries()
    folders = run.folder, run.folder / STUDENT_FOLDER
    result = train_and_compare(teacher, folders, messages.log(), entries.fair_test_set, report)

    def renamed(answer: Answer) -> Answer:
        return [(new_names.get(intent, intent), confidence) for intent, confidence in answer]

    answers = [(label, renamed(first), renamed(second)) for label, first, second in result.answers]
    result = result._replace(answers=answers, model_written=_model_written(entries, teacher))
    result = result.at(teacher.recipe.strictness)
    with disk_errors("The student's figures could not be saved"):
        for outdated in folders[1].glob("comparison*.json"):
            outdated.unlink()
        write_whole(comparison_file(run), json.dumps(result).encode())


def _model_written(entries: Entries, model: Classifier) -> int:
    return entries.count_model_written(split_overlap(entries.fair_test_set, model.learned)[0])
