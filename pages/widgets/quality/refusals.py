"""How strict to be: one slider whose effect is counted in messages."""

import streamlit as st

from core.drafting.request import DraftKind
from core.evaluation.scores import GOOD_REFUSED, OFF_TOPIC_ANSWERED, WRONG_ANSWERS, Scores, score
from core.examples.samples import off_topic_messages
from core.figures.quality import trade_off_figure
from core.model.folder import store_strictness
from core.recipe import MAX_STRICTNESS
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import session, steps, waiting
from .evidence import NONE_YET, Evidence

CURVE_ROWS = 5000
MIN_OFF_TOPIC = 10  # test messages, to do without the model-written ones


def show(project: Project, run: Run | None, evidence: Evidence | None) -> None:
    if run is None:
        steps.first_do(steps.TRAIN, "Train first. The model then stores your choice.")
    strictness = run.strictness()
    st.session_state["strictness"] = round(100 * strictness)
    controls, chart = st.columns(2, gap="large")
    with controls:
        st.slider(
            "Strictness: further right, it says “none of these” more often",
            0,
            round(100 * MAX_STRICTNESS),
            format="%d%%",
            key="strictness",
            on_change=session.action(
                lambda: _choose(project, run, st.session_state["strictness"] / 100)
            ),
        )
        if evidence:
            st.markdown(f"Of {evidence.source}:\n{_counts(evidence.scores)}")
        if not evidence or evidence.scores.out_of_scope_examples < MIN_OFF_TOPIC:
            probes = waiting.answers(run, off_topic_messages())
            answered = sum(one.intent is not None for one in probes)
            st.markdown(
                f"It answers **{answered}** of {len(probes)} model-written off-topic messages."
            )
        st.caption(f"Run {run.number} stores your choice, in downloads too. Later runs inherit it.")
        steps.link_to_drafts("Draft near misses to refuse", DraftKind.NEAR_MISSES, type="tertiary")
    if evidence:
        step = 1 + len(evidence.rows) // CURVE_ROWS
        sample = evidence._replace(rows=evidence.rows[::step], answers=evidence.answers[::step])
        curve = [(level / 100, _score_at(sample, level / 100)) for level in range(0, 100, 3)]
        figure = trade_off_figure(curve, strictness, len(evidence.rows) / len(sample.rows))
        chart.plotly_chart(figure, config={"displayModeBar": False})
    else:
        chart.info(NONE_YET)


def _choose(project: Project, run: Run, level: float) -> None:
    project.change_settings(strictness=level)  # for the runs to come
    # A run that has finished since this page was drawn is about to take its place.
    for folder in {run.folder, (session.open_run(project) or run).folder}:
        store_strictness(folder, level)


def _counts(scores: Scores) -> str:
    phrases = {
        WRONG_ANSWERS: "answered with the wrong intent",
        GOOD_REFUSED: "refused, though they have an intent",
        OFF_TOPIC_ANSWERED: "answered, though they are off topic",
    }
    lines = [f"- **{count:,}** {phrases[name]}" for name, count in scores.counts.items()]
    return "\n".join([f"- **{scores.right:,}** handled right", *lines])


def _score_at(evidence: Evidence, strictness: float) -> Scores:
    scores = score(evidence.rows, (one.at(strictness) for one in evidence.answers))
    assert scores
    return scores
