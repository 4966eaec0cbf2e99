"""Place the intents' names on a map so that no two collide."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..vectors import Vectors
from .style import text_width, wrapped

MAP_PIXELS = (590, 470)  # on a laptop; a larger map only has more room between the names
SMALL_MAP_PIXELS = (420, 440)
NAME_BOX = 24, 3  # letters, lines
LINE_HEIGHT = 1.3  # Plotly's, in font sizes
REACH = 14  # how many pixels may lie between a name and its cluster
GAP = 8, 3  # pixels between two names
_STEPS = np.stack(np.meshgrid(np.arange(-150, 151, 6), np.arange(-90, 91, 4)), -1).reshape(-1, 2)


class Placement(NamedTuple):
    centres: Vectors  # on the map
    fits: list[bool]  # a name that does not is left on its cluster, to be shown on zooming in


def font_size(names: int) -> int:
    return 13 if names <= 12 else 12 if names <= 30 else 11


def name_sizes(names: Sequence[str]) -> Vectors:
    """The width and height of each name, in pixels."""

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
) -> Placement:
    """Each name takes the free spot by its cluster that covers least. The crowded choose first.

    `extent` holds the map's two corners, and `keep_clear` points that no name may cover.
    """
    scale = np.array(pixels) / (extent[1] - extent[0])
    groups = [(cluster - extent[0]) * scale for cluster in clusters]
    centres = np.array([group.mean(axis=0) for group in groups])
    halves = name_sizes(names) / 2
    covered = _Counter(np.concatenate(groups))
    taken = [(point, np.array([12, 12])) for point in (keep_clear - extent[0]) * scale]
    crowding = (np.linalg.norm(centres[:, None] - centres, axis=-1) < 100).sum(axis=1)
    places, fits = centres.copy(), [False] * len(names)
    for name in np.argsort(-crowding, kind="stable"):
        half, group = halves[name], groups[name]
        spots = centres[name] + _STEPS
        spots = spots[((spots >= half) & (spots <= pixels - half)).all(axis=1)]
        for other, other_half in taken:
            apart = half + other_half + GAP
            if (np.abs(other - centres[name]) < apart + _STEPS[-1]).all():
                offsets = np.abs(spots - other)
                spots = spots[(offsets[:, 0] >= apart[0]) | (offsets[:, 1] >= apart[1])]
        offsets = np.abs(spots - centres[name])
        beyond = np.maximum(offsets - half, 0)
        away = np.hypot(*beyond.T)
        is_near = away <= REACH + np.median(np.linalg.norm(group - centres[name], axis=1))
        if is_near.any():
            spots, offsets = spots[is_near], offsets[is_near]
            hidden = covered.within(spots - half, spots + half) / len(group)
            cost = (
                120 * hidden
                + away[is_near]
                + 0.2 * offsets[:, 0]
                + 2 * (spots < centres[name])[:, 1]
            )
            places[name], fits[name] = spots[cost.argmin()], True
            taken.append((places[name], half))
    return Placement(np.asarray(places / scale + extent[0], dtype=np.float32), fits)


class _Counter:
    """Counts the points in many boxes at once, from running sums over the map's pixels."""

    def __init__(self, points: Vectors) -> None:
        edges = [np.arange(-2, size + 3, 2) for size in MAP_PIXELS]
        self._sums = np.histogramdd(points, edges)[0].cumsum(axis=0).cumsum(axis=1)

    def within(self, low: Vectors, high: Vectors) -> Vectors:
        (left, bottom), (right, top) = (low // 2).astype(int).T, (high // 2).astype(int).T
        sums = self._sums
        return np.asarray(
            sums[right, top] - sums[left, top] - sums[right, bottom] + sums[left, bottom]
        )
