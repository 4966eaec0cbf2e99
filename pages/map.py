import streamlit as st

from core.augment.variant import accepted
from core.examples.example import count_by_intent
from core.figures.augmentation import augmentation_figure
from core.figures.style import GREY, STAGE_COLOURS
from core.figures.training import SNAPSHOT_NAMES, training_figure
from core.jobs.interface import tasks
from core.recipe import STAGE_NAMES
from pages.widgets.common import session, steps, text, waiting
from pages.widgets.map import maps

project = steps.begin(steps.MAP)
examples = steps.ready_examples(project)
run = session.open_run(project)

with st.container(horizontal=True, vertical_alignment="center"):
    view = st.segmented_control(
        "Map",
        ["Augmentation", "Training"],
        default="Augmentation",
        required=True,
        label_visibility="collapsed",
    )
    mapped = run.learned() if run and view == "Training" else examples
    focus = st.multiselect(
        "Focus",
        count_by_intent(mapped),
        placeholder="Focus on a few intents",
        label_visibility="collapsed",
    )
    steps.link(steps.TRAIN, "Next: Train")
colours = session.colours(examples, mapped)

if view == "Augmentation":
    recipe = project.recipe()
    kept = accepted(waiting.variants(examples, recipe), project.rejections())
    job = session.preview(tasks.augmentation_map, examples, kept, recipe)
    layout = waiting.wait_for(job, replaces="map")
    corpus = layout.corpus
    variants = text.counted(len(corpus.texts) - corpus.originals, "variant")
    if len(corpus.texts) - corpus.originals < len(kept):
        variants = (
            f"A sample of {len(corpus.texts) - corpus.originals:,} of the {len(kept):,} variants"
        )
    mixes = text.counted(len(corpus.mixes), "mix", "mixes")
    captions = [
        f"{text.counted(corpus.originals, 'example')}, each a dot. A star is a name or description.",
        f"{variants} travel out from their originals, as far as their meaning moved. "
        "EDA widens a cluster.",
        f"{mixes}, each drawn on the line between its parents. MixEmb fills a cluster in, "
        "and does not widen it.",
    ]
    notes = zip(STAGE_NAMES, captions, layout.shapes, STAGE_COLOURS, strict=True)
    maps.show(augmentation_figure(layout, colours, focus), notes, corpus.originals, mapped)
elif run is None:
    steps.first_do(steps.TRAIN, "Train first. This map then shows the clusters after each stage.")
else:
    steps.warn_if_outdated(run, examples)
    trained = run.history().map
    captions = ["", "Trained on the originals.", "Plus the variants.", "Plus the mixes."]
    notes = zip(SNAPSHOT_NAMES, captions, trained.shapes, (GREY, *STAGE_COLOURS), strict=True)
    maps.show(training_figure(trained, colours, focus), notes, len(trained.examples), mapped)
    st.caption(
        "These are the examples it learned from, so new messages will sit less neatly. A long run "
        "ends by stepping part of the way back, which loosens the last frame on purpose."
    )
