"""Classify many messages, and score them if they have labels."""

import pandas as pd
import streamlit as st

from core.evaluation.scores import is_handled, score, split_overlap
from core.examples.example import OUT_OF_SCOPE, Example
from core.formats.tables.delimited import write_csv
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import scoreboard, text, uploads, waiting


def show(project: Project, run: Run | None) -> None:
    if run is None:
        return
    test_set = project.entries().test_set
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
        # A refusal has no confidence: the model's is in an intent that it did not give.
        [
            (a.text, a.intent or OUT_OF_SCOPE, round(a.confidence, 3) if a.intent else None)
            for a in answers
        ],
        columns=["text", "intent", "confidence"],
        dtype=object,
    )
    if any(one.also for one in answers):
        table["also"] = ["|".join(more.intent for more in one.also) for one in answers]
    shown = table
    if any(row.intent for row in rows):
        learned = run.learned()
        seen = set(split_overlap(rows, learned)[1])
        table["expected"] = [row.intent for row in rows]
        marks = (
            is_handled(r.intent, a) if r.intent and r not in seen else None
            for r, a in zip(rows, answers, strict=True)
        )
        table["right"] = pd.Series(marks, dtype=object)
        if scores := score(rows, answers, learned):
            scoreboard.show(scores)
            if scores.unknown_intents:
                names = ", ".join(f"“{name}”" for name in scores.unknown_intents[:10])
                st.warning(
                    text.as_markdown(f"The model never learned {names}, so those count as wrong.")
                )
        if seen:
            st.caption(
                f"Left out of the score, because the model learned from them: {len(seen):,}."
            )
        if st.toggle("Show only the mistakes"):
            shown = table[table["right"].eq(False)]
    if cut := sum(one.truncated for one in answers):
        st.caption(f"A part was too long to be read to its end in {text.counted(cut, 'message')}.")
    st.dataframe(
        shown,
        hide_index=True,
        placeholder="",
        column_config={
            "text": st.column_config.TextColumn(
                "Message", width="medium" if "also" in table else "large"
            ),
            "intent": "Answer",
            "confidence": text.share_column("Confidence"),
            "also": "Further requests",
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
