"""Make and download a run's export and its student."""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from core.evaluation.check import Check
from core.jobs.interface import STUDENT, Export, stored_comparison, tasks
from core.model.folder import rezipped, store_strictness, zipped
from core.ship.card import flattery
from core.ship.student import ModelFigures, StudentComparison
from core.workspace.checks import stored_check
from core.workspace.entries import Entries
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import session, steps, text, waiting

DOWNLOAD = ":material/download:"


def download(
    label: str,
    data: bytes | Callable[[], bytes],
    name: str,
    kind: Literal["primary", "secondary", "tertiary"] = "secondary",
) -> None:
    st.download_button(label, data, name, type=kind, icon=DOWNLOAD, on_click="ignore")


def trained_model(run: Run, entries: Entries) -> None:
    def packed() -> bytes:
        return zipped(run.folder, replies=entries.replies_for(run))

    download("Or the trained model as it is", packed, "tenshot-model.zip", "tertiary")


def export(project: Project, run: Run, entries: Entries) -> None:
    jobs, slot = session.jobs(), ("export", run.key)
    job = jobs.find(slot, run.key)  # whatever it was started with, so that it is always found again
    made: Export | None = job.result() if job and waiting.finished(job) else None
    if job and not job.ended.is_set():
        return
    was_int8 = bool(made and made.summary.int8_cost)
    above, row = st.container(), st.container(horizontal=True, vertical_alignment="center")
    button = row.container(width="content")
    int8 = row.toggle(
        "Smaller file",
        was_int8,
        help="Keeps only rounded weights (int8), so a close call gets no second, exact reading, and "
        "its confidence can move by 0.1 to 0.2. Tenshot measures the cost, and refuses if it is 0.3 "
        "points of accuracy or more.",
    )

    def start() -> None:
        arguments = run.folder, int8, entries, _estimate(project, run), entries.new_names(run)
        jobs.start(slot, run.key, project.device(), tasks.export, *arguments)

    wanted = int8, run.strictness(), entries.test_set, entries.new_names(run)
    if made and wanted == (was_int8, made.strictness, made.test_set, made.new_names):
        above.caption(
            text.as_markdown(" ".join(["The export is ready.", *made.summary.sentences()]))
        )
        with button:
            download(
                f"Download the export ({made.packed.stat().st_size / 1e6:.0f} MB)",
                lambda: rezipped(made.packed, entries.replies_for(run)),
                made.packed.name,
                "primary",
            )
    else:
        button.button("Export", type="primary", icon=":material/inventory_2:", on_click=start)


def student(project: Project, run: Run, entries: Entries) -> None:
    messages, jobs, slot = MessageLog(project), session.jobs(), ("student", run.key)
    job = jobs.find(slot, run.key)

    def start() -> None:
        arguments = run.folder, messages, entries.new_names(run)
        jobs.start(slot, run.key, project.device(), tasks.student, *arguments)

    def packed() -> bytes:
        store_strictness(run.folder / STUDENT, run.strictness())
        return zipped(run.folder / STUDENT, "tenshot-student", entries.replies_for(run))

    with st.expander("Make a tiny model", expanded=job is not None, icon=":material/school:"):
        st.markdown(
            "A **student** of a few MB learns to copy your classifier from real messages. "
            "It is faster, and less accurate."
            + " Of your entities, it finds only the values that it was shown."
            * bool(run.recipe.annotations.marked)
        )
        if job and not waiting.finished(job) and not job.ended.is_set():
            return
        if comparison := stored_comparison(run.folder):
            _compare(comparison.at(run.strictness()))
        with st.container(horizontal=True):
            if comparison:
                download("Download the student", packed, "tenshot-student.zip")
            if messages.size().distinct:
                st.button("Train it again" if comparison else "Train the student", on_click=start)
            elif not comparison:
                steps.link(steps.DISCOVER, "Add messages in Discover first", primary=False)


def check_of(project: Project, run: Run) -> Check | None:
    """The quality check, if it was of this run's examples and recipe."""
    stored = stored_check(project, run.strictness())
    return stored.check if stored and stored.is_of(run.fingerprint, run.recipe) else None


def _compare(result: StudentComparison) -> None:
    def cells(one: ModelFigures) -> dict[str, str | None]:
        def share(value: float | None) -> str | None:
            return None if value is None else f"{value:.1%}"

        refused = one.off_topic_refused
        return {
            "**Handled right**": share(one.handled),
            "Wrong answers": share(one.wrong),
            "Good messages refused": share(one.refused),
            "Off-topic answered": share(None if refused is None else 1 - refused),
            "Size": f"{one.megabytes:.1f} MB",
            "Messages a second": f"{one.texts_per_second:,.0f}",
        }

    teacher, small = cells(result.teacher), cells(result.student)
    rows = "".join(
        f"| {name} | {cell} | {small[name]} |\n" for name, cell in teacher.items() if cell
    )
    st.markdown(f"| | Your classifier | The student |\n|---|--:|--:|\n{rows}")
    source = "messages that it never saw" if result.teacher.handled is None else "the test set"
    st.caption(
        f"It learned from {text.counted(result.messages, 'message')}, and agrees with its teacher on "
        f"{result.agreement:.0%} of {source}. It needs thousands to come close."
    )
    if result.model_written:
        st.caption(flattery(result.model_written, len(result.answers)))


def _estimate(project: Project, run: Run) -> str | None:
    if (check := check_of(project, run)) is None:
        return None
    scores, (low, high) = check.scores, check.handled_interval
    mistakes = " ".join(f"{name}: {share:.0%}." for name, share in scores.mistakes.items())
    return (
        f"Handled right: an estimated {scores.handled:.0%} (probably {low:.0%} to {high:.0%}). "
        f"{mistakes} Cross-validation on the examples gave these, and real traffic is usually harder."
    )
