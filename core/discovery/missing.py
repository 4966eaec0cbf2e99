"""Propose intents for groups of refused messages."""

from collections.abc import Callable, Mapping

import numpy as np

from ..model.classifier import Classifier
from ..progress import Progress, Report
from ..vectors import Vectors
from .findings import MissingIntent
from .grouping import group, typical_of
from .naming import propose_name, unique_name


def missing_intents(
    model: Classifier,
    refused: Mapping[str, int],
    vectors: Vectors,
    report: Report,
    is_wanted: Callable[[list[str]], bool] = lambda members: True,
) -> list[MissingIntent]:
    """Return the largest group first. Naming is slow, so unwanted groups are dropped before it."""
    report(Progress("Grouping the refused messages"))
    texts, counts = list(refused), np.array(list(refused.values()), np.int64)
    groups = group(vectors, counts, model.vectors, len(model.intents))
    found: list[MissingIntent] = []
    for number, rows in enumerate(groups):
        if not is_wanted(members := [texts[row] for row in rows]):
            continue
        report(Progress("Naming the groups", number, len(groups)))
        typical = [members[row] for row in typical_of(vectors[rows], counts[rows])]
        name = propose_name(model, typical, vectors[rows].mean(axis=0))
        name = unique_name(name, [*model.intents, *(other.name for other in found)])
        found.append(MissingIntent(name, int(counts[rows].sum()), typical, members))
    return found
