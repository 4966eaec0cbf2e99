"""Show which intents are taken for which, and how well each is recognised."""

from collections import Counter, defaultdict

import streamlit as st

from core.evaluation.measurement import Measurement
from core.evaluation.scores import intents_in
from core.examples.example import OUT_OF_SCOPE
from core.figures.quality import MAX_INTENTS_SHOWN, Cell, confusion_figure
from core.figures.style import Colours
from core.model.prediction import Prediction

from ..common import controls, text


def show(measurement: Measurement | None, colours: Colours) -> None:
    if not (measurement and (scores := measurement.scores)):
        st.caption("This needs labelled messages, a test set, or the check of the examples.")
        return
    behind_cell: dict[Cell, list[Prediction]] = defaultdict(list)
    for (_, label), prediction in measurement.labelled.items():
        if label != OUT_OF_SCOPE:  # either intent of a row with two counts, as in the scores
            best = prediction.best
            behind_cell[best if best in intents_in(label) else label, best].append(prediction)
    if not behind_cell:
        st.caption("Every measured message is off topic so far.")
        return
    figure, cells = confusion_figure(Counter({c: len(rows) for c, rows in behind_cell.items()}))
    matrix, behind = st.columns([7, 3], gap="medium")
    event = matrix.plotly_chart(
        figure, on_select="rerun", selection_mode="points", config={"displayModeBar": False}
    )
    with behind:
        if points := event["selection"]["points"]:
            expected, answer = cell = cells[points[0]["point_index"]]
            st.html(f"{text.intent(expected, colours)} answered as {text.intent(answer, colours)}")
            with st.container(height=400, border=False):
                text.lines(
                    f'<div class="pair">{text.typed(row.text)}<span class="faint">'
                    f"{text.percent(row.confidence) if row.intent else 'refused'}</span></div>"
                    for row in behind_cell[cell][:200]
                )
        else:
            st.markdown("**Click a square to read the messages behind it.**")
            st.caption(
                f"Measured on {measurement.rows}. Off-topic ones are left out; the others count "
                "under the best guess, even if refused. Green is right, and red is another intent."
            )
            if len(scores.intents) > MAX_INTENTS_SHOWN:
                st.caption(f"These are the {MAX_INTENTS_SHOWN} intents with the most mistakes.")
    table = controls.frame([{"intent": name} | vars(row) for name, row in scores.intents.items()])
    table.loc[table["examples"] == 0, ["recall", "f1"]] = None  # it was only ever a wrong answer
    shares = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
    st.dataframe(
        table.round(2).sort_values("f1", kind="stable"),
        hide_index=True,
        placeholder="",
        column_config={
            "intent": st.column_config.TextColumn("Intent", width=text.name_width(scores.intents))
        }
        | {"examples": "Messages"}
        | {name: text.share_column(title) for name, title in shares.items()},
    )
    st.caption(
        "These count the top-ranked intent, even where the message would be refused. "
        "**Precision**: when the model gives this answer, how often it is right. **Recall**: how "
        "many of this intent’s messages it finds. **F1** balances the two. The weakest come first."
    )
