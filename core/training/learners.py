"""What the loop trains: the encoder itself, or a small network on top of a frozen one."""

from collections.abc import Sequence
from math import sqrt
from typing import Any, Protocol

import torch
from torch.nn.functional import normalize

from ..encoder.cache import CachedEncoder
from ..encoder.device import beside, using
from ..encoder.encoder import Encoder
from ..encoder.readout import Readout
from ..progress import Report
from ..recipe import Recipe
from ..vectors import Rows, Vectors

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
        groups = _groups(
            self._weights, recipe.learning_rate / sqrt(self._kept), self.readout, steps
        )
        self._peaks = [group["lr"] for group in groups]
        self._optimizer = torch.optim.AdamW(groups, fused=True)

    def read(self, texts: Rows) -> torch.Tensor:
        tokens = self._encoder.tokens.split([self._texts[row] for row in texts])
        device = self._encoder.device
        with torch.autocast(torch.device(device.name).type, torch.bfloat16, device.bfloat16):
            return self._encoder.embed(tokens)

    def descend(self, objective: torch.Tensor | None, step: int) -> None:
        if objective is None:
            return
        self._optimizer.zero_grad()
        objective.backward()
        torch.nn.utils.clip_grad_norm_(self._weights, 1.0)
        # The rate rises linearly to its peak, then falls linearly towards zero.
        warm_up = max(1, round(WARM_UP_SHARE * self._steps))
        share = min((step + 1) / warm_up, (self._steps - step) / max(1, self._steps - warm_up))
        for group, peak in zip(self._optimizer.param_groups, self._peaks, strict=True):
            group["lr"] = peak * share
        self._optimizer.step()

    def finish(self) -> None:
        self._optimizer.zero_grad()
        for weights, start in zip(self._weights, self._pretrained, strict=False):
            weights.detach().lerp_(start, 1 - self._kept)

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
        weights = list(self.readout.projection.parameters())
        self._optimizer = torch.optim.Adam(
            _groups(weights, recipe.learning_rate, self.readout, steps), fused=True
        )

    def read(self, texts: Rows) -> torch.Tensor:
        return self.readout.weigh_layers(self._table.index_select(0, beside(self._table, texts)))

    def descend(self, objective: torch.Tensor | None, step: int) -> None:
        self._optimizer.zero_grad(set_to_none=False)  # with no loss, momentum still takes its step
        if objective is not None:
            objective.backward()
        self._optimizer.step()

    def finish(self) -> None:
        self._optimizer.zero_grad()

    def encode(self, texts: Sequence[str]) -> Vectors:
        with using(self.device), torch.no_grad():
            return normalize(self.readout(self._pooled(texts))).cpu().numpy()

    def _pooled(self, texts: Sequence[str], *report: Report) -> torch.Tensor:
        pooled = self._cache.pooled(texts, *report, all_layers=self._all_layers)
        with using(self.device):
            return torch.from_numpy(pooled).to(self.device)


def _groups(
    weights: list[torch.nn.Parameter], rate: float, readout: Readout, steps: int
) -> list[dict[str, Any]]:
    groups = [{"params": weights, "lr": rate}]
    if readout.layer_logits is not None:
        groups.append({"params": [readout.layer_logits], "lr": LAYER_TRAVEL / steps})
    return groups
