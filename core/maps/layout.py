"""Flatten vectors into t-SNE maps that play as frames, and measure their clusters beforehand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..augment.corpus import Corpus
from ..augment.variant import Variant
from ..examples.example import Example, balanced_examples, balanced_rows
from ..recipe import ORIGINALS, STAGES
from ..vectors import Rows, Vectors, unit
from .nearness import Pair, closest_pairs, intent_centres

MAX_MAPPED_EXAMPLES = 1500
MAX_MAPPED_VARIANTS = 1200
SCALE_NEIGHBOURS = 8

_laying_out = Lock()  # so that a second job waits for the cached layout, and does not repeat it


class ClusterShape(NamedTuple):
    spread: float  # mean cosine distance from a point to its intent's centre
    separation: float  # mean cosine distance from a centre to the nearest other centre


@dataclass(frozen=True)
class AugmentationMap:
    corpus: Corpus
    positions: Vectors  # (rows, 2), the same in every frame
    shapes: list[ClusterShape]  # one per stage
    pairs: list[Pair]


@dataclass(frozen=True)
class TrainingMap:
    """The same examples before training and after each stage."""

    examples: list[Example]
    positions: list[Vectors]
    shapes: list[ClusterShape]


def mapped_examples(examples: Sequence[Example]) -> list[Example]:
    """Return the examples to draw: all or, in a large project, the first few of each intent."""
    return balanced_examples(examples, MAX_MAPPED_EXAMPLES)


def mapped_variants(variants: Sequence[Variant], shown: Sequence[Example]) -> list[Variant]:
    """Return the shown examples' variants or, past the limit, a random few for each intent."""
    sources = set(shown)
    variants = [variant for variant in variants if (variant.source, variant.intent) in sources]
    shuffled = sorted(variants, key=lambda variant: crc32(variant.text.encode(errors="replace")))
    rows = balanced_rows((variant.intent for variant in shuffled), MAX_MAPPED_VARIANTS)
    drawn = {shuffled[row] for row in rows}
    return [variant for variant in variants if variant in drawn]


def map_augmentation(corpus: Corpus, vectors: Vectors) -> AugmentationMap:
    """Lay out a corpus, given the vectors of its readable rows."""
    everything, intents = corpus.with_mixes(vectors), np.array(corpus.row_intents, dtype=object)
    admitted = (corpus.stages <= stage for stage in STAGES)
    shapes = [measure_clusters(everything[rows], intents[rows].tolist()) for rows in admitted]
    written = corpus.stages == ORIGINALS
    pairs = closest_pairs(everything[written], intents[written].tolist())
    return AugmentationMap(corpus, place_corpus(corpus, vectors), shapes, pairs)


def place_corpus(corpus: Corpus, vectors: Vectors, earlier: Vectors | None = None) -> Vectors:
    """Return every row's place. t-SNE lays out the originals and names, and the rest follow."""
    laid_out = np.flatnonzero(corpus.stages == ORIGINALS)
    start = None if earlier is None else earlier[laid_out]
    places = np.zeros((len(vectors), 2), dtype=np.float32)
    places[laid_out] = tsne_places(vectors[laid_out], corpus.labels[laid_out].tolist(), start)
    texts = len(corpus.texts)
    originals = vectors[: corpus.originals], places[: corpus.originals]
    places[:texts] = place_near(vectors[:texts], np.array(corpus.origins), *originals)
    return corpus.with_mixes(places)


def place_near(vectors: Vectors, origins: Rows, originals: Vectors, places: Vectors) -> Vectors:
    """Return where each text sits, given its original's vector and place.

    t-SNE collapses near-copies into one dot, which would hide every variant. So a variant leaves in
    the direction that its vector moved, and as far as it moved, at the scale of the map nearby.
    """
    centred = originals - originals.mean(axis=0)
    projection = np.linalg.solve(centred.T @ centred + np.eye(centred.shape[1]), centred.T @ places)
    moves = vectors - originals[origins]

    distances = np.sqrt(np.maximum(2 - 2 * originals @ originals.T, 1e-6))
    nearest = np.argsort(distances, axis=1)[:, 1 : 1 + SCALE_NEIGHBOURS]
    on_map = np.linalg.norm(places[:, None] - places[nearest], axis=-1)
    scale = np.median(on_map) / max(np.median(np.take_along_axis(distances, nearest, 1)), 0.1)
    lengths = scale * np.linalg.norm(moves, axis=1, keepdims=True)
    return np.asarray(places[origins] + unit(moves @ projection) * lengths, dtype=np.float32)


def tsne_places(
    vectors: Vectors, intents: Sequence[object], start: Vectors | None = None
) -> Vectors:
    """Return t-SNE positions. `start`, the previous frame's, keeps each cluster where it was."""
    starts = None if start is None else start.astype(np.float32).tobytes()
    numbers = vectors.astype(np.float32).tobytes()
    with _laying_out:
        return _cached_tsne(numbers, len(vectors), len(set(intents)), starts)


@lru_cache(maxsize=4)
def _cached_tsne(numbers: bytes, rows: int, intents: int, starts: bytes | None) -> Vectors:
    """Run t-SNE. The arguments are bytes so that it is cached, as a relabelling moves nothing."""
    from sklearn.manifold import TSNE  # slow to import, and pages need only the classes above

    vectors = np.frombuffer(numbers, np.float32).reshape(rows, -1)
    start = None if starts is None else np.frombuffer(starts, np.float32).reshape(rows, 2)
    # A little noise, because t-SNE fails on identical points.
    vectors = vectors + np.random.default_rng(0).normal(0, 1e-5, vectors.shape).astype(np.float32)
    per_intent = rows / intents
    tsne = TSNE(
        perplexity=min(max(1.5 * per_intent, 15), 50, max(1, (len(vectors) - 1) / 3)),
        init="pca" if start is None else start * 10,
        # The defaults are meant for thousands of points, and tear small clusters in two.
        early_exaggeration=3 if start is None else 1,
        learning_rate=max(10, len(vectors) / 12),
        max_iter=300 if start is not None else 750 if len(vectors) < 1000 else 350,
        angle=0.7,
        random_state=0,
    )
    points = tsne.fit_transform(vectors)
    points -= points.mean(axis=0)
    return np.asarray(points / max(np.abs(points).max(), 1e-9), dtype=np.float32)


def measure_clusters(vectors: Vectors, intents: Sequence[str]) -> ClusterShape:
    _, centres, row_centres = intent_centres(vectors, intents)
    between = 1 - centres @ centres.T
    np.fill_diagonal(between, np.inf)
    spread = 1 - np.einsum("ij,ij->i", unit(vectors), row_centres).mean()
    return ClusterShape(max(0.0, float(spread)), max(0.0, float(between.min(axis=1).mean())))
