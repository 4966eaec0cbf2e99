"""Build the pieces of a cluster map: points, outlines, names, and the player."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go

from ..maps.nearness import landing_place
from ..recipe import ORIGINALS, PLUS_EDA, PLUS_MIXEMB
from ..vectors import Vectors
from .labels import MANY_INTENTS, MAP_PIXELS, NAME_BOX, SMALL_MAP_PIXELS, font_size, place_names
from .style import ACCENT, GREY, Colours, plot_text, translucent, without_shared_start

Trace = dict[str, Any]


class MarkerKind(NamedTuple):
    name: str
    symbol: str
    size: int
    opacity: float
    stage: int


KINDS = (
    MarkerKind("original", "circle", 10, 1.0, ORIGINALS),
    MarkerKind("variant", "diamond", 6, 0.65, PLUS_EDA),
    MarkerKind("mix", "cross", 6, 0.85, PLUS_MIXEMB),
    MarkerKind("name", "star", 11, 1.0, ORIGINALS),
)
QUIET: Trace = {"hoverinfo": "skip", "showlegend": False}
UNSEEN = '<span style="visibility:hidden">{}</span>'  # assets/map.js shows it once it has room
MAP_HEIGHT = 470  # so that a step fits a screen of 720 pixels
ROOM = 0.07  # around the points, as a share of their span
MAX_GLIDING_POINTS = 3000  # past this, browsers stutter, so frames cut instead
OUTLINE_CORNERS = 28
STRAY_FACTOR = 2
UNSELECTED = 0.3  # how much of a point shows while others are selected
NO_POINTS = np.empty((0, 2), dtype=np.float32)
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
    rows: Sequence[int] = (),
) -> Trace:
    """Return everything about a set of points but their places. `texts` are already escaped.

    `rows` are the numbers by which a page learns which points were picked.
    """
    return {
        "name": name,
        "mode": "markers",
        "showlegend": False,
        "meta": {"rows": list(rows)},
        "selected": {"marker": {"size": size + 4}},
        "unselected": {"marker": {"opacity": UNSELECTED}},
        "marker": {"symbol": symbol, "size": size, "color": [colours[i] for i in intents]},
        "customdata": [
            [text, plot_text(intent)] for text, intent in zip(texts, intents, strict=True)
        ],
        "hovertemplate": _hover(name),
    }


def with_opacity(name: str, opacity: float) -> Trace:
    """Return a frame's change to some points. Unseen ones cannot be hovered over or clicked."""
    return {
        "marker": {"opacity": opacity},
        "unselected": {"marker": {"opacity": UNSELECTED * opacity}},
        "hovertemplate": _hover(name) if opacity else "",
        "hoverinfo": "all" if opacity else "skip",
    }


def marker_scale(points: int, intents: int) -> float:
    """Return the factor by which points shrink as a map fills up."""
    by_points = 1.0 if points <= 1500 else 0.7 if points <= 4000 else 0.45
    return min(by_points, 1.0 if intents <= MANY_INTENTS else 0.7 if intents <= 40 else 0.5)


def message_styles(nearest: Sequence[int]) -> list[Trace]:
    """Return the styles of a typed message: the lines to its nearest examples, and its mark."""
    line = {"color": ACCENT, "width": 1.5, "dash": "dot"}
    border = {"width": 2, "color": "white"}
    mark = {"symbol": "circle-x", "size": 22, "color": ACCENT, "line": border}
    point: Trace = {"mode": "markers", "marker": mark, "hoverinfo": "skip", "name": "your message"}
    return [{"mode": "lines", "line": line} | QUIET, point] if nearest else []


def message_places(neighbours: Vectors) -> list[Trace]:
    if not len(neighbours):
        return []
    place = landing_place(neighbours)
    return [coordinates([[place, neighbour] for neighbour in neighbours]), coordinates(place)]


def legend_entry(name: str, symbol: str) -> Trace:
    marker = {"symbol": symbol, "size": 9, "color": GREY}
    # Far outside the map: a point with no place gets drawn in the corner during an animation.
    return {"x": [99], "y": [99], "name": name, "mode": "markers", "marker": marker}


