"""Pack a whole project into one zip of JSON and safetensors, and unpack it."""

import json
import os
import shutil
from dataclasses import asdict, replace
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from ..disk import disk_errors, staging
from ..errors import TenshotError
from ..evaluation.check import Check
from ..evaluation.renaming import stored_renames
from ..examples.example import Example
from ..examples.limits import check_size
from ..formats.bundle import ZIP_ERRORS, open_zip
from ..formats.documents import parse_json
from ..formats.into.content import Baseline
from ..formats.into.files import BOTS
from ..formats.reading import Original
from ..lab.experiment import Experiment
from ..lab.outcome import Outcome
from ..lab.results import standings
from ..labelling.labels import checked_labels
from ..model.folder import FILES, MANIFEST, read_manifest
from ..recipe import Recipe
from . import originals
from .checks import StoredCheck, store_check, stored_check
from .database import Database
from .entries import PARTS, TEST, Edit, Entry
from .experiments import add_experiment, list_experiments
from .history import TrainingHistory
from .messages import KEPT_DETAILS, MessageLog
from .project import Project
from .projects import create_project, delete_project
from .releases import list_releases, pin
from .runs import Release, Run, Status, begin_run, finished_runs

FORMAT = "tenshot-project"
VERSION = 8
SUFFIX = ".tenshot"
CONTENTS = "project.json"
NOT_COPIED = "The project's files could not be copied", "free some disk space, or delete old runs"


def export_project(
    project: Project, target: IO[bytes], *, with_runs: bool = True, with_originals: bool = True
) -> None:
    runs = finished_runs(project)[::-1] if with_runs else []
    entries, checked, keys = project.entries(), stored_check(project), [run.key for run in runs]
    files = originals.kept_files(project) if with_originals else []
    kept = [originals.load(project, file) for file in reversed(files)]
    contents = {
        "format": FORMAT,
        "version": VERSION,
        "name": project.name,
        "settings": {name: value for name, value in project.settings().items() if name != "device"},
        "entries": list(entries.by_id.values()),
        "renames": entries.renames,
        "rejections": sorted(project.rejections()),
        "messages": MessageLog(project).log(),
        "dismissed": MessageLog(project).dismissed(),
        "originals": [[file.format, file.name, *rest] for file, *rest in kept],
        "runs": len(runs),
        "releases": [
            [keys.index(run.key), run.release.name, run.labels, run.release.strictness]
            for run in reversed(list_releases(project))
            if run.release and run.key in keys
        ],
        "check": checked and [checked.check.to_json(), checked.fingerprint],
        "experiments": [
            [stored.title, stored.started, stored.plan().to_json(), stored.rows()]
            for stored in reversed(list_experiments(project))
        ],
    }
    with disk_errors(*NOT_COPIED), ZipFile(target, "w") as archive:
        archive.writestr(CONTENTS, json.dumps(contents), ZIP_DEFLATED)
        for index, file in enumerate(kept):
            archive.writestr(f"originals/{index}", file.original.data)
        for index, run in enumerate(runs):
            record = {
                "started": run.started,
                "recipe": asdict(run.recipe),
                "examples": run.examples(),
                "renames": run.renames,
                "story": run.history().to_json(),
            }
            archive.writestr(f"runs/{index}/run.json", json.dumps(record))
            for name in (MANIFEST, *FILES):
                archive.write(run.folder / name, f"runs/{index}/{name}")


