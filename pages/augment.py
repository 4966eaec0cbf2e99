"""The Augment page shows how variants and mixes are made, and lists them for review."""

from functools import partial

import streamlit as st

from core.examples.example import Example
from core.recipe import MAX_SEED, MAX_VARIANTS, OPERATIONS
from pages.widgets.augment import gain, mixer, operations, variant_list
from pages.widgets.common import controls, session, steps, undo
from pages.widgets.map import maps

REWORD, BLEND, REVIEW = VIEWS = "Change words", "Blend meanings", "Review all"
INTRODUCTIONS = {
    REWORD: "A **variant** is an example with a small change. **EDA** (easy data augmentation) "
    "makes four kinds.",
    BLEND: "The model sees each text as a point. **MixEmb** adds a new point, a **mix**, between two "
    "texts of one intent. A mix has no words.",
    REVIEW: "Untick a variant whose meaning has changed, and training will not use it.",
}

project = steps.begin(steps.AUGMENT)
examples = steps.ready_examples(project)
recipe = session.recipe(project)
entries = session.entries(project)

with controls.row():
    view = controls.view_switch("View", VIEWS, "view", bind="query-params")
    st.space("stretch")
    steps.link(steps.MAP, "Next: Map")
steps.note_language(project, recipe)
turn = st.session_state.get("turn", 0)
with controls.row(wrap=False):
    st.markdown(INTRODUCTIONS[view], width="stretch")
    if view != REVIEW:
        controls.state_button("Another example", {"turn": turn + 1}, icon=":material/skip_next:")
by_intent: dict[str, list[Example]] = {}
for example in dict.fromkeys(examples):
    by_intent.setdefault(example.intent, []).append(example)

if view == REWORD:
    operations.show(project, turn, examples, recipe)
elif view == BLEND:
    groups = [group for group in by_intent.values() if len(group) > 1] or [[]]
    lap, number = divmod(turn, len(groups))
    group = groups[number]
    mixer.show((group * 2)[lap % max(1, len(group)) :], examples, recipe)
else:
    with controls.row():
        intent = st.selectbox("Intent", by_intent, width=420, label_visibility="collapsed")
        reseed = partial(project.change_settings, seed=(recipe.seed + 1) % MAX_SEED)
        controls.button("Make other variants", reseed, icon=":material/shuffle:")
        undo.buttons(project, lambda label: label == variant_list.ADDING)
    variant_list.show(project, entries, by_intent[intent], recipe)
    gain.show(project, entries, recipe)
    with st.expander("Advanced", icon=":material/tune:"):
        count, rate, kinds = st.columns([2, 2, 3], gap="large")
        setting = session.setting(project, "variants", recipe.variants)
        count.slider("Variants per example", 0, MAX_VARIANTS, **setting)
        setting = session.setting(project, "rate", recipe.rate)
        rate.slider("Share of words changed", 0.05, 0.5, step=0.05, format="percent", **setting)
        offered = [name for name in OPERATIONS if name != "value" or recipe.annotations.marked]
        kinds.pills(
            "Operations",
            offered,
            selection_mode="multi",
            wrap=True,
            help="**rephrase** asks in another way. EDA, short for *easy data augmentation*, has "
            "four: **synonym** replaces a word, **insertion** adds one, **swap** moves some and "
            "**deletion** drops one. **typo** misspells a word, **chat** shortens the text as people "
            "do in a chat, **context** puts small talk around it, and **exchange** gives one "
            "intent’s usual greeting to the others.",
            **session.setting(
                project, "operations", [name for name in recipe.operations if name in offered]
            ),
        )
maps.load_plotly()
