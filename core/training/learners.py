"""Define what the loop trains: the encoder itself, or a small network on top of a frozen one."""

from collections.abc import Sequence
from math import sqrt
from typing import Protocol

import torch
from torch.nn.functional import normalize

from ..encoder.cache import CachedEncoder
from ..encoder.device import beside, using
from ..encoder.encoder import Encoder
from ..encoder.readout import Readout
from ..progress import Report, silent
from ..recipe import Recipe
from ..vectors import Rows, Vectors
from .adam import WEIGHT_DECAY, Adam

WARM_UP_SHARE = 0.1
STEPS_KEPT_WHOLE, MIN_KEPT_SHARE = 30, 0.55
LAYER_RATE_TIMES_STEPS = 6.0  # so that the weights of the layers can move as far in any run


class Learner(Protocol):
    device: str
    readout: Readout

    def read(self, texts: Rows) -> torch.Tensor:
        """Return the vectors of these rows of the corpus, with gradients. MixEmb blends these."""

    def descend(self, objective: torch.Tensor | None, step: int) -> None:
        """Take one step of gradient descent. None stands for a loss of zero."""

    def finish(self) -> None: ...

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Return any texts' unit vectors, as the model stands."""


class Tuner:
    """Tunes the encoder's own weights, in place."""

    def __init__(self, encoder: Encoder, texts: list[str], recipe: Recipe, steps: int) -> None:
        self._encoder, self._texts, self._steps = encoder, texts, steps
        self.device = encoder.device.name
        self.readout = encoder.readout = encoder.new_readout(recipe)
        self._weights = encoder.unfreeze()
        # A long run overfits its few examples. It does better with bolder steps, and then a step
        # part of the way back to the pretrained weights, which still know about everything else.
        self._kept_share = min(1.0, max(MIN_KEPT_SHARE, STEPS_KEPT_WHOLE / steps))
        rate = recipe.learning_rate / sqrt(self._kept_share)
        with using(self.device):
            self._pretrained = [w.detach().clone() for w in self._weights if self._kept_share < 1]
            groups = (self._weights, rate), _layer_group(self.readout, steps)
            self._optimizer = Adam(*groups, weight_decay=WEIGHT_DECAY)

    def read(self, texts: Rows) -> torch.Tensor:
        tokens = self._encoder.tokens.split([self._texts[row] for row in texts])
        with self._encoder.mixed_precision():
            return self._encoder.embed(tokens)

    def descend(self, objective: torch.Tensor | None, step: int) -> None:
        if objective is None:
            return
        self._optimizer.zero_grad()
        objective.backward()
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        # The rate rises linearly to its peak, then falls linearly towards zero.
        warm_up = max(1, round(WARM_UP_SHARE * self._steps))
        rising, falling = (step + 1) / warm_up, (self._steps - step) / max(1, self._steps - warm_up)
        self._optimizer.step(min(rising, falling))

    def finish(self) -> None:
        self._optimizer.zero_grad()
        for weights, start in zip(self._weights, self._pretrained, strict=False):
            weights.detach().lerp_(start, 1 - self._kept_share)

    def encode(self, texts: Sequence[str]) -> Vectors:
        return self._encoder.encode(texts)


class Projector:
    """Reads each text once, then trains the readout alone with plain Adam, as published."""

    def __init__(
        self, cache: CachedEncoder, texts: list[str], recipe: Recipe, steps: int, report: Report
    ) -> None:
        self._cache, self._all_layers = cache, recipe.pooling == "all-layers"
        self.device = cache.encoder.device.name
        self.readout = cache.encoder.new_readout(recipe)
        self._table = self._pooled(texts, report)
        assert self.readout.projection
        projection = self.readout.projection.parameters(), recipe.learning_rate
        with using(self.device):
            self._optimizer = Adam(projection, _layer_group(self.readout, steps), weight_decay=0)

    def read(self, texts: Rows) -> torch.Tensor:
        return self.readout.weigh_layers(self._table.index_select(0, beside(self._table, texts)))

    def descend(self, objective: torch.Tensor | None, step: int) -> None:
        self.readout.zero_grad(set_to_none=False)  # with no loss, momentum still takes its step
        if objective is not None:
            objective.backward()
        self._optimizer.step()

    def finish(self) -> None:
        self.readout.zero_grad()

    def encode(self, texts: Sequence[str]) -> Vectors:
        with using(self.device), torch.no_grad():
            return normalize(self.readout(self._pooled(texts))).cpu().numpy()

    def _pooled(self, texts: Sequence[str], report: Report = silent) -> torch.Tensor:
        pooled = self._cache.pooled(texts, report, all_layers=self._all_layers)
        with using(self.device):
            return torch.from_numpy(pooled).to(self.device)


def _layer_group(readout: Readout, steps: int) -> tuple[list[torch.Tensor], float]:
    """Return the weights that mix the encoder's layers, if there are any, and their rate."""
    logits: list[torch.Tensor] = [] if readout.layer_logits is None else [readout.layer_logits]
    return logits, LAYER_RATE_TIMES_STEPS / steps
