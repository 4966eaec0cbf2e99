"""Preview any augmenter, the paper's rivals included, with its variants and its map."""

from dataclasses import replace

import streamlit as st

from core.examples.example import count_by_intent
from core.figures.augmentation import augmentation_figure
from core.lab.methods import FAMILIES
from core.recipe import PRESETS, STAGE_NAMES, Recipe, recipe_for
from core.workspace.project import Project

from ..augment import variant_list
from ..common import session, text, waiting
from . import charts
from .source import Source

AUGMENTERS = {name: method for name, method in FAMILIES["Augmenters"].items() if name != "none"}
SOURCES_SHOWN = 4


def show(project: Project, source: Source) -> None:
    name = st.pills(
        "Augmenter",
        list(AUGMENTERS),
        format_func=lambda name: AUGMENTERS[name].title,
        default="eda-mixemb",
        required=True,
        label_visibility="collapsed",
    )
    method, examples = AUGMENTERS[name], source.examples
    colours = session.colours(examples)
    left, right = st.columns([2, 3], gap="large")
    left.markdown(method.summary)
    rate = left.slider(
        "Share of words changed",
        0.05,
        0.8,
        Recipe.rate,
        0.05,
        format="percent",
        disabled=name in ("mixemb", "permutation", "exchange"),
    )
    count = Recipe.variants if name == "guarded" else PRESETS["paper"].variants
    recipe = replace(recipe_for(examples, names=False, rate=rate, variants=count), **method.changes)
    with left:
        intent = st.selectbox("Intent", count_by_intent(examples))
        variants, drawn, _ = waiting.all_variants(examples, recipe)
        originals = [
            example.text for example in dict.fromkeys(examples) if example.intent == intent
        ]
        for original in originals[:SOURCES_SHOWN] if variants else []:
            lines = [variant_list.variant_line(row) for row in variants if row.source == original]
            st.container(border=True).html(f"<b>{text.typed(original)}</b>{''.join(lines)}")
        if not variants and name == "exchange":
            st.caption("These examples have no habit to exchange. Lesson 3 gives them some.")
        elif not variants:
            st.caption("A mix has no words of its own. Hover over a cross to see its two parents.")
    with right:
        layout = waiting.wait_for(waiting.map_job(examples, drawn, recipe), replaces="map")
        added = method.title if name in ("switchout", "permutation", "exchange") else "EDA"
        names = STAGE_NAMES[0], f"Plus {added}", STAGE_NAMES[2]
        charts.show(augmentation_figure(layout, colours, (), names), "map", plays=True)
        before, after = layout.shapes[0], layout.shapes[-1]
        st.caption(
            f"The clusters’ spread went from {before.spread:.3f} to {after.spread:.3f}, and their "
            f"separation from {before.separation:.3f} to {after.separation:.3f}."
        )
