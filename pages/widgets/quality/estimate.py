"""Run a quality check, and show what it estimates."""

from collections import Counter

import pandas as pd
import streamlit as st

from core.evaluation.check import FOLDS, TOO_FEW, Check, can_estimate
from core.examples.example import OUT_OF_SCOPE, Example
from core.figures.quality import MAX_INTENTS_SHOWN, confusion_figure
from core.figures.style import Colours
from core.workspace.checks import StoredCheck
from core.workspace.project import Project
from core.workspace.runs import fingerprint

from ..common import scoreboard, session, steps, text, waiting

NEEDS_CHECK = "A quality check shows this; the next step is above."
METHOD = (
    f"The check trains {FOLDS} times, and each time tests on examples that it left out. "
    "Real traffic is usually harder than examples that one person wrote."
)


def headline(project: Project, examples: list[Example], stored: StoredCheck | None) -> None:
    job = session.jobs().find(("check", project.id))
    is_current = stored is not None and stored.is_of(fingerprint(examples), project.recipe())
    with st.container(border=True):
        if job and not job.ended.is_set():
            waiting.live(
                job, lambda: (job.progress.fraction, text.as_markdown(f"{job.progress.task}…"))
            )
            return
        if not can_estimate(examples):
            steps.offer_examples(project, TOO_FEW)
            return
        if stored:
            figure, words, action = st.columns([1.2, 4, 1.4], vertical_alignment="center")
            scores = stored.check.scores
            low, high = stored.check.handled_interval
            meaning = scoreboard.MEANINGS[scoreboard.HANDLED]
            figure.metric(scoreboard.HANDLED, f"{scores.handled:.0%}", help=meaning)
            lead = f"**An estimate: probably between {low:.0%} and {high:.0%}.**"
        else:
            words, action = st.columns([5, 1.4], vertical_alignment="center")
            lead = "**Estimate how many messages it handles right, with no test set.**"
        words.markdown(f"{lead}  \n:gray[{METHOD}]")
        action.button(
            "Check again" if stored else "Check the quality",
            type="secondary" if is_current else "primary",
            icon=":material/fact_check:",
            on_click=lambda: session.jobs().check(project),
            width="stretch",
        )
        if stored:
            scoreboard.mistakes(stored.check.scores)
        if stored and not is_current:
            changed = "settings" if stored.fingerprint == fingerprint(examples) else "examples"
            st.caption(f":orange[Your {changed} have changed since this check. Check again.]")
        if job and job.error and not job.cancelled:
            text.error(job.error)


def details(check: Check | None, colours: Colours) -> None:
    if check is None:
        st.caption(NEEDS_CHECK)
        return
    rows = [row for row in check.rows if row.example.intent != OUT_OF_SCOPE]
    figure, cells = confusion_figure(Counter((row.example.intent, row.answer) for row in rows))
    matrix, behind = st.columns([3, 2], gap="large")
    event = matrix.plotly_chart(
        figure, on_select="rerun", selection_mode="points", config={"displayModeBar": False}
    )
    with behind:
        if points := event["selection"]["points"]:
            expected, answer = cells[points[0]["point_index"]]
            chosen = [row for row in rows if (row.example.intent, row.answer) == (expected, answer)]
            st.html(f"{text.intent(expected, colours)} answered as {text.intent(answer, colours)}")
            with st.container(height=400, border=False):
                text.lines(
                    f'<div class="pair">{text.typed(row.example.text)}'
                    f'<span class="faint">{row.confidence:.0%}</span></div>'
                    for row in chosen[:200]
                )
        else:
            st.markdown("**Click a square to read the examples behind it.**")
            st.caption(
                "Green squares were answered rightly. Red ones were taken for another intent."
            )
            if len(check.scores.intents) > MAX_INTENTS_SHOWN:
                st.caption(f"These are the {MAX_INTENTS_SHOWN} intents with the most mistakes.")
    table = pd.DataFrame(
        [{"intent": name} | vars(one) for name, one in check.scores.intents.items()]
    )
    shares = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
    st.dataframe(
        table.round(2).sort_values("f1", kind="stable"),
        hide_index=True,
        column_config={"intent": "Intent", "examples": "Examples"}
        | {name: text.share_column(title) for name, title in shares.items()},
    )
    st.caption(
        "These count the top-ranked intent, even where the message would be refused. "
        "**Precision**: when the model gives this answer, how often it is right. **Recall**: how "
        "many of this intent’s messages it finds. **F1** balances the two. The weakest come first."
    )
