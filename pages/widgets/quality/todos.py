"""The to-do list, with each fix one click away."""

from functools import partial

import streamlit as st

from core.drafting.request import DraftKind
from core.evaluation.check import Check
from core.evaluation.todo import Item, todo_list
from core.examples.example import count_by_intent, intents_of
from core.workspace.entries import Entries
from core.workspace.project import Project

from ..common import session, steps, text, undo

SHOWN = 12
FIX = "a fix"
TITLES = {
    "conflict": ("One text, several intents", "red"),
    "wrong_label": ("Is this label right?", "orange"),
    "overlap": ("Intents overlap", "orange"),
    "accidental_word": ("Accidental clue", "violet"),
    "too_similar": ("Too alike", "blue"),
    "too_few": ("Too few examples", "blue"),
}
DRAFTS = {
    "overlap": DraftKind.CONTRAST,
    "too_similar": DraftKind.EXAMPLES,
    "too_few": DraftKind.EXAMPLES,
}


def show(project: Project, check: Check | None) -> None:
    entries = project.entries()
    dismissed = project.settings().get("dismissed", [])
    found = todo_list(entries.own_examples, check)
    found += _without_examples(entries)
    items = [item for item in found if item.key not in dismissed]
    with st.container(horizontal=True, vertical_alignment="center"):
        if items:
            summary = f"{text.counted(len(items), 'suggestion')}, the most urgent first."
        else:
            summary = "Nothing to fix." if check else "Nothing so far."
        more = (
            ""
            if check
            else " The check also looks for wrong labels, overlaps and accidental clues."
        )
        st.caption(summary + more)
        if hidden := len(found) - len(items):
            restore = session.action(lambda: project.change_settings(dismissed=[]))
            st.button(f"Show {hidden} dismissed", type="tertiary", on_click=restore)
        undo.buttons(project, lambda label: label == FIX)
    for item in items[:SHOWN]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            title, colour = TITLES[item.kind]
            with st.container(gap="xsmall"):
                st.markdown(f":{colour}-badge[{title}]")
                st.html(text.typed(item.message))
            for number, fix in enumerate(item.fixes):
                edit = partial(entries.revising, FIX, fix.changes)
                st.button(
                    text.as_markdown(fix.label),
                    key=session.key_for("fix", item.key, number),
                    on_click=session.editing(project, edit, f"Done: {fix.label}."),
                )
            if not item.fixes:
                _add_examples(item)
            if kind := DRAFTS.get(item.kind):
                key = session.key_for("draft", item.key)
                steps.link_to_drafts("Draft some", kind, item.intents, key=key)
            dismiss = partial(project.change_settings, dismissed=[*dismissed, item.key])
            st.button(
                "Dismiss",
                type="tertiary",
                key=session.key_for("dismiss", item.key),
                on_click=session.action(dismiss, f"Dismissed the suggestion “{title}”."),
            )
    if len(items) > SHOWN:
        st.caption(f"{len(items) - SHOWN:,} more will appear as you deal with these.")


def _without_examples(entries: Entries) -> list[Item]:
    counts = count_by_intent(entries.examples)
    return [
        Item("too_few", f"“{name}” has a name, but no examples yet.", [name])
        for name in intents_of(entries.descriptions)
        if not counts[name]
    ]


def _add_examples(item: Item) -> None:
    if st.button("Add examples", key=session.key_for("add", item.key)):
        st.session_state["wanted_intent"] = item.intents[0]
        st.switch_page(steps.EXAMPLES.file)
