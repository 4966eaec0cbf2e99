"""A training run before, during and after."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.examples.example import Example
from core.examples.log import log_outcome
from core.figures.style import STAGE_COLOURS
from core.figures.training import loss_figure, stage_thumbnail
from core.jobs.interface import tasks
from core.progress import TrainingStep
from core.recipe import STAGE_NAMES, STAGES
from core.workspace.entries import Entries
from core.workspace.history import Addition
from core.workspace.project import Project
from core.workspace.runs import Run, Status, list_runs

from ..common import model_written, session, text, waiting
from ..common.scored_run import score_run
from . import comparison

STAGE_ADDS = (
    "Learns from your own examples first: the cleanest material.",
    "Adds the reworded variants, so that exact wording matters less.",
    "Adds blends of two texts of one intent, which fill in the gaps between them.",
)
ADDED_NOUNS = (("example", ""), ("variant", ""), ("mix", "mixes"))
MARKS = "●◆✚"  # as on each stage’s map
NO_TOOLBAR = {"displayModeBar": False}


def hardware(summary: str) -> None:
    """Name the device as soon as it is known, without holding up the page."""
    job = session.preview(tasks.hardware)
    if not job.ended.wait(0.1):
        with st.container(gap=None):
            st.caption(f"{summary} · looking for a GPU…")
            waiting.rerun_when(job.ended.is_set)
    elif job.error:
        text.error(job.error)
    else:
        label, advice = job.result()
        explanation, _, command = (advice or "").partition(": ")
        with st.container():
            st.caption(text.as_markdown(f"{summary} · trains on {label}" if label else summary))
            if explanation:
                st.warning(text.as_markdown(explanation), icon=":material/memory:")
            if command:
                st.code(command, language=None, wrap_lines=True)


def live(run: Run, *, with_details: bool = True) -> None:
    jobs = session.jobs()
    if (job := jobs.find(("train", run.key))) is None:
        st.info("Another copy of Tenshot is training this project.")
        waiting.rerun_when(lambda: run not in list_runs(session.project()))  # by its status
        return

    def status() -> tuple[float, str]:
        steps, event = list(job.steps), job.progress
        if not steps:
            # While the app's own download holds the file, only that job knows how far it is.
            download = jobs.download(run.recipe.encoder)
            if not download.ended.is_set() and download.progress.total:
                event = download.progress
        if ahead := jobs.runs_ahead(run):
            label = f"Waiting in the queue, behind {text.counted(ahead, 'other run')}."
        elif job.is_waiting:
            label = "Next in the queue."
        elif isinstance(event, TrainingStep):
            label = f"**{event.task}** · about {_duration(event.seconds_left)} left"
        else:
            label = waiting.describe(event)
        return event.fraction if event.total or not steps else steps[-1].fraction, label

    def details() -> None:
        steps = list(job.steps)
        stages(steps[-1].stage if steps else -1)
        if steps:
            losses = [loss for step in steps for loss in step.losses]
            _loss(losses, run.recipe.stage_ends(steps[-1].total))

    waiting.live(job, status, details if with_details else lambda: None)


def stages(current: int | None = None) -> None:
    for stage, column in enumerate(st.columns(len(STAGES))):
        with column.container(border=True, height="stretch"):
            _stage_title(stage, STAGE_ADDS[stage], dimmed=current not in (None, stage))


def explain_unfinished(run: Run) -> None:
    if run.status == Status.FAILED:
        text.error(run.error or "Training failed; try again.")
    elif run.status == Status.CANCELLED:
        st.info(f"Run {run.number} was cancelled.", icon=":material/stop_circle:")
    elif run.status == Status.INTERRUPTED:
        st.warning(f"Run {run.number} was interrupted before it finished. Train again to redo it.")


def history(run: Run, examples: list[Example]) -> DeltaGenerator:
    """Returns the place for its score, which may have to wait for a model."""
    recorded = run.history()
    colours = session.colours(examples, recorded.map.examples)
    took = f"Run {run.number} trained in {_duration(recorded.seconds)} on {recorded.device}."
    st.success(text.as_markdown(took), icon=":material/check_circle:")
    score = st.container(gap="xsmall")
    for stage, column in enumerate(st.columns(len(STAGES))):
        added, shape = recorded.additions[stage], recorded.map.shapes[stage + 1]
        with column.container(border=True, height="stretch"):
            _stage_title(stage, _what_it_added(stage, added))
            figure = stage_thumbnail(recorded.map, colours, stage, added.points)
            st.plotly_chart(figure, config=NO_TOOLBAR, key=f"stage_{stage}")
            st.caption(f"Afterwards: spread {shape.spread:.2f}, separation {shape.separation:.2f}")
            text.lines(f'<div class="faint">{text.typed(one[:240])}</div>' for one in added.samples)
    if recorded.unlabelled:
        learned = log_outcome(recorded.self_labelled, recorded.unlabelled)
        st.info(f"**Then the log.** {learned}", icon=":material/travel_explore:")
    _loss(recorded.losses, run.recipe.stage_ends(len(recorded.losses)))
    return score


def outcome(project: Project, entries: Entries, run: Run) -> None:
    """Its score on the test set, and what it fixed and broke."""
    one = score_run(run, entries)
    if one.scores:
        messages = text.counted(one.scores.rows, "test message")
        st.markdown(f"It handles **{one.scores.handled:.1%}** of {messages} right.")
        model_written.caption(one.fair)
    comparison.with_previous(project, entries, one)


def _what_it_added(stage: int, added: Addition) -> str:
    available = text.counted(added.size, *ADDED_NOUNS[stage])
    if not stage:
        return f"Started with {available} {MARKS[stage]}"
    if not added.drawn:
        return f"Had {available} to draw from."
    return f"Drew {added.drawn:,} of {available} {MARKS[stage]}"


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
