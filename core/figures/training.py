"""Figures of a training run: the clusters after each stage, and the loss."""

from collections.abc import Collection, Sequence

import numpy as np
import plotly.graph_objects as go

from ..examples.example import rows_by_intent
from ..maps.layout import TrainingMap
from ..maps.recorder import AddedPoint
from ..recipe import STAGE_NAMES, STAGES
from ..vectors import Vectors
from . import cluster_parts as parts
from .style import ACCENT, STAGE_COLOURS, Colours, plot_text

SNAPSHOT_NAMES = ("Before training", "After stage 1", "After stage 2", "After stage 3")


def training_figure(
    layout: TrainingMap,
    colours: Colours,
    focus: Collection[str] = (),
    nearest: Sequence[int] = (),
) -> go.Figure:
    """`nearest` are the rows of the examples nearest to a typed message, which is then drawn too."""
    styles, frames, points, clusters = _traces(layout, colours, focus, size=10)
    styles += [parts.name_style(list(clusters), colours), *parts.message_styles(nearest)]
    for traces, places in zip(frames, layout.positions, strict=True):
        cores, neighbours = _cores(places, clusters), places[list(nearest)]
        traces.append(parts.name_places(list(clusters), cores, points, neighbours))
        traces += parts.message_places(neighbours)
    return parts.animated(styles, dict(zip(SNAPSHOT_NAMES, frames, strict=True)), [], points)


def stage_thumbnail(
    layout: TrainingMap, colours: Colours, stage: int, added: Sequence[AddedPoint]
) -> go.Figure:
    """The examples after a stage, fading behind what the stage added."""
    styles, frames, points, _ = _traces(layout, colours, (), size=6)
    traces = [style | place for style, place in zip(styles, frames[stage + 1], strict=True)]
    if added:
        kind = next(kind for kind in parts.KINDS if kind.stage == stage)
        texts, intents = [plot_text(one.text) for one in added], [one.intent for one in added]
        places = np.array([(one.x, one.y) for one in added], dtype=np.float32)
        traces[-1]["marker"] = traces[-1]["marker"] | {"opacity": 0.25}
        style = parts.markers(kind.name, kind.symbol, kind.size, intents, texts, colours)
        traces.append(style | parts.coordinates(places))
        points = np.concatenate([points, places])
    return go.Figure(traces, parts.map_layout(points, 210))


def loss_figure(losses: Sequence[float], stage_ends: Sequence[int]) -> go.Figure:
    figure = go.Figure(
        go.Scatter(
            x=list(range(1, len(losses) + 1)),
            y=list(losses),
            mode="lines",
            line={"color": ACCENT, "width": 2.5},
            hovertemplate="Step %{x}: loss %{y:.3f}<extra></extra>",
        )
    )
    edges = [0.5, *(end + 0.5 for end in stage_ends)]
    for stage in STAGES:
        figure.add_vrect(
            x0=edges[stage],
            x1=edges[stage + 1],
            fillcolor=STAGE_COLOURS[stage],
            opacity=0.1,
            line_width=0,
            annotation_text=f"{stage + 1}. {STAGE_NAMES[stage]}",
            annotation_position="top right",
            annotation_font={"color": STAGE_COLOURS[stage], "size": 13},
        )
    return figure.update_layout(
        height=260,
        margin={"l": 0, "r": 0, "t": 8, "b": 0},
        xaxis={"title": "Step", "range": [edges[0], edges[-1]], "fixedrange": True},
        yaxis={"title": "Loss", "range": [0, 1.25 * max([0.01, *losses])], "fixedrange": True},
    )


def _traces(
    layout: TrainingMap, colours: Colours, focus: Collection[str], size: int
) -> tuple[list[parts.Trace], list[list[parts.Trace]], np.ndarray, dict[str, list[int]]]:
    """The outlines' and points' styles, their places in each frame, all places, and the clusters."""
    rows = [row for row, one in enumerate(layout.examples) if not focus or one.intent in focus]
    intents = [layout.examples[row].intent for row in rows]
    hovers = [plot_text(layout.examples[row].text) for row in rows]
    clusters = {intent: [rows[n] for n in own] for intent, own in rows_by_intent(intents).items()}
    scale = min(1.0 if len(rows) <= 400 else 0.55, parts.marker_scale(len(rows), len(clusters)))
    styles = [parts.outline_style(colours[intent]) for intent in clusters]
    styles.append(parts.markers("example", "circle", size * scale, intents, hovers, colours, rows))
    everywhere = np.concatenate([positions[rows] for positions in layout.positions])
    padding = 0.02 * scale * float(np.ptp(everywhere, axis=0).max() + 0.1)
    frames = []
    for places in layout.positions:
        rings = [parts.outline(core, padding) for core in _cores(places, clusters)]
        frames.append([*map(parts.closed, rings), parts.coordinates(places[rows])])
    return styles, frames, everywhere, clusters


def _cores(places: Vectors, clusters: dict[str, list[int]]) -> list[Vectors]:
    groups = (places[rows] for rows in clusters.values())
    return [group[parts.core_of(group, len(clusters))] for group in groups]
