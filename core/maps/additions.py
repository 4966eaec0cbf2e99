"""Put the variants and mixes that a stage drew on the map of that stage."""

from typing import TYPE_CHECKING, NamedTuple

from ..augment.corpus import Corpus
from ..augment.mixemb import blend
from ..vectors import Vectors
from .layout import place_near

if TYPE_CHECKING:
    from ..training.drawn import DrawnRows


class AddedPoint(NamedTuple):
    text: str
    intent: str
    x: float
    y: float


def place_drawn(
    corpus: Corpus, drawn: "DrawnRows", examples: Vectors, places: Vectors
) -> list[AddedPoint]:
    """`examples` and `places` are the watched examples' vectors and positions after the stage."""
    first, second = (
        place_near(drawn.vectors[:, parent], drawn.sources[:, parent], examples, places)
        for parent in (0, 1)
    )
    points = blend(first, second, corpus.shares[drawn.rows]).tolist()
    return [
        AddedPoint(corpus.describe(row), corpus.row_intents[row], round(x, 4), round(y, 4))
        for row, (x, y) in zip(drawn.rows.tolist(), points, strict=True)
    ]
