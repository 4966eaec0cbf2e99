"""Draw a run's map as SVG that needs no script."""

from html import escape

import numpy as np

from ..examples.example import Example, rows_by_intent
from ..vectors import Vectors
from .cluster_parts import NO_POINTS, extent_of
from .labels import LINE_HEIGHT, MANY_INTENTS, MAP_PIXELS, NAME_BOX, font_size, place_names
from .style import GREY, Colours, wrapped


def map_svg(examples: list[Example], positions: Vectors, colours: Colours) -> str:
    """Return the map. A name that has no room becomes a number, which a key below explains."""
    rows = rows_by_intent(example.intent for example in examples)
    names, extent = list(rows), extent_of(positions)
    clusters = [positions[members] for members in rows.values()]
    labels, centres, numbered = _place(names, clusters, extent)
    (width, height), size = MAP_PIXELS, font_size(len(names))

    def pixels(points: Vectors) -> list[list[float]]:
        shares = (points - extent[0]) / (extent[1] - extent[0])
        return list(np.column_stack([shares[:, 0] * width, (1 - shares[:, 1]) * height]).tolist())

    radius = 4 if len(names) <= MANY_INTENTS else 3 if len(examples) < 500 else 2
    shapes = [
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colours.get(intent, GREY)}">'
        f"<title>{escape(intent)}: {escape(wrapped(text, 120, 1)[0])}</title></circle>"
        for (text, intent), (x, y) in zip(examples, pixels(positions), strict=True)
    ]
    key = [f"<li>{escape(name)}</li>" for name in numbered]
    for name, label, (x, y) in zip(names, labels, pixels(centres), strict=True):
        lines = wrapped(label, *NAME_BOX)
        top = y - (len(lines) - 1) * LINE_HEIGHT * size / 2
        shapes += [
            f'<text x="{x:.1f}" y="{top + number * LINE_HEIGHT * size:.1f}" '
            f'style="--colour:{colours.get(name, GREY)}">{escape(line)}</text>'
            for number, line in enumerate(lines)
        ]
    # The room that a name has is an estimate, so the letters are a little smaller.
    return (
        f'<svg class="map" viewBox="0 0 {width} {height}" font-size="{0.85 * size:.1f}" role="img" '
        f'aria-label="A map of the examples">{"".join(shapes)}</svg>'
    ) + f'<ol class="key">{"".join(key)}</ol>' * bool(key)


def _place(
    names: list[str], clusters: list[Vectors], extent: Vectors
) -> tuple[list[str], Vectors, list[str]]:
    """Return the labels, their centres, and the names that gave way to a number."""
    numbered: list[str] = []
    labels = names
    while True:
        centres, fits = place_names(labels, clusters, extent, NO_POINTS)
        crowded = [name for name, fit in zip(names, fits, strict=True) if not fit]
        if set(crowded) <= set(numbered):
            return labels, centres, numbered
        numbered = sorted({*numbered, *crowded}, key=str.casefold)
        numbers = {name: str(number) for number, name in enumerate(numbered, 1)}
        labels = [numbers.get(name, name) for name in names]
