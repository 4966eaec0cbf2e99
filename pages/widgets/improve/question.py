"""Ask for one message's label, with a key for each likely answer."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.discovery.findings import MissingIntent
from core.examples.example import OUT_OF_SCOPE, Example, intents_of
from core.model.prediction import Prediction
from core.model.traffic import MODEL, RANDOM, SKIPPED, Label
from core.workspace import label_edits
from core.workspace.entries import Edit, Entries, Entry
from core.workspace.project import Project

from ..common import controls, intent_box, session, text

LIKELY, NEWEST = 5, 4  # intents that get a key
LONG_MESSAGE = 120
ALIKE = 3  # messages of a group that are shown, and start its intent


def from_log(
    project: Project, entries: Entries, answer: Prediction, source: str, group: MissingIntent | None
) -> None:
    def plan(intent: str, *others: str) -> Edit:
        labels = [
            *(Label(other, intent, MODEL) for other in others),
            Label(answer.text, intent, source),
        ]
        step = label_edits.LABELLING if intent else label_edits.SKIPPING
        return label_edits.labelling(entries, step, labels)

    why = "Drawn at random, to measure" if source == RANDOM else "The classifier is unsure of it"
    with st.container(border=True, key="label_question"):  # clicks.js looks for it
        st.caption(f"What is this about? &nbsp;·&nbsp; {why}")
        _choices(project, entries, answer, plan, "Skip")
        if group:
            others = [other for other in group.typical if other != answer.text][:ALIKE]
            offer_intent(project, group, others, lambda name: plan(name, *others), shortcut="N")


def flagged(project: Project, entries: Entries, flags: list[Entry], answer: Prediction) -> None:
    flag = flags[0]

    def plan(intent: str) -> Edit:
        if intent == SKIPPED:
            return label_edits.unflagging(entries, flag.text)
        return label_edits.flagging(entries, Example(flag.text, intent), is_checked=True)

    wish = f"It should be “{flag.intent}”, they said." if flag.intent else "What is it about?"
    more = f" {len(flags) - 1:,} more will follow." * (len(flags) > 1)
    with st.container(border=True, key="label_question"):
        st.markdown(f":red-badge[:material/flag: Flagged as wrong] {text.as_markdown(wish + more)}")
        _choices(project, entries, answer, plan, "Drop the flag", flag.intent)


def offer_intent(
    project: Project,
    group: MissingIntent,
    shown: list[str],
    plan: Callable[[str], Edit],
    shortcut: str | None = None,
) -> DeltaGenerator:
    """Show some messages of a refused group, and return the row of the button that labels them."""
    key = session.key_for("group", *shown)
    quotes = ", ".join(text.excerpt(message) for message in shown)
    st.html(
        f"<b>A missing intent?</b> It refuses {text.counted(group.size, 'message')} like "
        f'<span class="faint">{text.typed(quotes)}</span>'
    )

    def create(name: str) -> None:
        session.save(project, plan(name), f"Labelled them as “{name}”.")

    row = controls.row()
    with row:
        st.text_input("Its name", group.name, key=key, label_visibility="collapsed", width=220)
        act, button_key = intent_box.saving(key, create), f"{key}_create_key_{shortcut}"
        st.button("Make it an intent", button_key, on_click=act, shortcut=shortcut)
    return row


def _choices(
    project: Project,
    entries: Entries,
    answer: Prediction,
    plan: Callable[[str], Edit],
    skip: str,
    first: str = "",
) -> None:
    key = session.key_for("label", answer.text, max(entries.by_id))
    intents = [name for name in entries.intents if name != OUT_OF_SCOPE]

    def save(intent: str) -> None:
        project.apply(edit := plan(intent))
        session.announce(edit.note, "new_label")

    def choice(label: str, shortcut: str, intent: str) -> None:
        act = session.action(partial(save, intent))
        st.button(label, f"{key}_key_{shortcut}", on_click=act, shortcut=shortcut)

    ranked = [first, *(intent for intent, _ in answer.ranking)]
    likely = [name for name in dict.fromkeys(ranked) if name in intents][:LIKELY]
    taught = set(intents_of(entries.examples, entries.descriptions))
    newest = [name for name in intents if name not in taught and name not in likely][-NEWEST:]
    size = "verdict" if len(answer.text) <= LONG_MESSAGE else ""
    st.html(f'<div class="{size} question">{text.typed(answer.text)}</div>')
    with st.container(horizontal=True, gap="xsmall"):
        for number, intent in enumerate([*likely, *newest], 1):
            choice(text.as_name(intent), str(number), intent)
    with st.container(horizontal=True, gap="xsmall"):
        choice("Off topic", "0", OUT_OF_SCOPE)
        choice(skip, "S", SKIPPED)
        intent_box.show(
            "Another intent",
            intents,
            key,
            placeholder="Another intent, or a new one",
            label_visibility="collapsed",
            on_change=intent_box.saving(key, save),
        )
