"""A training run before, during and after."""

import streamlit as st

from core.examples.example import Example
from core.examples.log import log_outcome
from core.figures.style import STAGE_COLOURS
from core.figures.training import loss_figure, stage_thumbnail
from core.progress import Step
from core.training.recipe import STAGE_NAMES, STAGES
from core.workspace import tasks
from core.workspace.runs import Run, Status, list_runs

from . import session, text, waiting

STAGE_ADDS = (
    "Learns from your own examples first: the cleanest material.",
    "Adds the reworded variants, so that exact wording matters less.",
    "Adds blends of two texts of one intent, which fill in the gaps between them.",
)
ADDED_NOUNS = (("example", ""), ("variant", ""), ("mix", "mixes"))
NO_TOOLBAR = {"displayModeBar": False}


def hardware(summary: str, device: str) -> None:
    """Name the device as soon as it is known, without holding up the page."""
    job = session.studio().preview(tasks.hardware, device)
    was_known = job.ended.wait(0.1)

    @st.fragment(run_every=None if was_known else 0.5)
    def show() -> None:
        if not job.ended.is_set():
            st.caption(f"{summary} · looking for a GPU…")
        elif not was_known:
            st.rerun()
        elif job.error:
            text.error(job.error)
        else:
            label, advice = job.result()
            st.caption(text.as_markdown(f"{summary} · trains on {label}" if label else summary))
            explanation, _, command = (advice or "").partition(": ")
            if explanation:
                st.warning(text.as_markdown(explanation), icon=":material/memory:")
            if command:
                st.code(command, language=None, wrap_lines=True)

    show()


def stages(current: int | None = None) -> None:
    for stage, column in enumerate(st.columns(len(STAGES))):
        with column.container(border=True, height="stretch"):
            _stage_title(stage, STAGE_ADDS[stage], dimmed=current not in (None, stage))


@st.fragment(run_every=0.5)
def live(run: Run) -> None:
    studio = session.studio()
    job = studio.job_of(run)
    if job is None:
        if run not in list_runs(session.project()):  # its status has changed
            st.rerun()
        st.info("Another copy of Tenshot is training this project.")
        return
    steps = list(job.steps)
    event = job.progress
    if not steps:
        # While the app's own download holds the file, only that job knows how far it is.
        download = studio.preview(tasks.download, run.recipe.encoder)
        if not download.ended.is_set() and download.progress.total:
            event = download.progress
    if job.cancelled:
        label = "Stopping…"
    elif ahead := studio.runs_ahead(job):
        label = f"Waiting in the queue, behind {text.counted(ahead, 'other run')}."
    elif job.is_waiting:
        label = "Next in the queue."
    elif isinstance(event, Step):
        label = f"**{event.task}** · about {_duration(event.seconds_left)} left"
    else:
        label = waiting.describe(event)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(event.fraction if event.total or not steps else steps[-1].fraction, label)
        st.button("Cancel", disabled=job.cancelled, on_click=lambda: studio.cancel(run))
    stages(steps[-1].stage if steps else -1)
    if steps:
        _loss(
            [loss for step in steps for loss in step.losses], run.recipe.stage_ends(steps[-1].total)
        )
    st.caption("You can leave this page or close the tab; training goes on.")


def explain_unfinished(run: Run) -> None:
    if run.status == Status.FAILED:
        text.error(run.error or "Training failed; try again.")
    elif run.status == Status.CANCELLED:
        st.info(f"Run {run.number} was cancelled.", icon=":material/stop_circle:")
    elif run.status == Status.INTERRUPTED:
        st.warning(f"Run {run.number} was interrupted before it finished. Train again to redo it.")


def story(run: Run, examples: list[Example]) -> None:
    told = run.story()
    colours = session.colours(examples, told.map.examples)
    outcome = f"Run {run.number} trained in {_duration(told.seconds)} on {told.device}."
    st.success(text.as_markdown(outcome), icon=":material/check_circle:")
    for stage, column in enumerate(st.columns(len(STAGES))):
        added, shape = told.additions[stage], told.map.shapes[stage + 1]
        with column.container(border=True, height="stretch"):
            verb = "Added" if stage else "Started with"
            _stage_title(stage, f"{verb} {text.counted(added.size, *ADDED_NOUNS[stage])}.")
            figure = stage_thumbnail(told.map, colours, stage)
            st.plotly_chart(figure, config=NO_TOOLBAR, key=f"stage_{stage}")
            st.caption(f"Afterwards: spread {shape.spread:.2f}, separation {shape.separation:.2f}")
            text.lines(f'<div class="faint">{text.typed(one[:240])}</div>' for one in added.samples)
    if told.unlabelled:
        outcome = log_outcome(told.self_labelled, told.unlabelled)
        st.info(f"**Then the log.** {outcome}", icon=":material/travel_explore:")
    _loss(told.losses, run.recipe.stage_ends(len(told.losses)))


def _stage_title(stage: int, caption: str, *, dimmed: bool = False) -> None:
    st.html(
        f'<div class="stage {"waiting" * dimmed}" style="--colour:{STAGE_COLOURS[stage]};margin:0">'
        f"<b>Stage {stage + 1}: {STAGE_NAMES[stage]}</b><div>{caption}</div></div>"
    )


def _loss(losses: list[float], stage_ends: list[int]) -> None:
    st.plotly_chart(loss_figure(losses, stage_ends), config=NO_TOOLBAR, key="loss")
    st.caption(
        "Loss measures how often, and how badly, a text sits too near another intent. "
        "It can rise when a stage brings in harder material; at zero, there was nothing to correct."
    )


def _duration(seconds: float) -> str:
    if seconds < 90:
        return text.counted(max(1, round(seconds)), "second")
    return f"{round(seconds / 60)} minutes"
