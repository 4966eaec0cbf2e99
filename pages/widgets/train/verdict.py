"""Say in plain words whether a finished run is good, and offer a message to try on it."""

import streamlit as st

from core.evaluation.check import TOO_FEW, can_estimate
from core.evaluation.measurement import EXAMPLES, Measurement
from core.jobs.task_names import tasks
from core.workspace.entries import Entries
from core.workspace.history import TrainingHistory
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import measuring, session, steps, text, waiting
from ..test import answer

LEFT_OUT = "Each was hidden from the model in turn. Real messages are usually harder."
QUICK_SECONDS = 10  # after a run this short, the check starts by itself


def show(project: Project, entries: Entries, run: Run, history: TrainingHistory) -> None:
    with st.container(gap="xsmall"):
        if measurement := measuring.measure(project, entries, run):
            _grade(measurement)
        elif not can_estimate(entries.human_examples):
            st.info(TOO_FEW)
        elif steps.is_current(run) and run.recipe.trains_like(session.recipe(project)):
            st.markdown("**How good is it?** A test on your own examples will tell.")
            if history.seconds < QUICK_SECONDS and st.session_state.get("checked") != run.key:
                st.session_state["checked"] = run.key
                session.jobs().check(project)
            measuring.offer_check(project, entries, "Test it")
    unseen = [row.text for row in entries.fair_test_set] or history.additions[1].samples
    suggestion = (unseen or history.additions[0].samples or [""])[0]
    message = st.text_input("Try a message", suggestion, key=f"try_{project.id}").strip()
    if message:
        prediction = waiting.result_of(tasks.answer, run.model, message).prediction
        answer.verdict(prediction, session.colours(entries.examples, run.learned()))


def _grade(measurement: Measurement) -> None:
    handled, low, high = measurement.handled
    st.subheader(measurement.grade, anchor=False)
    tested = measurement.rows
    if measurement.source == EXAMPLES:
        tested = f"your {text.counted(len(measurement.labelled), 'example')}"
    st.markdown(f"It handled **{handled:.1%}** of {tested} right.")
    caveat = LEFT_OUT * (measurement.source == EXAMPLES)
    if drafted := measurement.model_written:
        part = f"{drafted:,} of them" if drafted < len(measurement.labelled) else "them"
        caveat = f"A language model wrote {part}, and real messages are usually harder."
    st.caption(f"On more like them, expect {low:.0%} to {high:.0%}. {caveat}")
