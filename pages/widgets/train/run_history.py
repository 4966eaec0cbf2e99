"""List a project's runs with their scores, to reopen one, compare two or delete one."""

from datetime import datetime

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import TenshotError
from core.workspace.entries import Entries
from core.workspace.project import Project
from core.workspace.releases import list_releases
from core.workspace.runs import Run, Status

from ..common import controls, session, text
from ..common.measuring import ScoredRun, score_run
from . import comparison

WORDS = {Status.ACTIVE: "training", Status.DONE: "finished"}


def show(project: Project, runs: list[Run], opened: Run | None, entries: Entries) -> None:
    # The label never changes, or the list would fold up after each deletion.
    panel = st.expander("All runs", icon=":material/history:", key="run_history", on_change="rerun")
    with panel:
        st.caption(f"{text.counted(len(runs), 'run')}, taking {text.megabytes(runs)} on disk.")
        pinned = {version.key: version for version in reversed(list_releases(project))}
        slots = {
            run.key: _row(run, bool(opened and run.key == opened.key), pinned.get(run.key))
            for run in runs
        }
        if not entries.test_set:
            st.caption("Add a test set on Test, and every run is scored on it here.")
            return
        if not panel.open:  # scoring may have to load every run's model
            return
        scored: dict[int, ScoredRun] = {}
        previous = None
        for run in reversed(runs):
            if run.status == Status.DONE:
                with slots[run.key]:
                    try:
                        scored[run.number] = score_run(run, entries)
                    except TenshotError as error:
                        st.caption("It cannot be scored.", help=text.as_markdown(str(error)))
                        continue
                    _score(scored[run.number], previous)
                    previous = scored[run.number]
        if len(scored) > 1:
            _compare_any(scored)


def _row(run: Run, is_open: bool, pinned: Run | None) -> DeltaGenerator:
    """Show a run, and return the place for its score, which is filled once its model has answered."""
    when = datetime.fromtimestamp(run.started).strftime("%d %b %Y, %H:%M")
    encoder = run.recipe.encoder.replace("\\", "/").rpartition("/")[2]
    facts = f"{when} · {encoder} · seed {run.recipe.seed} · {text.megabytes([run])}"
    about, score, actions = st.columns([4, 4, 2.6], vertical_alignment="center")
    about.html(
        f"<b>Run {run.number}</b> {WORDS.get(run.status, run.status)}"
        f'<div class="faint">{text.typed(facts)}</div>'
    )
    with actions.container(
        horizontal=True, vertical_alignment="center", horizontal_alignment="right"
    ):
        if is_open:
            st.badge("Open now", color="violet")
        elif run.status == Status.DONE:
            st.button("Reopen", key=f"open_{run.key}", on_click=session.reopen, args=[run])
        with st.popover("Delete", disabled=run.status == Status.ACTIVE, key=f"menu_{run.key}"):
            if pinned:
                st.markdown(text.as_markdown(f"The pinned version {pinned.title} goes with it."))
            label, done = f"Yes, delete run {run.number}", f"Run {run.number} was deleted."
            controls.button(label, run.delete, run.key, done=done, type="primary")
    return score


def _score(scored: ScoredRun, previous: ScoredRun | None) -> None:
    if not scored.scores:
        st.caption("It learned from every test message.")
        return
    below = f"of {text.counted(scored.scores.rows, 'test message')}"
    if previous and (change := comparison.change(previous, scored)):
        below = f"{change.points} from run {previous.run.number}"
        if len(change.rows) < max(len(scored.fair), len(previous.fair)):
            below += f", on the {len(change.rows):,} messages that neither learned from"
        if previous.run.strictness() != scored.run.strictness():
            below += ", at the same strictness"
    st.html(f'<b>{scored.scores.handled:.1%}</b> handled right<div class="faint">{below}</div>')


def _compare_any(scored: dict[int, ScoredRun]) -> None:
    with st.expander("Compare two runs", type="compact"):
        left, right = st.columns(2, gap="large")
        numbers = list(reversed(scored))
        first = left.selectbox("Before", numbers, index=1, format_func="Run {}".format)
        second = right.selectbox("After", numbers, format_func="Run {}".format)
        comparison.show(scored[first], scored[second], "chosen")
