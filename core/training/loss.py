"""Compute the triplet loss, max(0, d(anchor, positive) − d(anchor, negative) + margin).

The distance d is one minus the cosine.
"""

from typing import NamedTuple

import torch
from torch.nn.functional import normalize, relu

from ..encoder.device import beside
from ..progress import Triplet
from ..recipe import Recipe
from .batches import Batch
from .negatives import STRATEGIES


class Loss(NamedTuple):
    objective: torch.Tensor  # the mean to descend
    mean: torch.Tensor  # over all triplets: the one to plot
    positive: torch.Tensor  # (pairs, 1) cosines
    scores: torch.Tensor  # (pairs, rows) cosines
    negatives: torch.Tensor  # (pairs, rows): true for each triplet

    def hardest(self, batch: Batch) -> Triplet:
        """Return the triplet whose negative most outscores its positive."""
        gaps = (self.scores - self.positive).detach().masked_fill(~self.negatives, -torch.inf)
        pair, negative = divmod(int(gaps.argmax()), len(batch.rows))
        anchor, positive = batch.rows[[batch.anchors[pair], batch.positives[pair]]].tolist()
        near, far = 1 - self.positive[pair].item(), 1 - self.scores[pair, negative].item()
        return Triplet(anchor, positive, int(batch.rows[negative]), near, far)


def triplet_loss(vectors: torch.Tensor, batch: Batch, recipe: Recipe, progress: float) -> Loss:
    anchors, positives, pools = (beside(vectors, part) for part in batch[1:])
    vectors = normalize(vectors)
    # Not vectors[anchors], whose gradient several CPU threads would sum in a varying order.
    scores = vectors.index_select(0, anchors) @ vectors.T  # (pairs, rows)
    positive = scores.gather(1, positives[:, None])  # (pairs, 1)
    negatives = STRATEGIES[recipe.negatives].choose(pools, scores, positive, progress)
    losses = relu(scores - positive + recipe.margin) * negatives
    total = losses.sum()
    mean = total / negatives.sum().clamp(min=1)
    # Among thousands of in-batch triplets the solved ones would drown the rest, so they drop out.
    objective = total / (losses > 0).sum().clamp(min=1) if recipe.negatives == "in-batch" else mean
    return Loss(objective, mean.detach(), positive, scores, negatives)
