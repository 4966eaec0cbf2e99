"""Place the intents' names on a map so that no two collide."""

from collections.abc import Sequence

import numpy as np

from ..vectors import Vectors
from .style import text_width, wrapped

MAP_PIXELS = (590, 390)  # on a laptop; a larger map only has more room between the names
SMALL_MAP_PIXELS = (420, 390)
MANY_INTENTS = 12  # past this, a map draws less, and keeps its names closer
NAME_BOX = 24, 3  # letters, lines
LINE_HEIGHT = 1.3  # Plotly's, in font sizes
REACH = 14  # how many pixels may lie between a name and its cluster
GAP = 8, 3  # pixels between two names
_STEPS = np.stack(np.meshgrid(np.arange(-150, 151, 6), np.arange(-140, 141, 4)), -1).reshape(-1, 2)


def font_size(names: int) -> int:
    return 13 if names <= MANY_INTENTS else 12 if names <= 30 else 11


def name_sizes(names: Sequence[str]) -> Vectors:
    """Return the width and height of each name, in pixels."""

    def width(line: str) -> float:
        return 0.52 * text_width(line) + 0.13 * sum(c.isupper() + 2 * (c in "mwMW") for c in line)

    rows = [wrapped(name, *NAME_BOX) for name in names]
    sizes = [(max(map(width, lines)), LINE_HEIGHT * len(lines)) for lines in rows]
    return np.array(sizes, dtype=np.float32) * font_size(len(names))


def place_names(
    names: Sequence[str],
    clusters: Sequence[Vectors],
    extent: Vectors,
    keep_clear: Vectors,
    pixels: tuple[int, int] = MAP_PIXELS,
) -> tuple[Vectors, list[bool]]:
    """Return each name's centre, and whether it found room. If not, it stays on its cluster.

    A name takes the free spot by its cluster that covers least, and the crowded choose first.
    `extent` holds the map's two corners, and `keep_clear` points that no name may cover.
    """
    scale = np.array(pixels) / (extent[1] - extent[0])
    groups = [(cluster - extent[0]) * scale for cluster in clusters]
    centres = np.array([group.mean(axis=0) for group in groups])
    halves = name_sizes(names) / 2
    edges = [np.arange(-6, size + 7, 2) for size in MAP_PIXELS]
    sums = np.histogramdd(np.concatenate(groups), edges)[0].cumsum(axis=0).cumsum(axis=1)
    taken = [(point, np.array([12, 12])) for point in (keep_clear - extent[0]) * scale]
    crowding = (np.linalg.norm(centres[:, None] - centres, axis=-1) < 100).sum(axis=1)
    places, fits = centres.copy(), [False] * len(names)
    for name in np.argsort(-crowding, kind="stable"):
        half, group = halves[name], groups[name]
        distances = np.linalg.norm(group - centres[name], axis=1)
        radius = distances.max() if len(names) <= MANY_INTENTS else np.median(distances)
        spots = centres[name] + _STEPS[_distance(_STEPS, half) <= radius + REACH]
        spots = spots[((spots >= half) & (spots <= pixels - half)).all(axis=1)]
        for other, other_half in taken:
            apart = half + other_half + GAP
            if (np.abs(other - centres[name]) < apart + _STEPS[-1]).all():
                offsets = np.abs(spots - other)
                spots = spots[(offsets[:, 0] >= apart[0]) | (offsets[:, 1] >= apart[1])]
        if len(spots):
            away = _distance(spots - centres[name], half)
            hidden = _points_within(sums, spots - half - 4, spots + half + 4) / len(group)
            across, up = (spots - centres[name]).T
            # Best is above the cluster, centred on it, and covering no point.
            cost = 15 * hidden + (away + 0.2 * np.abs(across)) / (radius + 4) + 0.2 * (up < 0)
            places[name], fits[name] = spots[cost.argmin()], True
            taken.append((places[name], half))
    return np.asarray(places / scale + extent[0], dtype=np.float32), fits


def _distance(offsets: np.ndarray, half: Vectors) -> Vectors:
    """Return the distance from a cluster's centre to the edge of a name at each offset."""
    return np.asarray(np.hypot(*np.maximum(np.abs(offsets) - half, 0).T))


def _points_within(sums: np.ndarray, low: Vectors, high: Vectors) -> np.ndarray:
    """Count the points in many boxes at once, from a summed-area table of the map's pixels."""
    (left, bottom), (right, top) = (low // 2 + 2).astype(int).T, (high // 2 + 2).astype(int).T
    return np.asarray(sums[right, top] - sums[left, top] - sums[right, bottom] + sums[left, bottom])