def import_project(
    database: Database, source: IO[bytes], name: str | None = None, newest_seen: int | None = None
) -> Project:
    """Make a new project from the file; or, if any part of it is bad, none at all."""
    project = None
    try:
        packed_size = source.seek(0, os.SEEK_END)
        archive = open_zip(source)
        # Weights are stored as they are, so only what grows on unpacking counts against the limit.
        check_size(sum(member.file_size for member in archive.infolist()) - packed_size)
        contents = _read_json(archive, CONTENTS)
        _check_format(contents)
        entries = [Entry.from_row(row) for row in contents["entries"]]
        if any(entry.part not in PARTS for entry in entries):
            raise ValueError("unknown part")
        log = contents.get("messages", {})  # from version 3
        if contents["version"] < 8:  # a test message that is in the log may be from the old queue
            entries = [e._replace(is_picked=e.part == TEST and e.text in log) for e in entries]
        project = create_project(database, name or contents["name"], newest_seen)
        renames = stored_renames(contents.get("renames", []))  # from version 7
        project.apply(Edit("importing the project", added=entries, renames=renames))
        project.set_rejected([(str(a), str(b)) for a, b in contents["rejections"]], True)
        is_kept = bool(contents["settings"].get(KEPT_DETAILS))
        MessageLog(project).add(log, keep_details=is_kept)
        MessageLog(project).restore_dismissed(contents.get("dismissed", []))
        project.change_settings(**contents["settings"])  # after the log, as they list its files
        if checked := contents["check"]:
            store_check(project, StoredCheck(Check.from_json(checked[0]), str(checked[1])))
        for experiment in contents.get("experiments", []):  # version 1 has none
            _import_experiment(project, *experiment)
        for index, record in enumerate(contents.get("originals", [])):
            _import_original(project, _read(archive, f"originals/{index}"), *record)
        runs = [_import_run(project, archive, f"runs/{n}") for n in range(contents["runs"])]
        for index, *release in contents.get("releases", []):  # from version 8
            _import_release(project, runs[index], *release)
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


def duplicate_project(project: Project, newest_seen: int | None = None) -> Project:
    with disk_errors(*NOT_COPIED), TemporaryFile(dir=project.database.home) as scratch:
        export_project(project, scratch)
        return import_project(project.database, scratch, f"{project.name} copy", newest_seen)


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
    """Store an experiment. An unfinished one arrives stopped, as a file must not start work."""
    plan = Experiment.from_json(stored)
    outcomes = {plan.trials[c][s].key: Outcome.from_json(outcome) for c, s, outcome in rows}
    standings(plan, outcomes)  # fails if the two do not fit together
    status = Status.DONE if len(outcomes) == len(plan.queue) else Status.CANCELLED
    add_experiment(project, str(title), plan, status, float(started)).add(outcomes)


def _import_original(
    project: Project, data: bytes, kind: str, name: str, baseline: Any, renames: Any = ()
) -> None:
    if kind not in BOTS:
        raise ValueError("unknown platform")
    original, baseline = Original(kind, str(name), data), Baseline.from_stored(baseline)
    originals.store(project, originals.ImportedFile(original, baseline, stored_renames(renames)))


def _import_run(project: Project, archive: ZipFile, prefix: str) -> Run:
    record = _read_json(archive, f"{prefix}/run.json")
    examples = [Example(str(text), str(intent)) for text, intent in record["examples"]]
    history = TrainingHistory.from_json(record["story"])
    recipe, renames = Recipe.from_dict(record["recipe"]), stored_renames(record.get("renames", []))
    run, lock = begin_run(project, examples, recipe, float(record["started"]), renames)
    try:
        _unpack_model(archive, prefix, run)
        run.finish(Status.DONE, history)
    finally:
        lock.release()
    return run


def _import_release(project: Project, run: Run, name: str, rows: Any, strictness: float) -> None:
    labels = tuple(checked_labels(rows, {intent for _, intent, _ in rows}, keep_details=True))
    release = Release(0, str(name), replace(run.recipe, strictness=strictness).strictness)
    pin(project, replace(run, labels=labels, release=release), release.name)


def _unpack_model(archive: ZipFile, prefix: str, run: Run) -> None:
    """Copy a model's files by their known names, so that the archive chooses no path."""
    with disk_errors(*NOT_COPIED):
        run.folder.mkdir()
        with staging(run.folder) as scratch:
            for name in (MANIFEST, *FILES):
                with archive.open(f"{prefix}/{name}") as packed, (scratch / name).open("wb") as out:
                    shutil.copyfileobj(packed, out)
    read_manifest(run.folder)


def _read_json(archive: ZipFile, name: str) -> Any:
    return parse_json(_read(archive, name).decode(), name, numbers_as_text=False)


def _read(archive: ZipFile, name: str) -> bytes:
    size = archive.getinfo(name).file_size
    check_size(size)
    return archive.open(name).read(size + 1)
