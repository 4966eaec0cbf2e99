"""Which rows the steps drew, and how the encoder read them. A short run draws only a sample."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..augment.corpus import Corpus
from ..examples.example import Example, evenly
from ..vectors import Encode, Rows, Vectors

MAX_SHOWN = 150


class DrawnRows(NamedTuple):
    """A few of the rows that one stage added and drew. A variant is a mix of itself with itself."""

    rows: Rows
    sources: Rows  # (rows, 2): for each parent, its original's place among the watched examples
    vectors: Vectors  # (rows, 2, width): the parents' at the end of the stage


def read_drawn(
    corpus: Corpus,
    is_drawn: NDArray[np.bool_],
    stage: int,
    watched: Sequence[Example],
    encode: Encode,
) -> DrawnRows:
    place = {example: number for number, example in enumerate(watched)}
    source_of = np.array(
        [place.get(Example(corpus.texts[row], corpus.intents[row]), -1) for row in corpus.origins],
        dtype=int,
    )
    rows = np.flatnonzero(is_drawn & (corpus.stages == stage))
    rows = rows[(source_of[corpus.parents[rows]] >= 0).all(axis=1)]
    rows = rows[evenly(corpus.labels[rows].tolist(), MAX_SHOWN)]
    texts, places = np.unique(corpus.parents[rows], return_inverse=True)
    vectors = encode([corpus.texts[row] for row in texts])
    return DrawnRows(rows, source_of[corpus.parents[rows]], vectors[places.reshape(-1, 2)])
