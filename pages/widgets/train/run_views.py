"""Show a training run before it starts, while it runs and afterwards."""

from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from core.examples.log import log_outcome
from core.figures.style import STAGE_COLOURS, Colours
from core.figures.training import loss_figure, training_figure
from core.jobs.task_names import tasks
from core.maps.layout import TrainingMap
from core.maps.recorder import Addition, MapSoFar
from core.progress import Progress, TrainingStep
from core.recipe import STAGES
from core.workspace.history import TrainingHistory
from core.workspace.runs import Run, Status, list_runs

from ..common import session, text, waiting
from ..map import maps

STAGE_TITLES = ("1. Your examples ●", "2. Plus variants ◆", "3. Plus mixes ✚")
STAGE_ADDS = (
    "It starts with the easiest material.",
    "The same requests, in changed words.",
    "Points between two texts of one intent.",
)
ADDED_NOUNS = (("example", ""), ("variant", ""), ("mix", "mixes"))
COLUMNS = [5, 3]


def name_hardware() -> None:
    """Name the device as soon as it is known, without holding up the page."""
    job = session.preview(tasks.hardware)
    if not job.ended.wait(0.1):
        waiting.rerun_when(job.ended.is_set)
    elif job.error:
        text.error(job.error)
    else:
        label, advice = job.result()
        explanation, _, command = (advice or "").partition(": ")
        if label:
            st.caption(text.as_markdown(f"It trains on your {label.partition(' (')[0]}."))
        if explanation:
            st.warning(text.as_markdown(explanation), icon=":material/memory:")
        if command:
            st.code(command, language=None, wrap_lines=True)


def show_training(run: Run, *, with_details: bool = True) -> None:
    jobs = session.jobs()
    if (job := jobs.find(("train", run.key))) is None:
        st.info("Another copy of Tenshot is training this project.")
        waiting.rerun_when(lambda: run not in list_runs(session.project()))  # by its status
        return

    def status(event: Progress) -> tuple[float, str]:
        step = job.latest.get(TrainingStep)
        if not step:
            # While the app's own download holds the file, only that job knows how far it is.
            download = jobs.download(run.recipe.encoder)
            if not download.ended.is_set() and download.progress.total:
                event = download.progress
        if ahead := jobs.runs_ahead(run):
            label = f"Waiting in the queue, behind {text.counted(ahead, 'other run')}."
        elif job.is_queued:
            label = "Next in the queue."
        elif isinstance(event, TrainingStep):
            label = f"**{event.task}** · about {_duration(event.seconds_left)} left"
        else:
            label = waiting.describe(event)
        return event.fraction if event.total or not step else step.fraction, label

    def details() -> None:
        chart, side = st.columns(COLUMNS, gap="medium")
        if so_far := job.latest.get(MapSoFar):
            with chart:
                show_map(run, so_far.map, so_far.additions)
        with side:
            stages(step.stage if (step := job.latest.get(TrainingStep)) else -1)

    waiting.show_progress(job, status, details if with_details else lambda: None)


def show_map(run: Run, layout: TrainingMap, additions: Sequence[Addition]) -> None:
    colours = session.colours(layout.examples)
    figure = _figure(run.key, len(layout.positions), colours, layout, additions)
    maps.play(figure, f"training {run.key}", "A map of the examples after each stage")


@st.cache_resource(max_entries=8, show_spinner=False)
def _figure(
    key: str, frames: int, colours: Colours, _layout: TrainingMap, _additions: Sequence[Addition]
) -> go.Figure:
    """Return the map, cached by the first three arguments, as a live page asks twice a second."""
    return training_figure(_layout, colours, additions=_additions).update_layout(height=420)


def stages(current: int | None = None) -> None:
    for stage in STAGES:
        is_dimmed = current not in (None, stage)
        words = STAGE_TITLES[stage], STAGE_ADDS[stage], STAGE_COLOURS[stage]
        st.html(text.stage(*words, is_dimmed=is_dimmed))


def explain_unfinished(run: Run) -> None:
    if run.status == Status.FAILED:
        text.error(run.error or "Training failed; try again.")
    elif run.status == Status.CANCELLED:
        st.info(f"Run {run.number} was cancelled.", icon=":material/stop_circle:")
    elif run.status == Status.INTERRUPTED:
        st.warning(f"Run {run.number} was interrupted before it finished. Train again to redo it.")


def details(run: Run, history: TrainingHistory) -> None:
    took = f"Run {run.number} trained in {_duration(history.seconds)} on {history.device}."
    st.markdown(text.as_markdown(took))
    for stage, column in enumerate(st.columns(len(STAGES))):
        added = history.additions[stage]
        with column:
            st.html(text.stage(STAGE_TITLES[stage], _used(stage, added), STAGE_COLOURS[stage]))
            text.lines(f'<div class="faint">{text.typed(row[:240])}</div>' for row in added.samples)
    if history.unlabelled:
        learned = log_outcome(history.self_labelled, history.unlabelled)
        st.info(f"**Then the log.** {learned}", icon=":material/travel_explore:")
    figure = loss_figure(history.losses, run.recipe.stage_ends(len(history.losses)))
    st.plotly_chart(figure, config={"displayModeBar": False}, key="loss")
    st.caption(
        "The **loss** is high when texts sit too near another intent. It can rise when a stage "
        "adds harder material. At zero, there is nothing to correct."
    )


def _used(stage: int, added: Addition) -> str:
    available = text.counted(added.size, *ADDED_NOUNS[stage])
    if not added.drawn:
        return f"It had {available}."
    return f"It used {added.drawn:,} of the {available}, chosen at random."


def _duration(seconds: float) -> str:
    if seconds < 90:
        return text.counted(max(1, round(seconds)), "second")
    return f"{round(seconds / 60)} minutes"
