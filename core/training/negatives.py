"""Choose the text of another intent that a pair is pushed from (Li et al. 2019, Sampling Matters!)."""

from collections.abc import Callable
from typing import NamedTuple

import torch

from .batches import Batch, Sampler

# From the candidates' scores (pairs, rows), the positives' (pairs, 1) and the share of the run
# that is done, to a cost for each candidate. The cheapest is chosen.
Cost = Callable[[torch.Tensor, torch.Tensor, float], torch.Tensor]

SEMI_HARD_GAP = 0.07
FIRST_GAP, LAST_GAP = 0.1, 0.01


class Strategy(NamedTuple):
    draw: Callable[[Sampler, int], Batch]
    cost: Cost | None = None  # None uses every candidate

    def choose(
        self, pools: torch.Tensor, scores: torch.Tensor, positive: torch.Tensor, progress: float
    ) -> torch.Tensor:
        """Narrow each pair's pool of candidates to its negatives."""
        if self.cost is None:
            return pools
        costs = self.cost(scores.detach(), positive.detach(), progress)
        cheapest = costs.masked_fill(~pools, torch.inf).argmin(dim=1, keepdim=True)
        return pools & torch.zeros_like(pools).scatter_(1, cheapest, True)


def just_behind(gap: Callable[[float], float]) -> Cost:
    """Return a cost that prefers the candidate that scores `gap` less than the positive."""
    return lambda scores, positive, progress: (scores - (positive - gap(progress))).abs()


STRATEGIES = {
    "in-batch": Strategy(Sampler.groups),
    "static": Strategy(Sampler.static_triplets),
    "dynamic": Strategy(Sampler.triplets),
    "minimum": Strategy(Sampler.pools, lambda scores, *_: scores),
    "maximum": Strategy(Sampler.pools, lambda scores, *_: -scores),
    "semi-hard": Strategy(Sampler.pools, just_behind(lambda _: SEMI_HARD_GAP)),
    "decay-linear": Strategy(
        Sampler.pools, just_behind(lambda done: FIRST_GAP + done * (LAST_GAP - FIRST_GAP))
    ),
    "decay-exponential": Strategy(
        Sampler.pools, just_behind(lambda done: FIRST_GAP * (LAST_GAP / FIRST_GAP) ** done)
    ),
}
