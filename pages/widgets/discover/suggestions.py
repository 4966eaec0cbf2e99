"""Messages that the model is sure of, offered as examples."""

from collections import Counter
from collections.abc import Callable
from functools import partial

import streamlit as st

from core.discovery.findings import Message
from core.examples.example import Example
from core.workspace.entries import MODEL_LABELLED

from ..common import session, text
from .open_findings import REJECTION, SUGGESTIONS, OpenFindings


def show(pending: OpenFindings) -> None:
    current = set(pending.entries.intents)
    offered = [
        s for s in pending.findings.suggestions if s.intent in current and pending.is_open(s.text)
    ]
    if not offered:
        st.info("There is nothing to suggest. Train again, or add more messages.")
        return
    st.caption(
        "The model is sure of these, and they are unlike the examples that you have. It can still be "
        "wrong, so read them. Those that you accept are marked as model-labelled."
    )

    def accepting(chosen: list[Message]) -> Callable[[], None]:
        examples = [Example(one.text, one.intent) for one in chosen]
        done = f"Accepted {_in_words(chosen)}."
        return session.action(partial(pending.add, SUGGESTIONS, examples, MODEL_LABELLED, done))

    def rejecting(chosen: list[Message]) -> Callable[[], None]:
        done = f"Rejected {_in_words(chosen)}."
        return pending.dismissing(REJECTION, [one.text for one in chosen], done)

    counts = Counter(one.intent for one in offered)
    with st.container(horizontal=True, vertical_alignment="center"):
        intent = st.selectbox("Intent", counts, label_visibility="collapsed", key="suggested_for")
        shown = [one for one in offered if one.intent == intent]
        key = session.key_for("suggestions", *(one.text for one in shown))
        st.button(
            f"Accept these {len(shown)}", f"{key}_accept", type="primary", on_click=accepting(shown)
        )
        st.button(f"Reject these {len(shown)}", f"{key}_reject", on_click=rejecting(shown))
        if len(counts) > 1:
            label = f"Accept all {len(offered):,}, for every intent"
            st.button(label, f"{key}_all", type="tertiary", on_click=accepting(offered))
    with st.container(border=True, gap="xsmall"):
        for one in shown:
            key = session.key_for("suggestion", one.text)
            with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
                st.html(text.message(one.text, one.frequency))
                for label, icon, act in [
                    ("Accept", ":material/check:", accepting([one])),
                    ("Reject", ":material/close:", rejecting([one])),
                ]:
                    st.button(label, f"{key}_{label}", on_click=act, type="tertiary", icon=icon)


def _in_words(chosen: list[Message]) -> str:
    intents = {one.intent for one in chosen}
    what = text.quoted(chosen[0].text) if len(chosen) == 1 else f"{len(chosen):,} suggestions"
    return f"{what} for " + (
        f"“{min(intents)}”" if len(intents) == 1 else f"{len(intents)} intents"
    )
