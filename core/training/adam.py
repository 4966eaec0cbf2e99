"""Apply torch's Adam update without its `Optimizer` class, which takes a second to import."""

from collections.abc import Iterable

import torch
from torch.optim.adam import adam

WEIGHT_DECAY = 0.01  # AdamW's usual


class Adam:
    """Each group is some weights and their learning rate. With a `weight_decay` it is AdamW."""

    def __init__(self, *groups: tuple[Iterable[torch.Tensor], float], weight_decay: float) -> None:
        self._groups = [(list(weights), rate) for weights, rate in groups]
        self._weight_decay = weight_decay
        # For each tensor: the mean gradient, the mean of its square, and the number of steps.
        self._state = {
            tensor: (torch.zeros_like(tensor), torch.zeros_like(tensor), tensor.new_zeros(()))
            for weights, _ in self._groups
            for tensor in weights
        }

    def zero_grad(self) -> None:
        for tensor in self._state:
            tensor.grad = None

    @torch.no_grad()
    def step(self, rate_factor: float = 1.0) -> None:
        """Update the weights that have a gradient, at this share of their learning rates."""
        for group, rate in self._groups:
            if rows := [(w, w.grad, *self._state[w]) for w in group if w.grad is not None]:
                weights, gradients, means, squares, steps = map(list, zip(*rows, strict=True))
                adam(
                    *(weights, gradients, means, squares, [], steps),
                    lr=rate * rate_factor,
                    weight_decay=self._weight_decay,
                    decoupled_weight_decay=True,
                    beta1=0.9,
                    beta2=0.999,
                    eps=1e-8,
                    fused=True,
                    amsgrad=False,
                    maximize=False,
                )
