"""The log as a table: search it, filter it, tick messages and label them."""

from collections.abc import Callable, Collection
from functools import partial
from itertools import islice

import pandas as pd
import streamlit as st

from core.discovery.findings import LogAnswer, MissingIntent
from core.examples.example import OUT_OF_SCOPE, Example
from core.workspace.entries import MODEL_LABELLED, TEST, TRAINING

from ..common import intent_box, session, text
from .open_findings import LABEL, OpenFindings

TAB = "Messages"
ALL, REFUSED = "All messages", "Refused"
SEARCH, FILTER, INTENT = "log_search", "log_filter", "log_intent"
LISTED = 1000
# The table's own toolbar would cover the buttons above it.
NO_TOOLBAR = "<style>[class*=st-key-log_table] .stElementToolbar { display: none; }</style>"

Filter = Callable[[LogAnswer], bool]


def show(pending: OpenFindings) -> None:
    filters = _filters(pending)
    with st.container(horizontal=True):
        words = st.text_input(
            "Search",
            key=SEARCH,
            placeholder="Search the messages",
            icon=":material/search:",
            label_visibility="collapsed",
        )
        name = st.selectbox("Show", filters, key=FILTER, label_visibility="collapsed", width=280)
    wanted = words.casefold().split()
    matches = (
        one
        for one in filter(filters[name], pending.findings.answers)
        if all(word in one.text.casefold() for word in wanted) and not pending.is_labelled(one.text)
    )
    if not (rows := list(islice(matches, LISTED))):
        st.info("No unlabelled message matches.")
        return

    key = session.key_for("log_table", *(one.text for one in rows))
    bar = st.container(horizontal=True, vertical_alignment="center", height=42, border=False)
    if ticked := [rows[row] for row in _table(rows, key)]:
        with bar:
            _actions(pending, ticked)
        intent_box.warn_if_new(pending.entries, INTENT)
        return
    with bar:
        count = text.counted(len(rows), "unlabelled message")
        count = f"The {count} seen most" if len(rows) == LISTED else count
        st.caption(f"{count}. Tick any to label.")


def open_at(name: str) -> None:
    st.session_state.update({"discover_tab": TAB, FILTER: name, SEARCH: ""})


def filter_of(group: MissingIntent) -> str:
    return f"Missing intent: {group.name}"


def _filters(pending: OpenFindings) -> dict[str, Filter]:
    def among(texts: Collection[str]) -> Filter:
        return lambda one: one.text in texts

    def answered(intent: str | None) -> Filter:
        return lambda one: one.intent == intent

    findings = pending.findings
    return {
        ALL: lambda one: True,
        REFUSED: answered(None),
        **{f"Answered: {name}": answered(name) for name in sorted(findings.coverage)},
        **{filter_of(one): among(set(one.members)) for one in findings.missing},
    }


def _table(rows: list[LogAnswer], key: str) -> list[int]:
    cells = [(one.text, one.intent or "(refused)", one.frequency) for one in rows]
    st.html(NO_TOOLBAR)
    event = st.dataframe(
        pd.DataFrame(cells, columns=["Message", "Answer", "Times"]),
        hide_index=True,
        height=318 if len(rows) > 8 else "auto",
        column_config={
            "Message": st.column_config.TextColumn(width=380),
            "Answer": st.column_config.TextColumn(width=150),
            "Times": st.column_config.NumberColumn(width=55),
        },
        on_select="rerun",
        key=key,
    )
    return event["selection"]["rows"]


def _actions(pending: OpenFindings, ticked: list[LogAnswer]) -> None:
    texts, entries = [one.text for one in ticked], pending.entries
    key = session.key_for("ticked", *texts)
    # A refusal is no label, and neither is an intent that has been renamed or deleted since.
    have_answers = all(one.intent in entries.intents for one in ticked)

    def add(part: str, intent: str | None = None) -> None:
        examples = [Example(one.text, intent or one.intent or "") for one in ticked]
        _add(pending, examples, part)
        st.session_state[INTENT] = None

    def adding(part: str, as_answered: str) -> Callable[[], None]:
        def choose() -> None:
            if have_answers and not (st.session_state.get(INTENT) or "").strip():
                session.action(partial(add, as_answered))()
            else:
                intent_box.saving(INTENT, partial(add, part))()

        return choose

    intent_box.show(
        "Their intent",
        dict.fromkeys([*entries.intents, OUT_OF_SCOPE]),
        INTENT,
        placeholder="As answered, or move to…" if have_answers else "Choose their intent",
        label_visibility="collapsed",
    )
    st.button(
        f"Add {len(ticked):,} to examples",
        f"{key}_examples",
        type="primary",
        on_click=adding(TRAINING, MODEL_LABELLED),
    )
    st.button("Add to test set", f"{key}_test", on_click=adding(TEST, TEST))


def _add(pending: OpenFindings, examples: list[Example], part: str) -> None:
    intent, *others = {one.intent for one in examples}
    noun = {TRAINING: "example", TEST: "test message", MODEL_LABELLED: "model-labelled example"}
    where = f"{len(others) + 1} intents" if others else f"“{pending.entries.names.spelled(intent)}”"
    done = f"Added {text.counted(len(examples), noun[part])} for {where}."
    pending.add(LABEL, examples, part, done)
