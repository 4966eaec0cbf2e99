"""One lesson at a time: its question, its control, its figure, and what the run showed."""

import plotly.graph_objects as go
import streamlit as st

from core.figures.augmentation import augmentation_figure
from core.figures.experiments import curriculum_figure, curves_figure, method_colours
from core.figures.training import loss_figure
from core.figures.triplets import before_and_after
from core.jobs.interface import tasks
from core.lab.experiment import Experiment
from core.lab.lessons import LESSONS, LessonResult, lesson_data, lesson_recipe
from core.lab.outcome import mean_curve
from core.lab.results import standings
from core.workspace.project import Project

from ..common import session, text, waiting
from . import charts
from .source import Source

NAMES = list(LESSONS)
HEIGHT = 400
LOSS_HEIGHT = 280  # the curve runs along the bottom, which must be in sight


def show(project: Project, source: Source) -> None:
    whole = source.data
    menu, body = st.columns([1.5, 3], gap="medium")
    name = menu.radio(
        "Lesson",
        NAMES,
        format_func=lambda name: f"{NAMES.index(name) + 1}\\. {LESSONS[name].question}",
        label_visibility="collapsed",
        key="lesson",
        persist_state="session",
    )
    lesson, data = LESSONS[name], lesson_data(name, whole)
    with body:
        st.subheader(lesson.question, anchor=False)
        st.markdown(lesson.introduction)
        choice = st.pills(
            lesson.control,
            list(lesson.choices),
            default=lesson.default,
            required=True,
            key=f"lesson_{name}",
            wrap=True,
        )
        if methods := lesson.methods(choice):
            st.caption("  \n".join(f"**{one.title}.** {one.summary}" for one in methods))
    with menu:  # here, the progress bar does not push the figure about
        waiting.wait_for(session.jobs().download(lesson_recipe(data).encoder))
        job = session.preview(tasks.lesson, name, choice, data)
        result = waiting.wait_for(job, replaces="lesson")
        st.success(f"**What this run showed**  \n{text.as_markdown(result.finding)}")
        if name != NAMES[-1]:
            following = NAMES[NAMES.index(name) + 1]
            st.button(
                "Next lesson",
                icon=":material/arrow_forward:",
                icon_position="right",
                on_click=lambda: st.session_state.update(lesson=following),
            )
    with body:
        figure = _figure(name, result).update_layout(
            height=LOSS_HEIGHT if name == "stages" else HEIGHT
        )
        charts.show(figure, f"lesson-{name}", plays=result.map is not None)
        st.caption(_method(result.experiment))


def _method(plan: Experiment) -> str:
    trial = plan.queue[0]
    start = (
        f"Trained on the spot: {len(trial.training)} examples, a frozen encoder, "
        f"{trial.recipe.steps} steps and up to {plan.seeds} seeds."
    )
    if not plan.by_centres:
        return f"{start} A race can tell smaller differences apart."
    wrong = len(set(trial.training) - set(plan.data.examples))
    spoilt = f"{wrong} labels are made wrong, in a copy. " if wrong else ""
    return (
        f"{start} {spoilt}EDA changes {trial.recipe.rate:.0%} of the words. "
        "A message is given to the intent whose centre is nearest."
    )


def _figure(name: str, result: LessonResult) -> go.Figure:
    plan = result.experiment
    recipe = plan.contenders[-1].recipe
    if result.map:
        return augmentation_figure(result.map, session.colours(plan.data.examples))
    if result.triplets:
        return before_and_after(result.triplets, recipe.margin)
    if name == "stages":
        losses = mean_curve([outcome.losses for outcome in result.outcomes.values()])
        return loss_figure([loss for _, loss in losses], recipe.stage_ends(recipe.steps))
    table = standings(plan, result.outcomes)
    if name == "curriculum":
        return curriculum_figure(plan, table)
    return curves_figure(table, method_colours(plan))
