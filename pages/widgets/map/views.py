"""Bring the page's two maps into the one form that its search, focus and selection work on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import plotly.graph_objects as go

from core.augment.variant import accepted
from core.examples.example import EARLY_EXAMPLES, Example, balanced_examples
from core.figures.augmentation import augmentation_figure
from core.figures.style import GREY, STAGE_COLOURS, Colours
from core.figures.training import SNAPSHOT_NAMES, training_figure
from core.jobs.job import Job
from core.jobs.task_names import tasks
from core.maps.layout import ClusterShape
from core.maps.nearness import Pair
from core.maps.points import Point, corpus_points, run_points
from core.model.prediction import Neighbour
from core.recipe import STAGE_NAMES
from core.workspace.project import Project
from core.workspace.runs import Run

from ..common import session, text, waiting

SAMPLED = "To stay legible, the map shows {:,} of your examples, a few per intent."


class View(NamedTuple):
    name: str  # tells it from other projects' and runs' maps
    points: list[Point]  # the examples come first
    pairs: list[Pair]
    colours: Colours
    figure: Callable[[Sequence[str], Sequence[int]], go.Figure]  # from a focus and a message's rows
    nearest: Callable[[str], Job[list[Neighbour]]]
    nearness: str  # by what a message's nearest examples are found
    stages: list[tuple[str, str, ClusterShape, str]]
    note: str


def augmentation(project: Project, examples: list[Example]) -> View:
    recipe, colours = session.recipe(project), session.colours(examples)
    preview = waiting.variants_of(balanced_examples(examples, EARLY_EXAMPLES), examples, recipe)
    rejected = project.rejections()
    kept, sampled = accepted(preview.variants, rejected), accepted(preview.mapped, rejected)
    layout = waiting.wait_for(waiting.map_job(examples, sampled, recipe), replaces="map")
    corpus, points = layout.corpus, corpus_points(layout.corpus)
    drawn = [point.example for point in points[: corpus.originals]] + corpus.names
    count = len(corpus.texts) - corpus.originals
    variants = text.counted(count, "variant")
    if not preview.is_complete:
        variants = f"A sample of {variants}"
    elif count < len(kept):
        variants = f"A sample of {count:,} of the {len(kept):,} variants"
    mixes = text.counted(len(corpus.mixes), "mix", "mixes")
    captions = [
        f"{text.counted(corpus.originals, 'example')} ●, and the intents’ names ★.",
        f"{variants} ◆ make each group wider.",
        f"{mixes} ✚ fill each group in.",
    ]
    return View(
        f"project {project.id}",
        points,
        layout.pairs,
        colours,
        lambda focus, nearest: augmentation_figure(layout, colours, focus, nearest=nearest),
        lambda message: session.preview(tasks.nearest_before_training, drawn, recipe, message),
        "before any training",
        list(zip(STAGE_NAMES, captions, layout.shapes, STAGE_COLOURS, strict=True)),
        SAMPLED.format(corpus.originals) if corpus.originals < len(set(examples)) else "",
    )


def training(run: Run, examples: list[Example]) -> View:
    layout, learned = run.history().map, replace(run, labels=()).learned()
    colours, drawn = session.colours(examples, learned), layout.examples
    captions = ["", "Trained on the originals.", "Plus the variants.", "Plus the mixes."]
    note = (
        "These are the examples it learned from, so new messages will sit less neatly. A long run "
        "ends by stepping part of the way back, which loosens the last frame on purpose. "
    )
    return View(
        f"run {run.key}",
        run_points(drawn, set(run.examples())),
        waiting.result_of(tasks.closest_pairs_of_run, run.model),
        colours,
        lambda focus, nearest: training_figure(layout, colours, focus, nearest),
        lambda message: session.preview(tasks.nearest_in_run, drawn, run.model, message),
        "after training, and follows them through the earlier frames",
        list(zip(SNAPSHOT_NAMES, captions, layout.shapes, (GREY, *STAGE_COLOURS), strict=True)),
        note + SAMPLED.format(len(drawn)) * (len(drawn) < len(learned)),
    )
