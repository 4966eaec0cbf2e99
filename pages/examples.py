from collections import Counter
from functools import partial

import streamlit as st

from core.drafting.request import DraftKind
from core.examples.example import GOAL_PER_INTENT, OUT_OF_SCOPE, count_by_intent, intents_of
from pages.widgets.common import session, steps, text, waiting
from pages.widgets.examples import drafting, editor, entity_panel, importing, model_labels

project = steps.begin(steps.EXAMPLES)
entries = project.entries()
counts = Counter(dict.fromkeys(entries.intents, 0) | count_by_intent(entries.examples))
intents = intents_of(entries.examples, entries.descriptions)

with st.container():
    if not counts:
        st.subheader("Try a sample project", anchor=False)
        importing.samples(project, entries)
        st.subheader("Or bring your own examples", anchor=False)
        importing.sources(project, entries)
    else:
        with st.container(horizontal=True, vertical_alignment="center"):
            summary = f"{text.counted(counts.total(), 'example')} of "
            st.markdown(f"**{summary}{text.counted(len(intents), 'intent')}**", width="stretch")
            if intents and not entries.examples:
                draft = partial(steps.want_drafts, DraftKind.EXAMPLES)
                st.button("Draft examples", icon=":material/auto_awesome:", on_click=draft)
            if len(intents) > 1:
                label = "Skip to training" if entries.examples else "Next: Train"
                steps.link(steps.TRAIN, label, primary=not entries.examples)
            if len(intents) > 1 and entries.examples:
                steps.link(steps.AUGMENT, "Next: Augment")
        panel = session.sources_key("add")  # so that an import folds it away again
        if drafting.is_wanted(project, panel):
            st.session_state[panel] = True
        label = "Add from a file, pasted lines, AI drafts or a sample"
        with st.expander(label, icon=":material/add:", key=panel, on_change="rerun"):
            importing.sources(project, entries, with_samples=True)

table, tally = st.columns([5, 2], gap="large")
with table:
    shown = editor.show(project, entries)
    model_labels.show(project, entries)
with tally:
    if counts:
        st.markdown(f"**Examples per intent** &nbsp; :gray[goal: {GOAL_PER_INTENT}]")
        with st.container(height=400 if len(counts) > 11 else "content", border=False):
            text.bars(
                (
                    (name, count / GOAL_PER_INTENT, f"{count:,} / {GOAL_PER_INTENT}")
                    for name, count in counts.items()
                ),
                session.colours(entries.examples),
            )
        if len(intents) < 2:
            st.info("Add a second intent, so that there is something to tell apart.")
        elif any(counts[name] < GOAL_PER_INTENT for name in intents):
            st.caption("An intent works from its name alone; each example makes it surer.")
        st.caption(f"Use the intent `{OUT_OF_SCOPE}` for messages that belong to none.")
if counts:
    entity_panel.show(project, entries, shown)
waiting.prepare_variants(project, entries.examples)
