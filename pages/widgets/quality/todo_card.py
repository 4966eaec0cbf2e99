"""One thing to do: what is wrong, how much it affects, and its fix."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from core.advice.ranking import Advice
from core.discovery.findings import MissingIntent
from core.drafting.request import DraftKind
from core.evaluation.todo import Item
from core.examples.example import GOAL_PER_INTENT, OUT_OF_SCOPE, Example
from core.workspace.entries import MODEL_LABELLED, TEST, TRAINING, Change, Edit, Entries
from core.workspace.project import Project

from ..common import intent_box, session, steps, text
from ..discover import labelling
from ..discover.open_findings import NEW_INTENT, OpenFindings

FIX = "a fix"
OPENED = "opened_todo"  # one at a time, as the keys that label a message can serve only one
QUOTED, LISTED = 2, 50  # of an item's messages
KINDS = {  # the title, its colour, and what is affected
    "conflict": ("One text, several intents", "red", "example"),
    "wrong_label": ("Is this label right?", "orange", "example"),
    "failed": ("Failed in the test", "red", "test message"),
    "missing": ("Refused in the log", "orange", "message"),
    "unsure": ("Unsure in the log", "violet", "message"),
    "overlap": ("Intents overlap", "orange", "example"),
    "accidental_word": ("Accidental clue", "violet", "example"),
    "too_similar": ("Too alike", "blue", "example"),
    "too_few": ("Too few examples", "blue", "example"),
    "no_examples": ("No examples", "blue", "example"),
}
DRAFTS = {"overlap": DraftKind.CONTRAST} | dict.fromkeys(
    ["too_similar", "too_few", "no_examples"], DraftKind.EXAMPLES
)


def show(
    project: Project,
    entries: Entries,
    pending: OpenFindings | None,
    advice: Advice,
    dismiss: Callable[[], None],
) -> None:
    item, (title, colour, noun) = advice.item, KINDS[advice.item.kind]
    from_log = pending if advice.to_label or advice.group else None
    is_opened = st.session_state.get(OPENED) == item.key
    with st.container(border=True, key=session.key_for("todo", item.key)):
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(gap="xsmall"):
                affected = text.counted(item.affects, noun) if item.affects else ""
                st.markdown(f":{colour}-badge[{title}] &nbsp; :small[:gray[{affected} ]]")
                st.html(text.typed(item.message))
                texts = [one.row.text for one in advice.failures] or [
                    m.text for m in advice.to_label
                ]
                if texts and not is_opened:
                    quotes = (text.quoted(one, 45) for one in texts[:QUOTED])
                    st.html(f'<span class="faint">{text.typed(", ".join(quotes))}</span>')
            if from_log or advice.failures:
                st.button(
                    "Close" if is_opened else _invitation(advice, from_log),
                    key=session.key_for("open", item.key, is_opened),
                    on_click=st.session_state.__setitem__,
                    args=[OPENED, None if is_opened else item.key],
                )
            else:
                _fixes(project, entries, item)
            st.button(
                "Dismiss",
                type="tertiary",
                key=session.key_for("dismiss", item.key),
                on_click=session.action(dismiss, f"Dismissed the suggestion “{title}”."),
            )
        if is_opened and pending and advice.group:
            _group(pending, advice.group)
        elif is_opened and pending and advice.to_label:
            findings = replace(pending.findings, queue=list(advice.to_label))
            labelling.show(replace(pending, findings=findings))
        elif is_opened and advice.failures:
            _failed_messages(project, entries, advice)


def _invitation(advice: Advice, pending: OpenFindings | None) -> str:
    if advice.group:
        return "See the group"
    if not pending:
        return "Fix it"
    left = sum(pending.is_open(message.text) for message in advice.to_label)
    return f"Label {left} like these" if advice.failures else f"Label {left} of them"


def _fixes(project: Project, entries: Entries, item: Item) -> None:
    for number, fix in enumerate(item.fixes):
        edit = partial(entries.revising, FIX, fix.changes)
        if fix.merge:
            edit = partial(entries.renaming, FIX, *fix.merge)
        st.button(
            text.as_markdown(fix.label),
            key=session.key_for("fix", item.key, number),
            on_click=session.editing(project, edit, f"Done: {fix.label}."),
        )
    if not item.fixes and st.button("Add examples", key=session.key_for("add", item.key)):
        st.session_state["wanted_intent"] = item.intents[0]
        st.switch_page(steps.EXAMPLES.file)
    if kind := DRAFTS.get(item.kind):
        key = session.key_for("draft", item.key)
        steps.link_to_drafts("Draft some", kind, item.intents, key=key)


def _group(pending: OpenFindings, group: MissingIntent) -> None:
    typical = list(filter(pending.is_open, group.typical))[:GOAL_PER_INTENT]
    key, examples = session.key_for("group", *typical), text.counted(len(typical), "example")

    def add(name: str) -> None:
        done = f"Added {examples} to “{pending.entries.names.spelled(name)}”."
        pending.add(NEW_INTENT, [Example(one, name) for one in typical], MODEL_LABELLED, done)

    messages, controls = st.columns([3, 2], gap="large")
    with messages:
        text.lines(map(text.typed, typical))
    with controls:
        names = dict.fromkeys([group.name, *pending.entries.intents, OUT_OF_SCOPE])
        st.selectbox("A new intent, or one that you have", names, key=key, accept_new_options=True)
        st.button(f"Add {examples}", f"{key}_add", on_click=intent_box.saving(key, add))


def _failed_messages(project: Project, entries: Entries, advice: Advice) -> None:
    """With nothing like them in a log, they need new examples, or become examples themselves."""
    shown = advice.failures[:LISTED]
    rows = {failure.row for failure in shown}
    with st.container(height=220 if len(shown) > 5 else "content", border=False):
        text.lines(
            f'<div class="pair">{text.typed(row.text)}'
            f'<span class="faint">{text.typed(answer or "refused")}</span></div>'
            for row, answer in shown
        )
    st.caption(
        "Write examples like these in other words. Or move them out of the test set and into the "
        "examples: the test score then rises just because they have left, so add new test messages."
    )
    moves = {
        key: Change(entry, entry._replace(part=TRAINING))
        for key, entry in entries.by_id.items()
        if entry.part == TEST and (entry.text, entry.intent) in rows
    }
    done = f"Moved {text.counted(len(rows), 'message')} from the test set to the examples."
    with st.container(horizontal=True):
        _fixes(project, entries, advice.item)
        st.button(
            f"Move {len(rows)} out of the test set",
            key=session.key_for("move", *moves),
            on_click=session.editing(project, partial(Edit, FIX, moves), done),
        )
