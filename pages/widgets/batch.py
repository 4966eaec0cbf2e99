"""Classify a whole file, and score it if it has labels."""

import pandas as pd
import streamlit as st

from core.evaluation.scores import Scores
from core.examples.example import OUT_OF_SCOPE, Example
from core.examples.tables.delimited import write_csv
from core.workspace import tasks
from core.workspace.runs import Run

from . import session, text, uploads, waiting


def show(run: Run, test_set: list[Example]) -> None:
    label = "A table of messages, with or without their intents, or a .txt with one per line"
    reading = uploads.read_upload(label, "batch", labelled=False)
    if reading:
        rows = reading.rows
    elif test_set and st.toggle(
        f"Use this project’s {text.counted(len(test_set), 'test message')}"
    ):
        rows = test_set
    else:
        return
    job = session.studio().preview(tasks.answer_batch, run.folder, rows)
    answers, scores = waiting.wait_for(job, replaces="batch")
    results = pd.DataFrame(
        [(one.text, one.intent or OUT_OF_SCOPE, round(one.confidence, 4)) for one in answers],
        columns=["text", "intent", "confidence"],
    )
    shown = results
    if scores:
        results["expected"] = [row.intent for row in rows]
        results["right"] = [
            one.intent == row.intent or (one.intent, row.intent) == (None, OUT_OF_SCOPE)
            if row.intent
            else None
            for one, row in zip(answers, rows, strict=True)
        ]
        _summary(scores)
        if st.toggle("Show only the mistakes"):
            shown = results[results["right"].eq(False)]
    st.dataframe(
        shown,
        hide_index=True,
        column_config={
            "text": st.column_config.TextColumn("Message", width="large"),
            "intent": "Answer",
            "confidence": st.column_config.ProgressColumn(
                "Confidence", min_value=0, max_value=1, format="percent", color="violet"
            ),
            "expected": "Expected",
            "right": st.column_config.CheckboxColumn("Right"),
        },
    )
    st.download_button(
        "Download the results",
        lambda: write_csv(list(results), results.itertuples(index=False)),
        "results.csv",
        icon=":material/download:",
        on_click="ignore",
    )


def _summary(scores: Scores) -> None:
    accuracy, balanced, count = st.columns(3)
    accuracy.metric(
        "Accuracy",
        f"{scores.accuracy:.1%}",
        help="How often the top-ranked intent is the right one.",
        border=True,
    )
    balanced.metric(
        "Macro F1",
        f"{scores.macro_f1:.1%}",
        help="Like accuracy, but every intent counts equally, however few messages it has.",
        border=True,
    )
    count.metric("Messages scored", f"{scores.examples:,}", border=True)
    if scores.unknown_intents:
        names = ", ".join(f"“{name}”" for name in scores.unknown_intents[:10])
        st.warning(text.as_markdown(f"The model never learned {names}, so those count as wrong."))
