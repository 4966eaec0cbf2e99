import streamlit as st

from core.recipe import MAX_SEED, MAX_VARIANTS, OPERATIONS
from pages.widgets.augment import gain, mixer, variant_list
from pages.widgets.common import session, steps
from pages.widgets.map import maps

project = steps.begin(steps.AUGMENT)
examples = steps.ready_examples(project)
recipe = project.recipe()
entries = project.entries()

with st.container(horizontal=True, vertical_alignment="center"):
    view = st.segmented_control(
        "Method",
        ["Reworded texts (EDA)", "Blended meanings (MixEmb)"],
        default="Reworded texts (EDA)",
        required=True,
        label_visibility="collapsed",
    )
    st.space("stretch")
    steps.link(steps.MAP, "Next: Map")

steps.say_language(project, recipe)
if "MixEmb" in view:
    mixer.show(examples, recipe, session.colours(examples))
else:
    st.markdown(
        "Tenshot rewords each example in several ways, so that the model learns the request and not "
        "its wording. Negations and numbers never change. Untick a variant whose meaning has "
        "changed, and training will never see it."
    )
    with st.expander("Advanced", icon=":material/tune:"):
        count, rate, kinds = st.columns([2, 2, 3], gap="large")
        count.slider(
            "Variants per example",
            0,
            MAX_VARIANTS,
            **session.setting(project, "variants", recipe.variants),
        )
        rate.slider(
            "Share of words changed",
            0.05,
            0.5,
            step=0.05,
            format="percent",
            **session.setting(project, "rate", recipe.rate),
        )
        offered = [one for one in OPERATIONS if one != "value" or recipe.annotations.marked]
        kinds.pills(
            "Operations",
            offered,
            selection_mode="multi",
            wrap=True,
            help="**rephrase** asks in another way. EDA, short for *easy data augmentation*, has "
            "four: **synonym** replaces a word, **insertion** adds one, **swap** moves some and "
            "**deletion** drops one. **typo** misspells a word, **chat** shortens the text as people "
            "do in a chat, and **context** puts small talk around it.",
            **session.setting(
                project, "operations", [one for one in recipe.operations if one in offered]
            ),
        )
    reshuffle = session.action(lambda: project.change_settings(seed=(recipe.seed + 1) % MAX_SEED))
    variant_list.show(project, entries, recipe, reshuffle)
gain.show(project, entries, recipe)
maps.load_plotly()
