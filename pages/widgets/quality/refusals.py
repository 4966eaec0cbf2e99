"""One slider that trades wrong answers against refusals."""

import streamlit as st

from core.drafting.request import DraftKind
from core.evaluation.check import Check
from core.evaluation.scores import Scores, score, split_overlap
from core.examples.example import OUT_OF_SCOPE, Example
from core.examples.samples import off_topic_messages
from core.figures.quality import trade_off_figure
from core.model.folder import store_strictness
from core.model.prediction import Prediction
from core.recipe import MAX_STRICTNESS
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import scoreboard, session, steps, text, waiting
from . import estimate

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
        project.change_settings(strictness=chosen)  # for the runs to come
        # A run that has finished since this page was drawn is about to take its place.
        for folder in {run.folder, (session.open_run(project) or run).folder}:
            store_strictness(folder, chosen)

    strictness = run.strictness()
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
    now = _score_at(answers, strictness)
    with controls:
        if now.examples:
            scoreboard.show(now)
        else:
            scoreboard.mistakes(now)
        st.caption(f"{source} Run {run.number}’s model stores your choice, in downloads too.")
        steps.link_to_drafts("Draft near misses to refuse", DraftKind.NEAR_MISSES, type="tertiary")
    if now.examples:
        sample = answers[:: 1 + len(answers) // CURVE_ROWS]
        curve = [(level / 100, _score_at(sample, level / 100)) for level in range(0, 100, 3)]
        chart.plotly_chart(trade_off_figure(curve, strictness), config={"displayModeBar": False})
    else:
        chart.info(estimate.NEEDS_CHECK.replace("this", "what it does to good messages"))


def _score_at(answers: list[tuple[Example, Prediction]], strictness: float) -> Scores:
    scores = score([row for row, _ in answers], (one.at(strictness) for _, one in answers))
    assert scores
    return scores


def _answers(
    project: Project, run: Run, check: Check | None
) -> tuple[list[tuple[Example, Prediction]], str]:
    """Predictions on texts that their model never saw, and a sentence on where they are from."""

    def predicted(rows: list[Example]) -> list[tuple[Example, Prediction]]:
        return list(zip(rows, waiting.answers(run, rows), strict=True))

    entries = project.entries()
    fair, _ = split_overlap(entries.test_set, run.learned())
    if len(fair) >= MIN_TEST_ROWS or (fair and not check):
        answers, source = predicted(fair), f"Measured on {text.counted(len(fair), 'test message')}"
        if drafted := entries.count_model_written(fair):
            source += f", {drafted:,} of them model-written"
    elif check:
        answers = [(row.example, row.prediction) for row in check.rows]
        source = "Measured on the examples that the check left out"
    else:
        answers, source = [], ""
    if sum(row.intent == OUT_OF_SCOPE for row, _ in answers) < MIN_TEST_ROWS:
        probes = off_topic_messages()
        answers += predicted(probes)
        source += (
            f"{', and' if source else 'Measured'} on {len(probes)} model-written off-topic ones"
        )
    return answers, f"{source}."
