"""The pieces of a cluster map: points, outlines, names, and the player."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from ..recipe import ORIGINALS, PLUS_EDA, PLUS_MIXEMB
from ..vectors import Vectors
from .style import ACCENT, GREY, Colours, plot_text, text_width, translucent, wrapped

Trace = dict[str, Any]


class Kind(NamedTuple):
    name: str
    symbol: str
    size: int
    opacity: float
    stage: int


KINDS = (
    Kind("original", "circle", 10, 1.0, ORIGINALS),
    Kind("variant", "diamond", 6, 0.65, PLUS_EDA),
    Kind("MixEmb mix", "cross", 6, 0.85, PLUS_MIXEMB),
    Kind("name or description", "star", 11, 1.0, ORIGINALS),
)
MAX_NAMED_INTENTS = 25
NAMES = "intent names"  # the trace that holds them
NAME_BOX = 28, 2  # letters, lines
LETTER = (0.012, 0.052)  # about how much of a map's width and height one takes
ROOM = 0.07  # around the points, as a share of their span
MAX_GLIDING_POINTS = 3000  # past this, browsers stutter, so frames cut instead
OUTLINE_CORNERS = 28
STRAY_FACTOR = 2
_ANGLES = np.linspace(0, 2 * np.pi, OUTLINE_CORNERS, endpoint=False)
_DIRECTIONS = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)


def coordinates(points: Any) -> Trace:
    x, y = np.asarray(points, dtype=float).reshape(-1, 2).round(4).T.tolist()
    return {"type": "scatter", "x": x, "y": y}


def markers(
    name: str,
    symbol: str,
    size: float,
    intents: Sequence[str],
    texts: Sequence[str],
    colours: Colours,
) -> Trace:
    """Everything about a set of points but their places. `texts` are already escaped."""
    return {
        "name": name,
        "mode": "markers",
        "showlegend": False,
        "marker": {"symbol": symbol, "size": size, "color": [colours[i] for i in intents]},
        "customdata": [
            [text, plot_text(intent)] for text, intent in zip(texts, intents, strict=True)
        ],
        "hovertemplate": f"<b>%{{customdata[1]}}</b> · {name}<br>%{{customdata[0]}}<extra></extra>",
    }


def legend_entry(name: str, symbol: str) -> Trace:
    marker = {"symbol": symbol, "size": 9, "color": GREY}
    # Far outside the map: a point with no place gets drawn in the corner during an animation.
    return {"x": [99], "y": [99], "name": name, "mode": "markers", "marker": marker}


def without_strays(points: Vectors) -> np.ndarray:
    """Which points belong in the outline. One far stray would stretch it across the map."""
    between = np.sort(np.linalg.norm(points[:, None] - points, axis=-1), axis=1)
    reach = between[:, max(len(points) // 5, min(1, len(points) - 1))]  # to a fifth of the cluster
    return np.asarray(reach <= STRAY_FACTOR * np.median(reach))


def outline(points: Vectors, padding: float) -> Vectors:
    """A padded convex hull. It always has the same corners, so that it can glide between frames."""
    reach = (points @ _DIRECTIONS.T).argmax(axis=0)
    return np.asarray(points[reach] + padding * _DIRECTIONS, dtype=np.float32)


def outline_style(colour: str) -> Trace:
    return {
        "mode": "lines",
        "fill": "toself",
        "fillcolor": translucent(colour, 0.1),
        "line": {"color": translucent(colour, 0.55), "width": 1},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def closed(ring: Vectors) -> Trace:
    return coordinates(np.concatenate([ring, ring[:1]]))


def name_style(intents: Sequence[str], colours: Colours, size: int = 13) -> Trace:
    named = intents if len(intents) <= MAX_NAMED_INTENTS else []
    return {
        "mode": "text",
        "text": [plot_text(intent, *NAME_BOX) for intent in named],
        "textposition": "top center",
        "textfont": {"color": [colours[intent] for intent in named], "size": size, "weight": 600},
        "cliponaxis": False,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def name_places(intents: Sequence[str], rings: Sequence[Vectors]) -> Trace:
    """Above each outline, clear of the map's sides, and higher where two names would collide."""
    if len(rings) > MAX_NAMED_INTENTS:
        return coordinates([])
    corners = np.concatenate(rings)
    low, span = corners.min(axis=0), np.ptp(corners, axis=0)
    lines = [wrapped(intent, *NAME_BOX) for intent in intents]
    sizes = np.array([[2 + max(map(text_width, one)), len(one)] for one in lines]) * LETTER * span
    places = np.array([[ring[:, 0].mean(), ring[:, 1].max()] for ring in rings])
    inset = sizes[:, 0] / 2 - ROOM * span[0]
    places[:, 0] = places[:, 0].clip(low[0] + inset, low[0] + span[0] - inset)
    order = np.argsort(places[:, 1])
    for rank, name in enumerate(order):
        for other in sorted(order[:rank], key=lambda placed: places[placed, 1]):
            across, above = places[name] - places[other]
            is_in_line = abs(across) < (sizes[name, 0] + sizes[other, 0]) / 2
            if is_in_line and -sizes[name, 1] < above < sizes[other, 1]:
                places[name, 1] = places[other, 1] + sizes[other, 1]
    return coordinates(places) | {"name": NAMES}


