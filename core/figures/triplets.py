"""A triplet on a ruler: how far its positive and its negative are from the anchor."""

from collections.abc import Sequence

import plotly.graph_objects as go

from ..lab.outcome import ShownTriplet
from .cluster_parts import Trace
from .style import ACCENT, GREY, plot_text, translucent

ROLES = ("Anchor", "Positive", "Negative")
ROLE_COLOURS = (ACCENT, "#22A565", "#E5484D")
RULER = {"range": [-0.1, 2.1], "title": "Cosine distance from the anchor", "zeroline": False}


def ruler(triplet: ShownTriplet | None, margin: float, y: float = 0) -> list[Trace]:
    """The zone that the negative must leave, then the three points."""
    x = [0, triplet.near, triplet.far] if triplet else []
    start, end = (triplet.near, triplet.near + margin) if triplet else (0, 0)
    zone = {
        "x": [start, end, end, start],
        "y": [y - 0.2, y - 0.2, y + 0.2, y + 0.2],
        "mode": "none",
        "fill": "toself",
        "fillcolor": translucent(GREY, 0.25),
    }
    points = {
        "x": x,
        "y": [y] * len(x),
        "mode": "markers+text",
        "text": ["", *(f"{distance:.2f}" for distance in x[1:])],
        "textposition": ["top center", "top center", "bottom center"],
        "textfont": {"color": list(ROLE_COLOURS), "size": 14},
        "marker": {"color": list(ROLE_COLOURS), "size": 16},
    }
    quiet = {"type": "scatter", "hoverinfo": "skip", "showlegend": False, "cliponaxis": False}
    return [zone | quiet, points | quiet]


def described(triplet: ShownTriplet, width: int, lines: int = 1) -> list[str]:
    intents = (triplet.intents[0], *triplet.intents[::2])
    return [
        f'<span style="color:{colour}"><b>{role}</b> · {plot_text(intent, width - 12, 1)}</span>'
        f"<br>{plot_text(text, width, lines)}"
        for role, colour, intent, text in zip(
            ROLES, ROLE_COLOURS, intents, triplet.texts, strict=True
        )
    ]


def before_and_after(triplets: Sequence[ShownTriplet], margin: float) -> go.Figure:
    before, after = triplets
    figure = go.Figure([*ruler(before, margin, 1), *ruler(after, margin, 0)])
    figure.add_annotation(
        {"x": 0, "y": 1.02, "xref": "paper", "yref": "paper"},
        text="<br>".join(described(before, 75)),
        xanchor="left",
        yanchor="bottom",
        align="left",
        showarrow=False,
        font_size=13,
    )
    for y, triplet in zip((1, 0), triplets, strict=True):
        place = {"x": triplet.near + margin / 2, "y": y + 0.36}
        figure.add_annotation(place, text="margin", showarrow=False, font_color=GREY)
    return figure.update_layout(
        height=400,
        margin={"l": 10, "r": 10, "t": 125, "b": 10},
        xaxis=RULER | {"range": [-0.1, max(2.1, before.near + margin + 0.1)], "automargin": True},
        yaxis={
            "range": [-0.5, 1.5],
            "tickvals": [1, 0],
            "ticktext": ["Before training", "After training"],
            "automargin": True,
            "zeroline": False,
        },
    )
