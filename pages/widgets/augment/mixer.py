"""Blend two examples by hand, the way MixEmb does at random."""

import streamlit as st

from core.examples.example import Example
from core.figures.mixing import mix_figure
from core.jobs.task_names import tasks
from core.recipe import Recipe

from ..common import session, waiting
from ..map import maps


def show(
    parents: list[Example], examples: list[Example], recipe: Recipe, font_size: int = 15
) -> None:
    """Show the path between the first two of `parents`, which are of one intent."""
    if len(parents) < 2:
        st.info("A mix needs two examples of one intent. Add a second example to see one.")
        return
    waiting.for_encoder(recipe)
    path = waiting.result_of(tasks.path_of_mixes, (parents[0], parents[1]), examples, recipe)
    figure = mix_figure(path, session.colours(examples), font_size)
    maps.play(figure, repr(parents[:2]), "A mix on the line between two examples")
