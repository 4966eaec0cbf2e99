"""Order the stages by how well each text fits its label, as far as the given labels tell."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ..augment.corpus import Corpus
from ..examples.example import Example, labels_of, occurrence_numbers
from ..vectors import Rows, Vectors, sums_by_label, unit

DIRECTIONS = {"easiest": 1, "hardest": -1}  # which comes first
ADMITTED_SHARES = (0.5, 0.75)  # of each intent's rows, in the first stage and in the second


@dataclass(frozen=True)
class RankedCorpus(Corpus):
    ranks: Vectors  # a row with a lower one comes in sooner

    @cached_property
    def stages(self) -> Rows:
        order = np.argsort(self.ranks, kind="stable")
        places = np.array(occurrence_numbers(self.labels[order].tolist()))[np.argsort(order)]
        shares = places / np.bincount(self.labels)[self.labels]
        return np.asarray(np.searchsorted(ADMITTED_SHARES, shares, side="right"))


def ranked(corpus: Corpus, vectors: Vectors, first: str) -> RankedCorpus:
    """Return the same rows, with the easiest or the hardest of each intent in the first stage."""
    parts = {field.name: getattr(corpus, field.name) for field in fields(Corpus)}
    return RankedCorpus(**parts, ranks=DIRECTIONS[first] * difficulties(corpus, vectors))


def difficulties(corpus: Corpus, vectors: Vectors) -> Vectors:
    """Return how much nearer each row is to another intent's centre than to its own.

    `vectors` has one for each readable row. A mix is as hard as its harder parent.
    """
    labels = corpus.labels[: len(vectors)]
    sums = sums_by_label(vectors[: corpus.originals], labels[: corpus.originals])
    # A text's own original is left out of its centre, or a wrong label would vouch for itself.
    label_sums = sums[labels]
    label_sums[: len(corpus.origins)] -= vectors[corpus.origins]
    others = vectors @ unit(sums).T  # (texts, intents)
    others[np.arange(len(labels)), labels] = -1
    gaps = others.max(axis=1) - (vectors * unit(label_sums)).sum(axis=1)
    return np.asarray(gaps[corpus.parents].max(axis=1))


def centre_scores(examples: Sequence[Example], known: Vectors, asked: Vectors) -> Vectors:
    """Return the cosine of each asked vector to the centre of each intent's known ones."""
    return asked @ unit(sums_by_label(known, np.array(labels_of(examples)))).T
