import streamlit as st

from core.recipe import MAX_SEED, MAX_VARIANTS, OPERATIONS
from pages.widgets.augment import mixer, variant_list
from pages.widgets.common import session, steps, waiting

project = steps.begin(steps.AUGMENT)
examples = steps.ready_examples(project)
recipe = project.recipe()
colours = session.colours(examples)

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
    mixer.show(examples, recipe, colours)
else:
    st.markdown(
        "EDA, short for *easy data augmentation*, rewords each example a little; Tenshot adds "
        "typos, chat style, and the greetings and stories that people put around a request. "
        "Negations and numbers never change, and the words that tell your "
        "intents apart stay. A variant need not be good grammar, "
        "but if its meaning has changed, untick it and training will never see it."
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
        kinds.pills(
            "Operations",
            OPERATIONS,
            selection_mode="multi",
            wrap=True,
            help="**synonym** replaces a word, **insertion** adds a synonym, **swap** exchanges "
            "two neighbours, **deletion** drops a word, **typo** misspells one, **chat** "
            "shortens the text as people do in a chat, and **context** puts small talk around it.",
            **session.setting(project, "operations", list(recipe.operations)),
        )
    reshuffle = session.action(lambda: project.change_settings(seed=(recipe.seed + 1) % MAX_SEED))
    written = waiting.variants(examples, recipe)
    variant_list.show(project, examples, written, colours, reshuffle)
    waiting.prepare_map(examples, written, recipe)
st.caption(
    "Training also uses each intent’s name and description, which are never changed. In our "
    "benchmarks, variants and mixes add under a point on mistyped or chatty messages and nothing "
    "measurable on clean ones; more real examples help more."
)
