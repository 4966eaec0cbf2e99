"""Draw a training run: the clusters after each stage, and the loss."""

from collections.abc import Collection, Sequence

import numpy as np
import plotly.graph_objects as go

from ..examples.example import rows_by_intent
from ..maps.layout import TrainingMap
from ..maps.recorder import Addition
from ..recipe import STAGE_NAMES, STAGES
from ..vectors import Vectors
from . import cluster_parts as parts
from .style import ACCENT, STAGE_COLOURS, Colours, plot_text

SNAPSHOT_NAMES = ("Start", "Stage 1", "Stage 2", "Stage 3")


def training_figure(
    layout: TrainingMap,
    colours: Colours,
    focus: Collection[str] = (),
    nearest: Sequence[int] = (),
    additions: Sequence[Addition] = (),
) -> go.Figure:
    """Return the frames so far, each with the `additions` of its stage.

    `nearest` are the rows of the examples nearest to a typed message, which is then drawn too.
    """
    rows = [row for row, e in enumerate(layout.examples) if not focus or e.intent in focus]
    intents = [layout.examples[row].intent for row in rows]
    hovers = [plot_text(layout.examples[row].text) for row in rows]
    clusters = {name: np.take(rows, members) for name, members in rows_by_intent(intents).items()}
    scale = min(1.0 if len(rows) <= 400 else 0.55, parts.marker_scale(len(rows), len(clusters)))
    points = np.concatenate([positions[rows] for positions in layout.positions])
    padding = 0.02 * scale * float(np.ptp(points, axis=0).max() + 0.1)
    added = {parts.KINDS[stage]: a.points for stage, a in enumerate(additions) if a.points}

    styles = [parts.outline_style(colours[intent]) for intent in clusters]
    for (name, symbol, size, *_), extra in added.items():
        texts, labels = [plot_text(p.text) for p in extra], [p.intent for p in extra]
        styles.append(parts.markers(name, symbol, 1.2 * size * scale, labels, texts, colours))
    styles.append(parts.markers("example", "circle", 10 * scale, intents, hovers, colours, rows))
    styles += [parts.name_style(list(clusters), colours), *parts.message_styles(nearest)]

    def frame(stage: int, places: Vectors) -> list[parts.Trace]:
        groups = (places[members] for members in clusters.values())
        cores = [group[parts.core_of(group, len(clusters))] for group in groups]
        neighbours = places[list(nearest)]
        return [
            *(parts.outline(core, padding) for core in cores),
            *(
                parts.coordinates([(point.x, point.y) for point in extra])
                | parts.with_opacity(kind.name, kind.opacity * (kind.stage == stage))
                for kind, extra in added.items()
            ),
            parts.coordinates(places[rows]),
            parts.name_places(list(clusters), cores, points, neighbours),
            *parts.message_places(neighbours),
        ]

    frames = {SNAPSHOT_NAMES[n]: frame(n - 1, places) for n, places in enumerate(layout.positions)}
    legend = [parts.legend_entry(*kind[:2]) for kind in added]
    return parts.animated(styles, frames, legend, points)


def loss_figure(losses: Sequence[float], stage_ends: Sequence[int]) -> go.Figure:
    steps, line = list(range(1, len(losses) + 1)), {"color": ACCENT, "width": 2.5}
    hover = "Step %{x}: loss %{y:.3f}<extra></extra>"
    curve = go.Scatter(x=steps, y=list(losses), mode="lines", line=line, hovertemplate=hover)
    figure, edges = go.Figure(curve), [0.5, *(end + 0.5 for end in stage_ends)]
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
