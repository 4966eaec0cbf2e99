"""Draw a triplet on a ruler: how far its positive and its negative are from the anchor."""

from ..lab.outcome import ShownTriplet
from .cluster_parts import QUIET, Trace
from .style import ACCENT, GREY, plot_text, translucent

ROLES = ("Anchor", "Positive", "Negative")
ROLE_COLOURS = (ACCENT, "#22A565", "#E5484D")
RULER: Trace = {
    "range": [-0.1, 2.1],
    "title": {"text": "Distance from the anchor", "standoff": 4},
    "zeroline": False,
}


def ruler(triplet: ShownTriplet | None, margin: float) -> list[Trace]:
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


def described(triplet: ShownTriplet) -> list[str]:
    intents = (triplet.intents[0], *triplet.intents[::2])
    rows = zip(ROLES, ROLE_COLOURS, intents, triplet.texts, strict=True)
    return [
        f'<span style="color:{colour}"><b>{role}</b> · {plot_text(intent, 34, 1)}</span>'
        f"<br>{plot_text(text, 46, 2)}"
        for role, colour, intent, text in rows
    ]