def without_strays(points: Vectors) -> np.ndarray:
    """Return which points belong in the outline, which one far stray would stretch."""
    between = np.sort(np.linalg.norm(points[:, None] - points, axis=-1), axis=1)
    reach = between[:, max(len(points) // 5, min(1, len(points) - 1))]  # to a fifth of the cluster
    return np.asarray(reach <= STRAY_FACTOR * np.median(reach))


def core_of(points: Vectors, intents: int) -> np.ndarray:
    """Return which points to outline and name.

    Among many intents it is only the densest part, as an outline around two would cross others.
    """
    if intents <= MANY_INTENTS:
        return without_strays(points)
    between = np.linalg.norm(points[:, None] - points, axis=-1)
    reach = np.sort(between, axis=1)[:, (len(points) - 1) * 2 // 5]
    return np.asarray(between[reach.argmin()] <= STRAY_FACTOR * max(reach.min(), 0.04))


def outline(points: Vectors, padding: float) -> Trace:
    """Return a padded convex hull. It always has as many corners, so it can glide between frames."""
    ring = points[(points @ _DIRECTIONS.T).argmax(axis=0)] + padding * _DIRECTIONS
    return coordinates(np.concatenate([ring, ring[:1]], dtype=np.float32))


def outline_style(colour: str) -> Trace:
    fill, line = translucent(colour, 0.1), {"color": translucent(colour, 0.55), "width": 1}
    return {"mode": "lines", "fill": "toself", "fillcolor": fill, "line": line} | QUIET


def name_style(intents: Sequence[str], colours: Colours) -> Trace:
    font = {"color": [colours[name] for name in intents], "size": font_size(len(intents))}
    return {"mode": "text", "textfont": font | {"weight": 600}} | QUIET


def name_places(
    intents: Sequence[str],
    clusters: Sequence[Vectors],
    everything: Vectors | None = None,
    neighbours: Vectors = NO_POINTS,
) -> Trace:
    """Place each name by its cluster, on a map of `everything`, clear of a message's neighbours.

    Without `everything`, the map is taken to be a small one that shares its figure.
    """
    extent = extent_of(np.concatenate(clusters) if everything is None else everything)
    pixels = SMALL_MAP_PIXELS if everything is None else MAP_PIXELS
    message = landing_place(neighbours)[None] if len(neighbours) else NO_POINTS
    intents = without_shared_start(intents)
    centres, fits = place_names(intents, clusters, extent, message, pixels)
    texts = [plot_text(intent, *NAME_BOX) for intent in intents]
    shown = [text if fit else UNSEEN.format(text) for text, fit in zip(texts, fits, strict=True)]
    # With these, assets/map.js keeps a name as near to its cluster when the map is zoomed.
    anchors = coordinates([cluster.mean(axis=0) for cluster in clusters])
    meta = {"anchors": anchors, "span": np.ptp(extent, axis=0).tolist()}
    return coordinates(centres) | {"text": shown, "meta": meta}


def extent_of(points: Vectors) -> Vectors:
    """Return the lower left and upper right corners of a map."""
    low, high = points.min(axis=0), points.max(axis=0)
    room = ROOM * (high - low) + 0.03
    return np.array([low - room, high + room], dtype=np.float32)


def animated(
    styles: Sequence[Trace],
    frames: dict[str, list[Trace]],
    extras: Sequence[Trace],
    points: Vectors,
    pace: int = 1100,
    hold: int = 600,
) -> go.Figure:
    """Return a figure that opens on its first frame. Each frame moves the styled traces in order."""
    glide = pace if len(points) <= MAX_GLIDING_POINTS else 0

    def step(label: str, names: list[str], duration: int) -> dict[str, Any]:
        timing = {
            "mode": "immediate",
            "frame": {"duration": duration, "redraw": not glide},
            "transition": {"duration": glide, "easing": "cubic-in-out"},
        }
        return {"label": label, "method": "animate", "args": [names, timing]}

    first = next(iter(frames.values()))
    data = [_merged(style, place) for style, place in zip(styles, first, strict=True)]
    above = {"y": 1, "yanchor": "bottom", "xanchor": "left"}  # where a small window shows them too
    play = {
        "type": "buttons",
        "x": 0,
        "pad": {"b": 24},
        "showactive": False,
        "bgcolor": translucent(ACCENT, 0.14),
        "bordercolor": ACCENT,
        "font": {"color": ACCENT, "size": 14},
        "buttons": [step("▶ Play", list(frames), pace + hold)],
    }
    slider = {
        "x": 0.17,
        "len": 0.72,
        "pad": {"b": 6},
        "currentvalue": {"visible": False},
        "font": {"size": 13},
        "bgcolor": ACCENT,
        "activebgcolor": ACCENT,
        "borderwidth": 0,
        "tickcolor": GREY,
        "steps": [step(name, [name], glide) for name in frames],
    }
    x_range, y_range = extent_of(points).T.tolist()
    layout = {
        "height": MAP_HEIGHT,
        "margin": {"l": 4, "r": 4, "t": 62, "b": 24},
        "xaxis": {"visible": False, "range": x_range},
        "yaxis": {"visible": False, "range": y_range},
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
        "legend": {"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "itemclick": False},
        "updatemenus": [above | play],
        "sliders": [above | slider],
    }
    # Plotly forgets how it drew a trace that a frame leaves out, and then fails to select anything.
    unmoved = [{"type": "scatter"} for _ in extras]
    moves = [{"name": name, "data": [*traces, *unmoved]} for name, traces in frames.items()]
    # Checking each point's colour would take longer than all the rest.
    return go.Figure([*data, *extras], layout, moves, _validate=False)


def _hover(name: str) -> str:
    return f"<b>%{{customdata[1]}}</b> · {name}<br>%{{customdata[0]}}<extra></extra>"


def _merged(style: Trace, place: Trace) -> Trace:
    marker = style.get("marker", {}) | place.get("marker", {})
    return style | place | {"marker": marker}
