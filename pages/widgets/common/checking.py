"""Start the check of the examples, and show its progress."""

import streamlit as st

from core.evaluation.check import FOLDS, TOO_FEW, can_estimate
from core.workspace.entries import Entries
from core.workspace.project import Project

from . import session, steps, text, waiting


def offer(project: Project, entries: Entries, label: str) -> None:
    job = session.jobs().find(("check", project.id))
    if not can_estimate(entries.own_examples):
        steps.offer_examples(project, TOO_FEW)
    elif job and not job.ended.is_set():
        waiting.live(
            job, lambda: (job.progress.fraction, text.as_markdown(f"{job.progress.task}…"))
        )
    else:
        if job and job.error and not job.cancelled:
            text.error(job.error)
        st.button(
            label,
            icon=":material/fact_check:",
            help=f"It trains {FOLDS} times, and each time tests on examples that it left out.",
            on_click=lambda: session.jobs().check(project),
        )
