"""Measure whether the variants and mixes help this project, at the press of a button."""

import streamlit as st

from core.evaluation.gain import Gain, gain_splits
from core.evaluation.scores import TOO_SMALL
from core.jobs.task_names import tasks
from core.recipe import Recipe
from core.workspace.entries import Entries
from core.workspace.project import Project

from ..common import controls, scoreboard, session, text, waiting


def show(project: Project, entries: Entries, recipe: Recipe) -> None:
    splits = gain_splits(
        entries.examples, entries.human_examples, entries.fair_test_set, recipe.seed
    )
    key, inputs = ("gain", project.id), (splits, recipe, project.rejections())
    job = session.jobs().find(key, *inputs)
    with st.container(border=True):
        if waiting.is_running(job):
            return
        if job and job.value:
            _result(job.value)
            if len(splits) == 1:
                scoreboard.note_model_written(entries, splits[0].tested)
            return
        with controls.row(wrap=False):
            st.markdown(
                "**Does all this help?** Usually very little, unless one intent’s examples share a "
                "habit, such as the same greeting. More real examples help more.",
                width="stretch",
            )
            controls.button(
                "Measure it on this project",
                lambda: session.start(key, tasks.gain, *inputs),
                icon=":material/straighten:",
                disabled=not splits,
                help=_method(len(splits)),
            )


def _method(splits: int) -> str:
    if not splits:
        return "First give two intents a second example each."
    tested = "your test set" if splits == 1 else "the examples that each left out"
    return f"Trains {2 * splits} models, half with variants and mixes, and tests them on {tested}."


def _result(gain: Gain) -> None:
    fixed, broken = map(len, gain.changes)
    points = f"{100 * abs(gain.staged.handled - gain.plain.handled):.1f} points"
    if gain.changes.is_noise:
        verdict = "The three stages make no clear difference here."
    else:
        verdict = f"The three stages {'gain' if fixed > broken else 'lose'} {points} here."
    tested = (
        f"your {text.counted(gain.staged.rows, 'example')}, each left out in turn,"
        if gain.is_cross_validated
        else f"your {text.counted(gain.staged.rows, 'test message')},"
    )
    effect = f"They fixed {fixed:,} and broke {broken:,}.{f' {TOO_SMALL}' * gain.changes.is_noise}"
    st.markdown(
        f"**{verdict}** Of {tested} **{gain.staged.handled:.1%}** were handled right with variants "
        f"and mixes, and **{gain.plain.handled:.1%}** without. "
        + (effect if fixed or broken else "They fixed nothing and broke nothing.")
    )
