"""Define what may follow the encoder: a learned sum of its layers, and the paper's network."""

import numpy as np
import torch
from torch import nn

from .device import beside, using

HIDDEN, OUTPUT = 200, 30
DROPOUT = 0.4


class Readout(nn.Module):
    """Weighs `layers` layers, then projects from `width`. Zero leaves either step out."""

    def __init__(self, layers: int = 0, width: int = 0, seed: int = 0) -> None:
        super().__init__()
        self._random = np.random.default_rng(seed)  # its own, as threads share torch's
        self.layer_logits = nn.Parameter(torch.zeros(layers)) if layers else None
        self.projection = (
            nn.Sequential(self._linear(width, HIDDEN), self._linear(HIDDEN, OUTPUT))
            if width
            else None
        )

    @property
    def layer_weights(self) -> list[float]:
        if self.layer_logits is None:
            return []
        with using(self.layer_logits.device):
            return self.layer_logits.softmax(0).tolist()

    def forward(self, pooled: torch.Tensor) -> torch.Tensor:
        return self.project(self.weigh_layers(pooled))

    def weigh_layers(self, pooled: torch.Tensor) -> torch.Tensor:
        """Turn (texts, layers, width) into (texts, width)."""
        if self.layer_logits is None:
            return pooled[:, -1]
        return (self.layer_logits.softmax(0)[:, None] * pooled).sum(dim=1)

    def project(self, vectors: torch.Tensor, *, noisy: bool = False) -> torch.Tensor:
        """Apply the paper's network: width → 200 → tanh → dropout → 30."""
        if self.projection is None:
            return vectors
        first, second = self.projection
        hidden = first(vectors).tanh()
        if noisy:
            kept = self._random.random(hidden.shape, np.float32) >= DROPOUT
            hidden = hidden * beside(hidden, kept * np.float32(1 / (1 - DROPOUT)))
        projected: torch.Tensor = second(hidden)
        return projected

    def _linear(self, inputs: int, outputs: int) -> nn.Linear:
        """Return a layer with torch's usual starting weights, drawn from this readout's seed."""
        layer = nn.Linear(inputs, outputs)
        for weights in layer.parameters():
            start = self._random.uniform(-1, 1, weights.shape) / np.sqrt(inputs)
            weights.data = torch.from_numpy(start).float()
        return layer
