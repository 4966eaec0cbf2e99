"""Wait for a worker, saying what it is doing."""

from functools import partial
from typing import Any

import streamlit as st

from core.augment.variant import Variant
from core.examples.example import Example
from core.progress import Progress
from core.training.recipe import Recipe
from core.workspace import tasks
from core.workspace.project import Project
from core.workspace.worker import Job, Result

from . import session, text

POLL_SECONDS = 0.15
MAX_PREPARED = 300  # examples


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
        slot.progress(job.progress.fraction, describe(job.progress))
    slot.empty()
    if job.cancelled:  # dropped by another tab that shared it
        st.rerun()
    return job.result()


def supersede(name: str, job: Job[Any]) -> None:
    latest: dict[str, Job[Any]] = st.session_state.setdefault("jobs", {})
    if latest.setdefault(name, job) is not job:
        session.studio().abandon(latest[name])
        latest[name] = job


def finished(job: Job[Any]) -> bool:
    """Show a long job's progress, with a way to cancel it. The page runs again when it ends."""
    if not job.ended.is_set():
        _live(job)
    elif job.error and not job.cancelled:
        text.error(job.error)
    return job.ended.is_set() and job.error is None


@st.fragment(run_every=0.4)
def _live(job: Job[Any]) -> None:
    if job.ended.is_set():
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(job.progress.fraction, "Stopping…" if job.cancelled else describe(job.progress))
        stop = partial(session.studio().abandon, job)
        st.button("Cancel", key=f"cancel_{job.number}", disabled=job.cancelled, on_click=stop)
    st.caption("You can leave this page; the work goes on.")


def variants(examples: list[Example], recipe: Recipe) -> list[Variant]:
    studio = session.studio()
    wait_for(studio.preview(tasks.download, recipe.encoder))
    return wait_for(studio.preview(tasks.variants, examples, recipe), replaces="variants")


def prepare_variants(project: Project, examples: list[Example]) -> None:
    """Write a small project's while its examples are being read, unless that needs a download."""
    if 0 < len(examples) <= MAX_PREPARED and (recipe := project.recipe()).encoder == Recipe.encoder:
        supersede("variants", session.studio().preview(tasks.variants, examples, recipe))


def prepare_map(examples: list[Example], written: list[Variant], recipe: Recipe) -> None:
    """Draw it while the variants are being read. After a rejection, its vectors still serve."""
    supersede("map", session.studio().preview(tasks.augmentation_map, examples, written, recipe))
