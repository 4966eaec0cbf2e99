"""A whole project in one file: a zip of JSON and safetensors, to take to another computer."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from ..errors import TenshotError
from ..evaluation.check import Check
from ..examples.bundle import ZIP_ERRORS, open_zip
from ..examples.documents import parse_json
from ..examples.example import Example
from ..examples.limits import check_size
from ..lab.experiment import Experiment
from ..lab.outcome import Outcome
from ..lab.results import standings
from ..model.folder import FILES, MANIFEST, read_manifest
from ..training.recipe import Recipe
from .checks import StoredCheck, store_check, stored_check
from .database import Database
from .entries import PARTS, Edit, Entry
from .experiments import add_experiment, list_experiments
from .messages import Messages
from .project import Project
from .projects import create_project, delete_project
from .runs import Run, Status, begin_run, list_runs
from .story import Story

FORMAT = "tenshot-project"
VERSION = 3
SUFFIX = ".tenshot"
CONTENTS = "project.json"


def export_project(project: Project, target: IO[bytes], *, with_runs: bool = True) -> None:
    runs = [run for run in reversed(list_runs(project)) if run.status == Status.DONE and with_runs]
    checked = stored_check(project)
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "name": project.name,
        "settings": {k: v for k, v in project.settings().items() if k != "device"},
        "entries": list(project.entries().by_id.values()),
        "rejections": sorted(project.rejections()),
        "messages": Messages(project).log(),
        "dismissed": Messages(project).dismissed(),
        "runs": len(runs),
        "check": checked and [checked.check.to_json(), checked.fingerprint],
        "experiments": [
            [one.title, one.started, one.plan().to_json(), one.rows()]
            for one in reversed(list_experiments(project))
        ],
    }
    with _disk_errors(), ZipFile(target, "w") as archive:
        archive.writestr(CONTENTS, json.dumps(contents), ZIP_DEFLATED)
        for index, run in enumerate(runs):
            record = {
                "started": run.started,
                "recipe": asdict(run.recipe),
                "examples": run.examples(),
                "story": run.story().to_json(),
            }
            archive.writestr(f"runs/{index}/run.json", json.dumps(record))
            for name in (MANIFEST, *FILES):
                archive.write(run.folder / name, f"runs/{index}/{name}")


def import_project(database: Database, source: IO[bytes], name: str | None = None) -> Project:
    """Always a new project, and none at all if any part of the file is bad."""
    project = None
    try:
        packed_size = source.seek(0, os.SEEK_END)
        archive = open_zip(source)
        # Weights are stored as they are, so only what grows on unpacking counts against the limit.
        check_size(sum(member.file_size for member in archive.infolist()) - packed_size)
        contents = _read_json(archive, CONTENTS)
        _check_format(contents)
        entries = [Entry(*row) for row in contents["entries"]]
        if any(entry.part not in PARTS for entry in entries):
            raise ValueError("unknown part")
        project = create_project(database, name or contents["name"])
        project.apply(Edit("importing the project", added=entries))
        project.change_settings(**contents["settings"])
        project.set_rejected([(str(a), str(b)) for a, b in contents["rejections"]], True)
        Messages(project).add(contents.get("messages", {}))  # from version 3 on
        Messages(project).set_dismissed(contents.get("dismissed", []))
        if checked := contents["check"]:
            store_check(project, StoredCheck(Check.from_json(checked[0]), str(checked[1])))
        for experiment in contents.get("experiments", []):  # version 1 has none
            _import_experiment(project, *experiment)
        for index in range(contents["runs"]):
            _import_run(project, archive, f"runs/{index}")
    except (TenshotError, *ZIP_ERRORS, LookupError, TypeError, AttributeError) as error:
        if project:
            delete_project(project)
        if isinstance(error, TenshotError):
            raise
        raise TenshotError(
            f"The file is damaged or is not a {SUFFIX} project; export the project again. "
            "A file of examples goes on the Examples page."
        ) from error
    return project


def duplicate_project(project: Project) -> Project:
    with _disk_errors(), TemporaryFile(dir=project.database.home) as scratch:
        export_project(project, scratch)
        return import_project(project.database, scratch, f"{project.name} copy")


def _check_format(contents: dict[str, Any]) -> None:
    if contents["format"] != FORMAT:
        raise ValueError("another format")
    if contents["version"] > VERSION:
        raise TenshotError(
            f"The project file has format version {contents['version']}, from a newer Tenshot "
            f"than this one, which reads version {VERSION}; upgrade Tenshot."
        )


def _import_experiment(
    project: Project, title: str, started: float, stored: str, rows: list[tuple[int, int, str]]
) -> None:
    """An unfinished one arrives stopped: a file must not start work."""
    plan = Experiment.from_json(stored)
    outcomes = {plan.trials[c][s].key: Outcome.from_json(outcome) for c, s, outcome in rows}
    standings(plan, outcomes)  # fails if the two do not fit together
    status = Status.DONE if len(outcomes) == len(plan.queue) else Status.CANCELLED
    add_experiment(project, str(title), plan, status, float(started)).add(outcomes)


def _import_run(project: Project, archive: ZipFile, prefix: str) -> None:
    record = _read_json(archive, f"{prefix}/run.json")
    examples = [Example(str(text), str(intent)) for text, intent in record["examples"]]
    story = Story.from_json(record["story"])
    run, lock = begin_run(
        project, examples, Recipe.from_dict(record["recipe"]), float(record["started"])
    )
    try:
        _unpack_model(archive, prefix, run)
        run.finish(Status.DONE, story)
    finally:
        lock.release()


def _unpack_model(archive: ZipFile, prefix: str, run: Run) -> None:
    """Only the names that a model has are looked up, so the archive chooses no path."""
    with _disk_errors():
        run.folder.mkdir()
        for name in (MANIFEST, *FILES):
            with (
                archive.open(f"{prefix}/{name}") as packed,
                Path(run.folder, name).open("wb") as file,
            ):
                shutil.copyfileobj(packed, file)
                file.flush()
                os.fsync(file.fileno())
    read_manifest(run.folder)


def _read_json(archive: ZipFile, name: str) -> Any:
    size = archive.getinfo(name).file_size
    check_size(size)
    return parse_json(archive.open(name).read(size + 1).decode(), name, numbers_as_text=False)


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TenshotError(
            f"The project's files could not be copied ({error.strerror}); "
            "free some disk space, or delete old runs."
        ) from error
