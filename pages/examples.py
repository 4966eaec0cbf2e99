"""On the Examples page, the user writes, imports or drafts each intent's examples."""

from contextlib import suppress
from functools import partial

import streamlit as st

from core.drafting.request import DraftKind
from core.examples.example import intents_of
from core.workspace.card_edits import fits_on_cards
from core.workspace.database import RepeatError
from pages.widgets.common import controls, session, steps, text, undo, waiting
from pages.widgets.examples import (
    cards,
    descriptions,
    drafting,
    editor,
    entity_panel,
    importing,
    model_labels,
)

project = steps.begin(steps.EXAMPLES)
entries = session.entries(project)
intents = intents_of(entries.examples, entries.descriptions)


def train_now() -> None:
    cards.check_saved(project)
    with suppress(RepeatError):  # it is training already
        session.train(project)
    st.switch_page(steps.TRAIN.file)


has_room = fits_on_cards(entries)
as_cards = has_room and not (entries.intents and st.session_state.get("as_table"))
with controls.row():
    summary = f"{text.counted(len(entries.examples), 'example')} of {text.counted(len(intents), 'intent')}"
    st.markdown(f"**{summary}**" if intents else "**Write your examples below.**", width="stretch")
    with st.container(horizontal=True, width="content"):
        if as_cards:
            undo.buttons(project, kind="tertiary")
    if intents and not entries.examples:
        draft = partial(steps.want_drafts, DraftKind.EXAMPLES)
        st.button("Draft examples", icon=":material/auto_awesome:", on_click=draft)
    # Both are always there: the click that saves the last line must not move them.
    wants_training = st.button("Train now", icon=":material/play_arrow:", key="train_now")
    steps.link(steps.AUGMENT, "Next: Augment", primary=len(intents) > 1 and bool(entries.examples))
with st.container():
    if wants_training:
        session.submit(train_now)

panel = session.sources_key("add")  # so that an import folds it away again
if drafting.is_wanted(project, panel):
    st.session_state[panel] = True
label = "Upload a file, paste lines, or ask an AI to write examples"
with st.expander(label, icon=":material/upload:", key=panel, on_change="rerun"):
    importing.sources(project, entries, with_samples=bool(entries.intents))

with st.container():
    shown = (cards.show if as_cards else editor.with_counts)(project, entries)
if not entries.intents:
    st.markdown("**Or try a sample.** :gray[A language model wrote them.]")
    importing.samples(project, entries)
with controls.row():
    if as_cards and entries.intents:
        descriptions.offer_dialog(project, entries)
    st.space("stretch")
    if has_room and entries.intents:
        st.toggle("Show as a table", key="as_table", persist_state="session")
model_labels.show(project, entries)
if entries.intents:
    entity_panel.show(project, entries, shown)
waiting.prepare_variants(project, entries.examples)
