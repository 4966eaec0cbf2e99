"""Blend two examples by hand, the way MixEmb does at random."""

import streamlit as st

from core.examples.example import Example, count_by_intent
from core.figures.augmentation import beta_figure
from core.figures.style import Colours
from core.jobs.interface import MIX_STEPS, tasks
from core.recipe import Recipe

from ..common import session, text, waiting


def show(examples: list[Example], recipe: Recipe, colours: Colours) -> None:
    st.markdown(
        "Tenshot turns each text into a list of numbers that stands for its meaning. MixEmb blends "
        "two such lists from one intent into a new one. A mix has no words of its own, so the real "
        "sentences nearest to it show what it means."
    )
    examples = list(dict.fromkeys(examples))
    intents = [name for name, count in count_by_intent(examples).items() if count > 1]
    if not intents:
        st.info("A mix needs two examples of one intent. Add a second example to see one.")
        return
    controls, nearest = st.columns(2, gap="large")
    with controls:
        intent = st.selectbox("Intent", intents)
        texts = [one.text for one in examples if one.intent == intent]
        first = st.selectbox("First parent", texts)
        second = st.selectbox("Second parent", [other for other in texts if other != first])
        weight = st.slider("λ (lambda): the first parent’s share", 0.0, 1.0, 0.5, 1 / MIX_STEPS)
        st.plotly_chart(beta_figure(recipe.mix_alpha, weight), config={"displayModeBar": False})
        st.caption(
            f"Training draws λ at random from this curve, called Beta({recipe.mix_alpha}, "
            f"{recipe.mix_alpha}). It is high at both ends, so most mixes stay close to one parent."
        )
    with nearest.container(border=True):
        st.subheader("Real sentences nearest to the mix", anchor=False)
        st.caption(f"{weight:.0%} of the first parent and {1 - weight:.0%} of the second")
        waiting.wait_for(session.jobs().download(recipe.encoder))
        job = session.preview(tasks.mix_neighbours, examples, recipe, (first, second))
        text.neighbours(waiting.wait_for(job)[round(weight * MIX_STEPS)], colours)
