"""torch's Adam update without its `Optimizer` class, whose first use imports the whole compiler."""

from collections.abc import Sequence

import torch
from torch.optim.adam import adam

WEIGHT_DECAY = 0.01  # AdamW's usual


class Adam:
    """With a `decay` it is AdamW."""

    def __init__(self, weights: Sequence[torch.Tensor], rate: float, decay: float = 0.0) -> None:
        self._weights, self._rate, self._decay = weights, rate, decay
        self._state: dict[torch.Tensor, tuple[torch.Tensor, ...]] = {}

    def zero_grad(self) -> None:
        for one in self._weights:
            one.grad = None

    @torch.no_grad()
    def step(self, share: float = 1.0) -> None:
        """At this share of the rate. It leaves out any weights that have no gradient."""
        # For each: the mean gradient, the mean of its square, and the number of steps.
        self._state = self._state or {
            one: (torch.zeros_like(one), torch.zeros_like(one), one.new_zeros(()))
            for one in self._weights
        }
        rows = [(one, one.grad, *own) for one, own in self._state.items() if one.grad is not None]
        if rows:
            weights, gradients, means, squares, steps = map(list, zip(*rows, strict=True))
            adam(
                *(weights, gradients, means, squares, [], steps),
                lr=self._rate * share,
                weight_decay=self._decay,
                decoupled_weight_decay=True,
                beta1=0.9,
                beta2=0.999,
                eps=1e-8,
                fused=True,
                amsgrad=False,
                maximize=False,
            )
