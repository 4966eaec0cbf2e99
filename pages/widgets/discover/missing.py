"""Groups among the refused messages, each one click from being an intent."""

import streamlit as st

from core.discovery.findings import MissingIntent
from core.examples.example import GOAL_PER_INTENT, Example
from core.workspace.entries import MODEL_LABELLED

from ..common import session, text
from . import message_table
from .open_findings import DISMISSAL, NEW_INTENT, OpenFindings

SHOWN = 3


def show(pending: OpenFindings) -> None:
    groups = [
        group
        for group in pending.findings.missing
        if any(map(pending.is_open, group.typical)) and not pending.was_taken(group.typical)
    ]
    if not groups:
        st.info("No group stands out among the refused messages.", icon=":material/check_circle:")
        return
    st.caption(
        "Refused messages that are alike, the largest group first. A new intent starts with a "
        "group’s most typical messages, as model-labelled examples. Type an intent that you already "
        "have to add them there."
    )
    for group in groups:
        _card(pending, group)


def _card(pending: OpenFindings, group: MissingIntent) -> None:
    key = session.key_for("missing", group.typical[0])
    typical = list(filter(pending.is_open, group.typical))[:GOAL_PER_INTENT]

    def create() -> None:
        name = st.session_state[key].strip()
        added = (
            f"{text.counted(len(typical), 'example')} to “{pending.entries.names.spelled(name)}”"
        )
        done = f"Added {added}; train again to use them."
        pending.add(NEW_INTENT, [Example(one, name) for one in typical], MODEL_LABELLED, done)

    with st.container(border=True):
        messages, controls = st.columns([3, 2], gap="large")
        with messages:
            share = text.percent(group.size / pending.findings.messages)
            size = text.as_markdown(text.counted(group.size, "message"))
            st.markdown(f"**{size}** &nbsp; :gray[{text.as_markdown(share)} of the log]")
            text.lines(map(text.typed, typical[:SHOWN]))
            st.button(
                "See them all, or move some",
                f"{key}_open",
                type="tertiary",
                icon=":material/checklist:",
                on_click=message_table.open_at,
                args=(message_table.filter_of(group),),
            )
        with controls:
            st.text_input("Proposed name", group.name, key=key)
            with st.container(horizontal=True):
                st.button(
                    "Make it an intent",
                    key=f"{key}_create",
                    icon=":material/add:",
                    on_click=session.action(create),
                )
                done = f"Dismissed the group “{group.name}”."
                dismiss = pending.dismissing(DISMISSAL, group.members, done)
                st.button("Dismiss", type="tertiary", key=f"{key}_dismiss", on_click=dismiss)
