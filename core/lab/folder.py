"""Run experiments in this process, keeping each finished trial in a folder."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..disk import disk_errors, write_whole
from ..errors import TenshotError
from ..progress import Progress, Report
from .experiment import Trial
from .outcome import Outcome

SUFFIX = ".run-2.json"  # the number is the format's version


def finished(trials: Sequence[Trial], folder: Path | None) -> dict[str, Outcome]:
    paths = {trial.key: folder / f"{trial.key}{SUFFIX}" for trial in trials} if folder else {}
    try:
        return {
            k: Outcome.from_json(path.read_text()) for k, path in paths.items() if path.exists()
        }
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise TenshotError(f"A run in “{folder}” is damaged; choose another folder.") from error


def run_all(
    trials: Sequence[Trial], folder: Path | None, device: str, report: Report
) -> dict[str, Outcome]:
    """Return each trial's outcome by its key. Those that the folder holds are not run again."""
    from ..encoder.cache import CachedEncoder
    from ..encoder.encoder import load_encoder
    from .trial import run_trial

    cache = lru_cache(1)(
        lambda name, aware: CachedEncoder(load_encoder(name, device, report, intent_aware=aware))
    )
    outcomes = finished(trials, folder)
    for number, trial in enumerate(trials, 1):
        if trial.key in outcomes:
            continue

        def numbered(event: Progress, number: int = number) -> None:
            report(replace(event, task=f"Run {number} of {len(trials)}: {event.task}"))

        encoder = cache(trial.recipe.encoder, trial.recipe.intent_aware)
        outcomes[trial.key] = run_trial(trial, encoder, numbered)
        if folder:
            write(folder / f"{trial.key}{SUFFIX}", outcomes[trial.key].to_json().encode())
    return outcomes


def write(path: Path, content: bytes) -> None:
    with disk_errors(f"“{path.parent}” cannot be written to", "choose another folder"):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)
