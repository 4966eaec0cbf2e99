"""Classify many messages, and score them if they have labels."""

import pandas as pd
import streamlit as st

from core.evaluation.scores import Scores, score, split_overlap
from core.evaluation.statistics import interval
from core.examples.example import OUT_OF_SCOPE, Example
from core.formats.tables.delimited import write_csv
from core.workspace.runs import Run

from ..common import text, uploads, waiting


def show(run: Run, test_set: list[Example]) -> None:
    label = "A table of messages, with or without their intents, or a .txt with one per line"
    if reading := uploads.read_upload(label, "batch", labelled=False):
        results(run, reading.rows)
    elif test_set and st.toggle(
        f"Use this project’s {text.counted(len(test_set), 'test message')}"
    ):
        results(run, test_set)


def results(run: Run, rows: list[Example]) -> None:
    answers = waiting.answers(run, rows, replaces="batch")
    table = pd.DataFrame(
        [(one.text, one.intent or OUT_OF_SCOPE, round(one.confidence, 3)) for one in answers],
        columns=["text", "intent", "confidence"],
    )
    shown = table
    if any(row.intent for row in rows):
        table["expected"] = [row.intent for row in rows]
        table["right"] = (table["intent"] == table["expected"]).where(table["expected"] != "", None)
        learned = run.learned()
        if scores := score(rows, answers, learned):
            _summary(scores)
        if seen := len(split_overlap(rows, learned)[1]):
            st.caption(f"Left out of the score, because the model learned from them: {seen:,}.")
        if st.toggle("Show only the mistakes"):
            shown = table[table["right"].eq(False)]
    if cut := sum(one.truncated for one in answers):
        st.caption(f"Only the beginning of {text.counted(cut, 'long message')} was read.")
    st.dataframe(
        shown,
        hide_index=True,
        column_config={
            "text": st.column_config.TextColumn("Message", width="large"),
            "intent": "Answer",
            "confidence": text.share_column("Confidence"),
            "expected": "Expected",
            "right": st.column_config.CheckboxColumn("Right"),
        },
    )
    st.download_button(
        "Download the results",
        lambda: write_csv(list(table), table.itertuples(index=False)),
        "results.csv",
        icon=":material/download:",
        on_click="ignore",
    )


def _summary(scores: Scores) -> None:
    low, high = interval(scores.accuracy or 0, scores.examples or 1)
    figures = [
        (
            "Accuracy",
            scores.accuracy,
            f"How often the top-ranked intent is right: probably {low:.0%} to {high:.0%}, "
            f"from {text.counted(scores.examples, 'message')}.",
        ),
        ("Macro F1", scores.macro_f1, "Like accuracy, but every intent counts equally."),
        ("Good messages refused", scores.refused, "Answered with “none of these”, wrongly."),
        (
            "Off-topic refused",
            scores.out_of_scope_refused,
            "Answered with “none of these”, rightly.",
        ),
    ]
    with st.container(horizontal=True):
        for label, share, meaning in figures:
            if share is not None:
                st.metric(label, f"{share:.1%}", help=meaning, border=True)
    if scores.unknown_intents:
        names = ", ".join(f"“{name}”" for name in scores.unknown_intents[:10])
        st.warning(text.as_markdown(f"The model never learned {names}, so those count as wrong."))
