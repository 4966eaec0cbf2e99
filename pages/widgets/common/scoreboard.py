"""The one headline, “handled right”, with the three kinds of mistake beneath it."""

from collections.abc import Sequence

import streamlit as st

from core.evaluation.scores import GOOD_REFUSED, OFF_TOPIC_ANSWERED, WRONG_ANSWERS, Scores
from core.evaluation.statistics import interval
from core.examples.example import Example
from core.workspace.entries import Entries

from . import text

HANDLED = "Handled right"
MEANINGS = {
    HANDLED: "The message got its right intent or, if it is off topic, was refused.",
    WRONG_ANSWERS: "Of the messages that have an intent: answered with another one.",
    GOOD_REFUSED: "Of the messages that have an intent: answered with “none of these”.",
    OFF_TOPIC_ANSWERED: "Of the off-topic messages: answered with some intent.",
}


def show(scores: Scores) -> None:
    low, high = interval(scores.handled, scores.rows)
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center", gap="medium"):
            st.metric(HANDLED, f"{scores.handled:.1%}", help=MEANINGS[HANDLED], width="content")
            st.caption(
                f"**{scores.right:,} of {text.counted(scores.rows, 'message')}.**  \n"
                f"On more like them, probably {low:.0%} to {high:.0%}."
            )
        with st.container(horizontal=True):
            for name, share in scores.mistakes.items():
                st.markdown(f":gray[{name}] **{share:.1%}**", help=MEANINGS[name], width="content")


def note_model_written(entries: Entries, scored: Sequence[Example]) -> None:
    """Say how many of the scored test messages a language model wrote, if any."""
    if count := entries.count_model_written(scored):
        st.caption(
            f":orange[Model-written: {count:,} of these {len(scored):,} test messages.] "
            "Real messages are usually harder, so the score may flatter."
        )


def warn_of_unknown_intents(scores: Scores) -> None:
    if scores.unknown_intents:
        names = ", ".join(f"“{name}”" for name in scores.unknown_intents[:10])
        st.warning(text.as_markdown(f"The model never learned {names}, so those count as wrong."))
