"""The one headline, “handled right”, with the three kinds of mistake beneath it."""

import streamlit as st

from core.evaluation.scores import Scores
from core.evaluation.statistics import interval

from . import text

HANDLED = "Handled right"
MEANINGS = {
    HANDLED: "The message got its right intent or, if it is off topic, was refused.",
    "Wrong answers": "Of the messages that have an intent: answered with another one.",
    "Good messages refused": "Of the messages that have an intent: answered with “none of these”.",
    "Off-topic answered": "Of the off-topic messages: answered with some intent.",
}


def show(scores: Scores) -> None:
    low, high = interval(scores.handled, scores.rows)
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="medium"):
            st.metric(HANDLED, f"{scores.handled:.1%}", help=MEANINGS[HANDLED], width="content")
            right, rows = round(scores.handled * scores.rows), text.counted(scores.rows, "message")
            st.caption(
                f"**{right:,} of {rows}.**  \nOn more like them, probably {low:.0%} to {high:.0%}."
            )
        mistakes(scores)


def mistakes(scores: Scores) -> None:
    with st.container(horizontal=True):
        for name, share in scores.mistakes.items():
            st.markdown(f":gray[{name}] **{share:.1%}**", help=MEANINGS[name], width="content")
