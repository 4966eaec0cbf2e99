"""Replay a run: the map, the loss and one triplet, all under one slider."""

import numpy as np
import plotly.graph_objects as go

from ..examples.example import rows_by_intent
from ..lab.outcome import Curve, Frame, Replay, ShownTriplet
from ..recipe import STAGES
from ..vectors import Vectors
from . import cluster_parts as parts
from .cluster_parts import KINDS, QUIET, Trace
from .style import ACCENT, GREY, Colours, plot_text, translucent

PACE = 450
NAME_GAP = 0.06
# Each part's share of the figure, across and up: side by side, or stacked for a phone.
WIDE = {
    "map": ([0, 0.55], [0, 0.97]),
    "loss": ([0.64, 1], [0.84, 0.97]),
    "ruler": ([0.6, 1], [0.08, 0.19]),
    "words": ([0.6, 1], [0.2, 0.76]),
}
NARROW = {
    "map": ([0, 1], [0.56, 0.98]),
    "loss": ([0.15, 1], [0.04, 0.11]),
    "ruler": ([0.03, 1], [0.18, 0.24]),
    "words": ([0, 1], [0.24, 0.55]),
}
ROLES = ("Anchor", "Positive", "Negative")
ROLE_COLOURS = (ACCENT, "#22A565", "#E5484D")
RULER: Trace = {
    "range": [-0.1, 2.1],
    "title": {"text": "Distance from the anchor", "standoff": 4},
    "zeroline": False,
}
NOUNS = ("originals", "variants", "mixes")


def replay_figure(
    replay: Replay, losses: Curve, margin: float, colours: Colours, *, is_narrow: bool = False
) -> go.Figure:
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
        cores = [_lifted_core(places[rows]) for rows in clusters.values()]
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
            parts.name_style(list(clusters), colours) | parts.name_places(list(clusters), cores),
            _curve(so_far, ACCENT, 2.5),
            *(trace | {"xaxis": "x3", "yaxis": "y3"} for trace in _ruler(triplet, margin)),
            _words(replay, moment, margin),
        ]

    frames = {f"{moment.step:,}": frame(moment) for moment in replay.frames}
    styles += [{}] * (len(frames["0"]) - len(styles))
    legend = [parts.legend_entry(*KINDS[stage][:2]) for stage in STAGES if replay.totals[stage]]
    everywhere = np.concatenate([moment.places for moment in replay.frames], dtype=np.float32)
    figure = parts.animated(styles, frames, [*legend, _curve(losses, GREY, 0.7)], everywhere, PACE)
    places, top = NARROW if is_narrow else WIDE, 1.1 * max(0.01, *(loss for _, loss in losses))
    axes: dict[str, tuple[Trace, Trace]] = {
        "loss": ({"range": [0, losses[-1][0]]}, {"range": [0, top], "title": "Loss", "nticks": 3}),
        "ruler": (RULER, {"range": [-0.5, 0.5], "visible": False}),
        "words": ({"range": [0, 1], "visible": False}, {"range": [0, 1], "visible": False}),
    }
    layout = {"xaxis": {"domain": places["map"][0]}, "yaxis": {"domain": places["map"][1]}}
    for number, (part, (x, y)) in enumerate(axes.items(), 2):
        across, up = ({"domain": domain, "fixedrange": True} for domain in places[part])
        layout[f"xaxis{number}"] = x | across | {"anchor": f"y{number}"}
        layout[f"yaxis{number}"] = y | up | {"anchor": f"x{number}"}
    return figure.update_layout(layout, height=860 if is_narrow else 560, margin={"r": 20})


def _lifted_core(points: Vectors) -> Vectors:
    core = points[parts.without_strays(points)]
    return np.asarray(core + np.array([0, NAME_GAP]), dtype=np.float32)


def _curve(losses: Curve, colour: str, width: float) -> Trace:
    line = {"mode": "lines", "line": {"color": colour, "width": width}}
    return parts.coordinates(losses) | line | QUIET | {"xaxis": "x2", "yaxis": "y2"}


def _words(replay: Replay, moment: Frame, margin: float) -> Trace:
    counts = zip(moment.counts, replay.totals, NOUNS, strict=True)
    admitted = " · ".join(f"{count:,} {noun}" for count, total, noun in counts if total)
    blocks = [f"<b>Step {moment.step:,}</b><br>In use: {admitted}"]
    if triplet := moment.triplet:
        # Rounded first, so that whoever works the sum out by hand gets the same.
        near, far = round(triplet.near, 2), round(triplet.far, 2)
        loss = max(0, near - far + margin)
        sum_ = f"max(0, {near:.2f} − {far:.2f} + margin {margin:g})"
        blocks += [*_triplet_texts(triplet), f"Its loss: {sum_} = <b>{loss:.2f}</b>"]
    else:
        blocks += ["Press Play, or drag the slider.", " ", " ", " "]  # Plotly drops an empty text
    return QUIET | {
        "type": "scatter",
        "mode": "text",
        "x": [0] * len(blocks),
        "y": [1, 0.8, 0.57, 0.34, 0.1],
        "text": blocks,
        "textposition": "bottom right",
        "textfont": {"size": 12},
        "cliponaxis": False,
        "xaxis": "x4",
        "yaxis": "y4",
    }


def _ruler(triplet: ShownTriplet | None, margin: float) -> list[Trace]:
    """Return the zone that the negative must leave, then the three points."""
    x = [0, triplet.near, triplet.far] if triplet else []
    start, end = (triplet.near, triplet.near + margin) if triplet else (0, 0)
    zone = {
        "x": [start, end, end, start],
        "y": [-0.2, -0.2, 0.2, 0.2],
        "mode": "none",
        "fill": "toself",
        "fillcolor": translucent(GREY, 0.25),
    }
    points = {
        "x": x,
        "y": [0] * len(x),
        "mode": "markers+text",
        "text": ["", *(f"{distance:.2f}" for distance in x[1:])],
        "textposition": ["top center", "top center", "bottom center"],
        "textfont": {"color": list(ROLE_COLOURS), "size": 14},
        "marker": {"color": list(ROLE_COLOURS), "size": 16},
    }
    quiet = QUIET | {"type": "scatter", "cliponaxis": False}
    return [zone | quiet, points | quiet]


def _triplet_texts(triplet: ShownTriplet) -> list[str]:
    intents = (triplet.intents[0], *triplet.intents[::2])
    rows = zip(ROLES, ROLE_COLOURS, intents, triplet.texts, strict=True)
    return [
        f'<span style="color:{colour}"><b>{role}</b> · {plot_text(intent, 34, 1)}</span>'
        f"<br>{plot_text(text, 46, 2)}"
        for role, colour, intent, text in rows
    ]
