"""Make and download a run's export and its student."""

from functools import partial
from typing import Literal

import streamlit as st

from core.jobs.interface import STUDENT, stored_comparison, tasks
from core.model.folder import store_strictness, zipped
from core.ship.student import ModelFigures, StudentComparison
from core.workspace.checks import stored_check
from core.workspace.entries import Entries
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.runs import Run, fingerprint

from ..common import session, steps, text, waiting


def model_download(
    run: Run, label: str, kind: Literal["secondary", "tertiary"] = "secondary"
) -> None:
    data, icon = partial(zipped, run.folder), ":material/download:"
    st.download_button(label, data, "tenshot-model.zip", type=kind, icon=icon, on_click="ignore")


def export(project: Project, run: Run, entries: Entries) -> None:
    int8 = st.toggle(
        "Round to int8, for speed",
        help="Smaller, and somewhat faster. Tenshot measures the cost, and refuses if it is 0.3 "
        "points of accuracy or more. A doubtful message’s confidence can move by 0.1 to 0.2.",
    )
    jobs, slot = session.jobs(), ("export", run.key)
    version = int8, run.strictness(), fingerprint(entries.test_set)
    job = jobs.find(slot, version)
    if job and waiting.finished(job):
        summary, packed = job.result()
        st.success(text.as_markdown(" ".join(summary.sentences()) or "The export is ready."))
        st.download_button(
            f"Download the export ({packed.stat().st_size / 1e6:.0f} MB)",
            packed.read_bytes,
            packed.name,
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )
    elif job is None or job.ended.is_set():

        def start() -> None:
            arguments = run.folder, int8, entries.test_set, _estimate(project, run)
            jobs.start(slot, version, project.device(), tasks.export, *arguments)

        st.button("Export", type="primary", icon=":material/inventory_2:", on_click=start)
        if not entries.test_set:
            st.caption("Add a test set on the Quality page, and the card will give its score.")


def student(project: Project, run: Run) -> None:
    messages, jobs, slot = MessageLog(project), session.jobs(), ("student", run.key)
    job = jobs.find(slot, run.key)
    if job and not waiting.finished(job) and not job.ended.is_set():
        return
    comparison = stored_comparison(run.folder)
    if comparison:
        _compare(comparison.at(run.strictness()))

    def start() -> None:
        jobs.start(slot, run.key, project.device(), tasks.student, run.folder, messages)

    def download() -> bytes:
        store_strictness(run.folder / STUDENT, run.strictness())
        return zipped(run.folder / STUDENT, "tenshot-student")

    with st.container(horizontal=True):
        if comparison:
            name, icon = "tenshot-student.zip", ":material/download:"
            st.download_button("Download the student", download, name, icon=icon, on_click="ignore")
        if messages.size().distinct:
            label = "Train it again" if comparison else "Train the student"
            st.button(label, icon=":material/school:", on_click=start)
        elif not comparison:
            steps.link(steps.DISCOVER, "Add messages in Discover first", primary=False)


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


def _estimate(project: Project, run: Run) -> str | None:
    stored = stored_check(project, run.strictness())
    if stored is None or not stored.is_of(run.fingerprint, run.recipe):
        return None
    scores, (low, high) = stored.check.scores, stored.check.handled_interval
    mistakes = " ".join(f"{name}: {share:.0%}." for name, share in scores.mistakes.items())
    return (
        f"Handled right: an estimated {scores.handled:.0%} (probably {low:.0%} to {high:.0%}). "
        f"{mistakes} Cross-validation on the examples gave these, and real traffic is usually harder."
    )
