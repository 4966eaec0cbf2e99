"""What the loop trains: the encoder itself, or a small network on top of a frozen one."""

from collections.abc import Sequence
from math import sqrt
from typing import Protocol

import torch
from torch.nn.functional import normalize

from ..encoder.cache import CachedEncoder
from ..encoder.device import beside, using
from ..encoder.encoder import Encoder
from ..encoder.readout import Readout
from ..progress import Report
from ..recipe import Recipe
from ..vectors import Rows, Vectors
from .adam import WEIGHT_DECAY, Adam

WARM_UP_SHARE = 0.1
STEPS_KEPT_WHOLE, MIN_KEPT_SHARE = 30, 0.55
LAYER_TRAVEL = 6.0  # how far the layers' few weights can move in a run of any length


class Learner(Protocol):
    device: str
    readout: Readout

    def read(self, texts: Rows) -> torch.Tensor:
        """The vectors that MixEmb blends, with gradients."""

    def descend(self, objective: torch.Tensor | None, step: int) -> None:
        """Take one step. None stands for a loss of zero."""

    def finish(self) -> None: ...

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Any texts' unit vectors, as the model stands."""


class Tuner:
    """Tunes the encoder's own weights, in place."""

    def __init__(self, encoder: Encoder, texts: list[str], recipe: Recipe, steps: int) -> None:
        self._encoder, self._texts, self._steps = encoder, texts, steps
        self.device = encoder.device.name
        self.readout = encoder.readout = encoder.new_readout(recipe)
        self._weights = encoder.unfreeze()
        # A long run overfits its few examples. It does better with bolder steps, and then a step
        # part of the way back to the pretrained weights, which still know about everything else.
        self._kept = min(1.0, max(MIN_KEPT_SHARE, STEPS_KEPT_WHOLE / steps))
        with using(self.device):
            self._pretrained = [one.detach().clone() for one in self._weights if self._kept < 1]
        self._optimizers = [
            Adam(self._weights, recipe.learning_rate / sqrt(self._kept), WEIGHT_DECAY),
            _for_layers(self.readout, steps, WEIGHT_DECAY),
        ]

    def read(self, texts: Rows) -> torch.Tensor:
        tokens = self._encoder.tokens.split([self._texts[row] for row in texts])
        with self._encoder.mixed_precision():
            return self._encoder.embed(tokens)

    def descend(self, objective: torch.Tensor | None, step: int) -> None:
        if objective is None:
            return
        self._zero_grad()
        objective.backward()
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        # The rate rises linearly to its peak, then falls linearly towards zero.
        warm_up = max(1, round(WARM_UP_SHARE * self._steps))
        share = min((step + 1) / warm_up, (self._steps - step) / max(1, self._steps - warm_up))
        for optimizer in self._optimizers:
            optimizer.step(share)

    def finish(self) -> None:
        self._zero_grad()
        for weights, start in zip(self._weights, self._pretrained, strict=False):
            weights.detach().lerp_(start, 1 - self._kept)

    def encode(self, texts: Sequence[str]) -> Vectors:
        return self._encoder.encode(texts)

    def _zero_grad(self) -> None:
        for optimizer in self._optimizers:
            optimizer.zero_grad()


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
        weights = list(self.readout.projection.parameters())
        self._optimizers = [Adam(weights, recipe.learning_rate), _for_layers(self.readout, steps)]

    def read(self, texts: Rows) -> torch.Tensor:
        return self.readout.weigh_layers(self._table.index_select(0, beside(self._table, texts)))

    def descend(self, objective: torch.Tensor | None, step: int) -> None:
        self.readout.zero_grad(set_to_none=False)  # with no loss, momentum still takes its step
        if objective is not None:
            objective.backward()
        for optimizer in self._optimizers:
            optimizer.step()

    def finish(self) -> None:
        self.readout.zero_grad()

    def encode(self, texts: Sequence[str]) -> Vectors:
        with using(self.device), torch.no_grad():
            return normalize(self.readout(self._pooled(texts))).cpu().numpy()

    def _pooled(self, texts: Sequence[str], *report: Report) -> torch.Tensor:
        pooled = self._cache.pooled(texts, *report, all_layers=self._all_layers)
        with using(self.device):
            return torch.from_numpy(pooled).to(self.device)


def _for_layers(readout: Readout, steps: int, decay: float = 0.0) -> Adam:
    logits = [] if readout.layer_logits is None else [readout.layer_logits]
    return Adam(logits, LAYER_TRAVEL / steps, decay)
