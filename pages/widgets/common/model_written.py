"""Say where a score rests on test messages that a language model wrote."""

from collections.abc import Iterable

import streamlit as st

from core.examples.example import Example

from . import session


def caption(rows: Iterable[Example]) -> None:
    """`rows` are the test messages that were scored."""
    rows = list(rows)
    if count := session.project().entries().count_model_written(rows):
        st.caption(
            f":orange[Model-written: {count:,} of these {len(rows):,} test messages.] "
            "Real messages are usually harder, so the score may flatter."
        )