def map_layout(points: Vectors, height: int, traces: Iterable[Trace] = ()) -> dict[str, Any]:
    """It leaves room for the names among `traces`."""
    low, high = points.min(axis=0), points.max(axis=0)
    room = ROOM * (high - low) + 0.03
    x_range, y_range = np.stack([low - room, high + room], axis=1).tolist()
    tallest = NAME_BOX[1] * LETTER[1] * (y_range[1] - y_range[0])
    tops = [y + tallest for trace in traces if trace.get("name") == NAMES for y in trace["y"]]
    y_range[1] = max([y_range[1], *tops])
    return {
        "height": height,
        "margin": {"l": 4, "r": 4, "t": 4, "b": 4},
        "xaxis": {"visible": False, "range": x_range},
        "yaxis": {"visible": False, "range": y_range},
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "itemclick": False},
    }


def animated(
    styles: Sequence[Trace],
    frames: dict[str, list[Trace]],
    extras: Sequence[Trace],
    points: Vectors,
    pace: int = 1100,
) -> go.Figure:
    """A figure that opens on its first frame. Each frame moves the styled traces, in order."""
    glide = pace if len(points) <= MAX_GLIDING_POINTS else 0

    def moving(hold: int) -> dict[str, Any]:
        return {
            "mode": "immediate",
            "frame": {"duration": hold, "redraw": not glide},
            "transition": {"duration": glide, "easing": "cubic-in-out"},
        }

    first = next(iter(frames.values()))
    data = [_merged(style, place) for style, place in zip(styles, first, strict=True)]
    below = {"y": 0, "yanchor": "top", "xanchor": "left"}
    layout = map_layout(points, 570, (trace for traces in frames.values() for trace in traces))
    layout["margin"] |= {"t": 30, "b": 70, "r": 45}
    layout["updatemenus"] = [
        below
        | {
            "type": "buttons",
            "x": 0,
            "pad": {"t": 14},
            "showactive": False,
            "bgcolor": translucent(ACCENT, 0.14),
            "bordercolor": ACCENT,
            "font": {"color": ACCENT, "size": 14},
            "buttons": [
                {"label": "▶ Play", "method": "animate", "args": [list(frames), moving(pace + 600)]}
            ],
        }
    ]
    layout["sliders"] = [
        below
        | {
            "x": 0.17,
            "len": 0.83,
            "pad": {"t": 14},
            "currentvalue": {"visible": False},
            "font": {"size": 13},
            "bgcolor": ACCENT,
            "activebgcolor": ACCENT,
            "borderwidth": 0,
            "tickcolor": GREY,
            "steps": [
                {"label": name, "method": "animate", "args": [[name], moving(glide)]}
                for name in frames
            ],
        }
    ]
    moves = [{"name": name, "data": traces} for name, traces in frames.items()]
    # Checking each point's colour would take longer than all the rest.
    return go.Figure([*data, *extras], layout, moves, _validate=False)


def _merged(style: Trace, place: Trace) -> Trace:
    marker = style.get("marker", {}) | place.get("marker", {})
    return style | place | {"marker": marker}
