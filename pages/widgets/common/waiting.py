"""Wait for a worker, saying what it is doing."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from core.augment.variant import Variant, accepted
from core.discovery.findings import Findings
from core.evaluation.answer_cache import stored_answers
from core.examples.example import Example, page_by_page
from core.jobs.job import Job, Result
from core.jobs.manager import Arguments, Task
from core.jobs.results import VariantPreview
from core.jobs.task_names import tasks
from core.maps.layout import MAX_MAPPED_EXAMPLES, AugmentationMap, mapped_examples
from core.model.prediction import Prediction
from core.progress import Progress
from core.recipe import Recipe
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.runs import Run

from . import controls, session, text

POLL_SECONDS = 0.15
MAX_AT_ONCE = 300  # examples whose variants are all written before any is shown


def describe(event: Progress) -> str:
    unit = " MB" if event.task.startswith("Downloading") else ""
    count = f" {event.done:,} of {event.total:,}{unit}" if event.total else ""
    return text.as_markdown(f"{event.task}…{count}")


def wait_for(job: Job[Result], replaces: str | None = None) -> Result:
    """Show progress until the result is in. An older job under the name `replaces` is dropped."""
    if replaces:
        supersede(replaces, job)
    slot = st.empty()
    while not job.ended.wait(POLL_SECONDS):
        slot.progress(*_status(job.progress))
    slot.empty()
    if job.cancelled:  # dropped by another tab that shared it
        st.rerun()
    return job.result()


def result_of(
    task: Task[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Result:
    return wait_for(session.preview(task, *args, **kwargs))


def for_encoder(recipe: Recipe) -> None:
    """Wait until the recipe's encoder is downloaded."""
    wait_for(session.jobs().download(recipe.encoder))


def supersede(name: str, job: Job[Any]) -> None:
    """Cancel the job that this tab last had under the name, as nobody waits for it any more."""
    latest: dict[str, Job[Any]] = st.session_state.setdefault("jobs", {})
    if latest.setdefault(name, job) is not job:
        latest[name].cancel()
        latest[name] = job


def is_running(job: Job[Any] | None, **options: Any) -> bool:
    """Show a long job's progress or its error, and return whether it is still under way."""
    if job and not job.ended.is_set():
        show_progress(job, **options)
        return True
    if job and job.error and not job.cancelled:
        text.error(job.error)
    return False


def _status(event: Progress) -> tuple[float, str]:
    return event.fraction, describe(event)


def show_progress(
    job: Job[Any],
    status: Callable[[Progress], tuple[float, str]] = _status,
    details: Callable[[], None] = lambda: None,
    cancel: Callable[[], None] | None = None,
    seconds: float = 0.5,
) -> None:
    """Show a bar with Cancel, and `details` below, until the job ends and the page runs again.

    `status` turns the job's latest event into the bar's share and label.
    """

    @st.fragment(run_every=seconds)
    def draw() -> None:
        if job.ended.is_set():
            st.rerun()
        share, label = status(job.progress)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.progress(min(1.0, share), "Stopping…" if job.cancelled else label)
            controls.button("Cancel", cancel or job.cancel, job, disabled=job.cancelled)
        details()
        st.caption("The work goes on if you leave this page.")

    draw()


@st.fragment(run_every=0.5)
def rerun_when(condition: Callable[[], bool]) -> None:
    if condition():
        st.rerun()


def answers(run: Run, rows: list[Example]) -> list[Prediction]:
    """Return a run's predictions at its strictness. Its model reads only the texts new to it."""
    texts = dict.fromkeys(row.text for row in rows)
    known = stored_answers(run.folder, texts, run.labels)
    if missing := [message for message in texts if message not in known]:
        known |= zip(missing, result_of(tasks.answer_batch, run.model, missing), strict=True)
    strictness = run.strictness()
    return [known[row.text].at(strictness) for row in rows]


def log_findings(project: Project, run: Run) -> tuple[Findings | None, bool]:
    """Return what the run finds in the log, and whether that is still being worked out."""
    if not (log := MessageLog(project).version(session.entries(project))).size.distinct:
        return None, False
    key = "discover", project.id
    start = partial(session.start, key, tasks.discover, run.model, log)
    if is_running(job := session.jobs().find(key, run.model, log) or start()):
        return None, True
    if job.error:
        controls.button("Go on reading the log", start, type="tertiary")
    return job.value, False


def all_variants(examples: list[Example], recipe: Recipe) -> VariantPreview:
    for_encoder(recipe)
    return wait_for(session.preview(tasks.variants, examples, recipe), replaces="variants")


def variants_of(wanted: list[Example], examples: list[Example], recipe: Recipe) -> VariantPreview:
    """Return at least the wanted examples' variants, or all of them if that takes no longer."""
    in_order, needed = page_by_page(list(dict.fromkeys(examples))), set(wanted)
    count = 1 + max(row for row, example in enumerate(in_order) if example in needed)
    if len(in_order) <= max(MAX_AT_ONCE, 2 * count):
        return all_variants(examples, recipe)
    device = session.project().device()
    whole: Job[VariantPreview] | None
    whole = session.jobs().find_preview(device, tasks.variants, examples, recipe)
    if whole and whole.value:
        return whole.result()
    for_encoder(recipe)
    job = session.preview(tasks.variants, examples, recipe, count)
    return wait_for(job, replaces="first variants")


def prepare_map(project: Project, examples: list[Example], preview: VariantPreview) -> None:
    """Start on the map before its page opens, and on the variants if it lacks most of them."""
    recipe, drawn = session.recipe(project), preview.mapped if preview.is_complete else []
    supersede("map", map_job(examples, accepted(drawn, project.rejections()), recipe))
    if not preview.is_complete and len(examples) <= 2 * MAX_MAPPED_EXAMPLES:
        supersede("variants", whole := session.preview(tasks.variants, examples, recipe))
        rerun_when(whole.ended.is_set)


def prepare_variants(project: Project, examples: list[Example]) -> None:
    """Start on the variants before Augment opens, unless that needs a download."""
    if examples and (recipe := session.recipe(project)).encoder == Recipe.encoder:
        if len(examples) <= MAX_AT_ONCE:
            supersede("variants", session.preview(tasks.variants, examples, recipe))
        else:  # one example's, which has the encoder read all that the first page needs
            supersede("first variants", session.preview(tasks.variants, examples, recipe, 1))


def map_job(examples: list[Example], drawn: list[Variant], recipe: Recipe) -> Job[AugmentationMap]:
    return session.preview(tasks.augmentation_map, mapped_examples(examples), drawn, recipe)
