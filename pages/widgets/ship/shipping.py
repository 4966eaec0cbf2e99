"""Make and download a run's export and its student."""

from functools import partial

import streamlit as st

from core.evaluation.measurement import TEST_SET, Measurement
from core.jobs.results import STUDENT_FOLDER, ExportRequest, PackedExport, stored_comparison
from core.jobs.task_names import tasks
from core.model.folder import rezipped, store_strictness, zipped
from core.ship.card import flattery
from core.ship.student import ModelFigures, StudentComparison
from core.workspace.entries import TEST, Entries
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.releases import list_releases, unpin
from core.workspace.runs import Run

from ..common import controls, session, steps, text, waiting


def offer_trained_model(project: Project, run: Run, entries: Entries) -> None:
    jobs, device = session.jobs(), project.device()

    def packed() -> bytes:
        key, arguments = ("zipped", run.key), (run.model, entries.replies_for(run))
        try:
            return jobs.start(key, device, tasks.zipped_model, *arguments).result()
        finally:
            jobs.forget(key)  # or the job would hold the whole model in memory

    controls.download("Or the trained model as it is", packed, "tenshot-model.zip", type="tertiary")


def offered_run(project: Project) -> Run | None:
    """Return the pinned version, unless the user has chosen the open run here."""
    run, releases = session.open_run(project), list_releases(project)
    if not (run and releases and (release := releases[0].release)):
        if run:
            steps.name_run(project, run)
        return run
    pinned = releases[0]
    options = {
        f"Pinned: {text.as_name(release.name)}": pinned,
        f"Run {run.number}, as it is now": run,
    }
    with controls.row():
        if pinned.model == run.model:
            st.caption(
                text.as_markdown(f"This is the pinned version, {pinned.title}."), width="content"
            )
            chosen = None
        else:
            chosen = controls.view_switch("Version", options)
        with st.popover("Unpin", type="tertiary", key=f"unpin_{release.id}"):
            forget, done = partial(unpin, project, release), f"Unpinned {pinned.title}."
            controls.button("Yes, forget this version", forget, release.id, done=done)
    return options[chosen] if chosen else pinned


def export_request(
    entries: Entries, run: Run, measurement: Measurement | None, *, int8: bool
) -> ExportRequest:
    tests = Entries({key: row for key, row in entries.by_id.items() if row.part == TEST})
    # The export scores itself on the test set, so it is told only a score from another source.
    estimate = measurement.sentences() if measurement and measurement.source != TEST_SET else None
    return ExportRequest(run.model, int8, tests, estimate, entries.new_names(run))


def start_export(run: Run, request: ExportRequest) -> None:
    session.start(("export", run.key), tasks.export, request)


def offer_export(run: Run, entries: Entries, measurement: Measurement | None) -> None:
    job = session.jobs().find(("export", run.key))  # with any inputs, as one may be under way
    if waiting.is_running(job):
        return
    made: PackedExport | None = job.value if job else None
    was_int8 = bool(made and made.summary.int8_cost)
    above, row = st.container(), controls.row()
    button = row.container(width="content")
    int8 = row.toggle(
        "Smaller file",
        was_int8,
        help="Keeps only rounded weights (int8), so a close call gets no second, exact reading, and "
        "its confidence can move by 0.1 to 0.2. Tenshot measures the cost, and refuses if it is 0.3 "
        "points of accuracy or more.",
    )
    request = export_request(entries, run, measurement, int8=int8)
    if job and made and job.inputs == (request,):
        above.caption(
            text.as_markdown(" ".join(["The export is ready.", *made.summary.sentences()]))
        )
        with button:
            controls.download(
                f"Download the export ({made.packed.stat().st_size / 1e6:.0f} MB)",
                lambda: rezipped(made.packed, entries.replies_for(run)),
                made.packed.name,
                type="primary",
            )
    else:
        with button:
            start = partial(start_export, run, request)
            controls.button("Export", start, type="primary", icon=":material/inventory_2:")


def offer_student(project: Project, run: Run, entries: Entries) -> None:
    messages, key = MessageLog(project), ("student", run.key)
    job, names = session.jobs().find(key), entries.new_names(run)
    start = partial(session.start, key, tasks.student, run.model, messages, names)

    def packed() -> bytes:
        store_strictness(run.folder / STUDENT_FOLDER, run.strictness())
        return zipped(run.folder / STUDENT_FOLDER, "tenshot-student", entries.replies_for(run))

    with st.expander("Make a tiny model", expanded=job is not None, icon=":material/school:"):
        st.markdown(
            "A **student** of a few MB learns to copy your classifier from real messages. "
            "It is faster, and less accurate."
            + " Of your entities, it finds only the values that it was shown."
            * bool(run.recipe.annotations.marked)
        )
        if waiting.is_running(job):
            return
        if comparison := stored_comparison(run.model):
            _compare(comparison.at(run.strictness()))
        with st.container(horizontal=True):
            if comparison:
                controls.download("Download the student", packed, "tenshot-student.zip")
            if messages.size().distinct:
                controls.button("Train it again" if comparison else "Train the student", start)
            elif not comparison:
                steps.link(steps.IMPROVE, "Add messages on Improve first", primary=False)


def _compare(result: StudentComparison) -> None:
    def cells(figures: ModelFigures) -> dict[str, str | None]:
        def share(value: float | None) -> str | None:
            return None if value is None else f"{value:.1%}"

        refused = figures.off_topic_refused
        return {
            "**Handled right**": share(figures.handled),
            "Wrong answers": share(figures.wrong),
            "Good messages refused": share(figures.refused),
            "Off-topic answered": share(None if refused is None else 1 - refused),
            "Size": f"{figures.megabytes:.1f} MB",
            "Messages a second": f"{figures.texts_per_second:,.0f}",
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
