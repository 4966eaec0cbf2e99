"""A run as a film: the map, the loss and one triplet, all under one scrubber."""

import numpy as np
import plotly.graph_objects as go

from ..examples.example import rows_by_intent
from ..lab.outcome import Curve, Frame, Replay
from ..recipe import STAGES
from ..vectors import Vectors
from . import cluster_parts as parts
from .cluster_parts import KINDS, Trace
from .style import ACCENT, GREY, Colours, plot_text
from .triplets import ROLE_COLOURS, RULER, described, ruler

PACE = 450
NAME_GAP = 0.06
SIDE = [0.66, 1]  # the share of the width that is not the map
NOUNS = ("originals", "variants", "mixes")
QUIET = {"hoverinfo": "skip", "showlegend": False}


def replay_figure(replay: Replay, losses: Curve, margin: float, colours: Colours) -> go.Figure:
    kinds = [np.flatnonzero(np.array(replay.stages) == stage) for stage in reversed(STAGES)]
    styles = [
        parts.markers(
            *KINDS[stage][:3],
            [replay.intents[row] for row in rows],
            [plot_text(replay.texts[row]) for row in rows],
            colours,
        )
        for stage, rows in zip(reversed(STAGES), kinds, strict=True)
    ]

    clusters = rows_by_intent(replay.intents)

    def frame(moment: Frame) -> list[Trace]:
        places = np.array(moment.places)
        is_in = np.isin(np.arange(len(places)), moment.admitted)
        triplet = moment.triplet
        points = triplet.points if triplet else []
        so_far = [point for point in losses if point[0] <= moment.step]
        return [
            *(
                parts.coordinates(places[rows])
                | {"marker": {"opacity": (0.85 * is_in[rows]).tolist()}}
                for rows in kinds
            ),
            *(
                parts.coordinates(places[points[:1] + points[role : role + 1]])
                | {"mode": "lines+markers", "line": {"color": colour, "width": 2.5}}
                | {"marker": {"symbol": "circle-open", "size": 17, "color": [ACCENT, colour]}}
                | QUIET
                for role, colour in enumerate(ROLE_COLOURS[1:], 1)
            ),
            parts.name_style(list(clusters), colours)
            | parts.name_places(
                list(clusters), [_core_of(places[rows]) for rows in clusters.values()]
            ),
            _curve(so_far, ACCENT, 2.5),
            *(one | {"xaxis": "x3", "yaxis": "y3"} for one in ruler(triplet, margin)),
            _words(replay, moment, margin),
        ]

    frames = {f"{moment.step:,}": frame(moment) for moment in replay.frames}
    styles += [{}] * (len(frames["0"]) - len(styles))
    legend = [parts.legend_entry(*KINDS[stage][:2]) for stage in STAGES if replay.totals[stage]]
    everywhere = np.concatenate([moment.places for moment in replay.frames], dtype=np.float32)
    figure = parts.animated(styles, frames, [*legend, _curve(losses, GREY, 0.7)], everywhere, PACE)
    fixed = {"domain": SIDE, "fixedrange": True}
    top = 1.1 * max(0.01, *(loss for _, loss in losses))
    return figure.update_layout(
        height=640,
        margin={"r": 25},
        xaxis={"domain": [0, SIDE[0] - 0.07]},
        xaxis2=fixed | {"anchor": "y2", "range": [0, losses[-1][0]]},
        yaxis2={
            "anchor": "x2",
            "domain": [0.8, 1],
            "range": [0, top],
            "title": "Loss",
            "nticks": 3,
        },
        xaxis3=RULER | fixed | {"anchor": "y3", "title": {"text": RULER["title"], "standoff": 4}},
        yaxis3={"anchor": "x3", "domain": [0.09, 0.2], "range": [-0.5, 0.5], "visible": False},
        xaxis4=fixed | {"anchor": "y4", "range": [0, 1], "visible": False},
        yaxis4={"anchor": "x4", "domain": [0.21, 0.74], "range": [0, 1], "visible": False},
    )


def _core_of(points: Vectors) -> Vectors:
    return np.asarray(
        points[parts.without_strays(points)] + np.array([0, NAME_GAP]), dtype=np.float32
    )


def _curve(losses: Curve, colour: str, width: float) -> Trace:
    line = {"mode": "lines", "line": {"color": colour, "width": width}}
    return parts.coordinates(losses) | line | QUIET | {"xaxis": "x2", "yaxis": "y2"}


def _words(replay: Replay, moment: Frame, margin: float) -> Trace:
    counts = zip(moment.counts, replay.totals, NOUNS, strict=True)
    admitted = " · ".join(f"{count:,} {noun}" for count, total, noun in counts if total)
    blocks = [f"<b>Step {moment.step:,}</b><br>Admitted: {admitted}", *[""] * 4]
    if triplet := moment.triplet:
        # Rounded first, so that whoever works the sum out by hand gets the same.
        near, far = round(triplet.near, 2), round(triplet.far, 2)
        loss = max(0, near - far + margin)
        sum_ = f"max(0, {near:.2f} − {far:.2f} + margin {margin:g})"
        blocks[1:] = [*described(triplet, 52, 2), f"Its loss: {sum_} = <b>{loss:.2f}</b>"]
    else:
        blocks[1] = "Press Play, or drag the scrubber."
    return QUIET | {
        "type": "scatter",
        "mode": "text",
        "x": [0] * len(blocks),
        "y": [1, 0.8, 0.57, 0.34, 0.1],
        "text": blocks,
        "textposition": "bottom right",
        "textfont": {"size": 13},
        "cliponaxis": False,
        "xaxis": "x4",
        "yaxis": "y4",
    }
