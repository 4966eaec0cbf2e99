"""One slider that trades wrong answers against refusals."""

import streamlit as st

from core.evaluation.check import Check
from core.evaluation.statistics import rates, split_overlap
from core.examples.example import OUT_OF_SCOPE, Example
from core.examples.samples import off_topic_messages
from core.figures.quality import trade_off_figure
from core.model.folder import store_strictness, stored_strictness
from core.model.prediction import Prediction
from core.training.recipe import MAX_STRICTNESS
from core.workspace import tasks
from core.workspace.project import Project
from core.workspace.runs import Run

from . import estimate, session, steps, text, waiting

MIN_TEST_ROWS = 30
CURVE_ROWS = 5000


def show(project: Project, run: Run | None, check: Check | None) -> None:
    if run is None:
        steps.first_do(steps.TRAIN, "Train first. The model then stores your choice.")
    st.markdown(
        "When a message seems to belong to no intent, the model answers **none of these**. "
        "A stricter model gives fewer wrong answers, and turns away more good messages."
    )

    def save() -> None:
        chosen = st.session_state["strictness"] / 100
        store_strictness(run.folder, chosen)
        project.change_settings(strictness=chosen)  # for the runs to come

    strictness = stored_strictness(run.folder)
    st.session_state["strictness"] = round(100 * strictness)
    controls, chart = st.columns(2, gap="large")
    controls.slider(
        "Strictness",
        0,
        round(100 * MAX_STRICTNESS),
        format="%d%%",
        key="strictness",
        on_change=session.action(save),
    )
    answers, source = _answers(project, run, check)
    now = rates(answers, strictness)
    has_in_scope = any(intent != OUT_OF_SCOPE for intent, _ in answers)
    figures = {
        "Good messages refused": now.refused if has_in_scope else None,
        "Wrong answers": now.wrong if has_in_scope else None,
        "Off-topic answered": now.off_topic_answered,
    }
    with controls:
        with st.container(horizontal=True):
            for label, share in figures.items():
                st.metric(label, None if share is None else f"{share:.0%}")
        st.caption(f"{source} Run {run.number}’s model stores your choice, in downloads too.")
    if has_in_scope:
        sample = answers[:: 1 + len(answers) // CURVE_ROWS]
        curve = [(level / 100, rates(sample, level / 100)) for level in range(0, 100, 3)]
        chart.plotly_chart(trade_off_figure(curve, strictness), config={"displayModeBar": False})
    else:
        chart.info(estimate.NEEDS_CHECK.replace("this", "the first two rates"))


def _answers(
    project: Project, run: Run, check: Check | None
) -> tuple[list[tuple[str, Prediction]], str]:
    """Predictions on texts that their model never saw, and a sentence on where they are from."""

    def predicted(rows: list[Example]) -> list[tuple[str, Prediction]]:
        batch = waiting.wait_for(session.studio().preview(tasks.answer_batch, run.folder, rows))
        return [(row.intent, answer) for row, answer in zip(rows, batch, strict=True)]

    fair, _ = split_overlap(project.entries().test_set, run.examples())
    if len(fair) >= MIN_TEST_ROWS or (fair and not check):
        answers, source = predicted(fair), f"Measured on {text.counted(len(fair), 'test message')}"
    elif check:
        answers = [(row.example.intent, row.prediction) for row in check.rows]
        source = "Measured on the examples that the check left out"
    else:
        answers, source = [], ""
    if sum(intent == OUT_OF_SCOPE for intent, _ in answers) < MIN_TEST_ROWS:
        probes = off_topic_messages()
        answers += predicted(probes)
        source += (
            f"{', and' if source else 'Measured'} on {len(probes)} model-written off-topic ones"
        )
    return answers, f"{source}."
