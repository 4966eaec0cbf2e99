"""Train a low-rank change to a network's linear layers (LoRA)."""

from collections.abc import Callable, Iterable
from functools import partial

import torch
from tqdm import trange

from core.encoder.adapters import linear_layers

WARM_UP_SHARE = 0.08


class LowRankChange:
    def __init__(self, network: torch.nn.Module, rank: int, top_share: float = 1.0) -> None:
        """Attach the change to the top share of the layers, which spares the rest their gradients."""
        torch.manual_seed(0)
        self.tensors: dict[str, torch.Tensor] = {}
        layers = list(linear_layers(network.requires_grad_(False)).items())
        for name, layer in layers[round(len(layers) * (1 - top_share)) :]:
            down = torch.randn(rank, layer.in_features) * layer.in_features**-0.5
            down = down.to(layer.weight.device).requires_grad_()
            up = layer.weight.new_zeros(layer.out_features, rank).requires_grad_()
            self.tensors |= {f"{name}.down": down, f"{name}.up": up}
            layer.register_forward_hook(partial(_add_change, down, up))

    def fit(
        self,
        next_loss: Callable[[], torch.Tensor],
        steps: int,
        learning_rate: float,
        other_weights: Iterable[torch.Tensor] = (),
    ) -> None:
        weights = [*self.tensors.values(), *other_weights]
        optimizer = torch.optim.AdamW(weights, learning_rate, fused=True)
        for step in trange(steps, disable=None):
            share = min((step + 1) / (WARM_UP_SHARE * steps), 1 - step / steps)
            optimizer.param_groups[0]["lr"] = learning_rate * share
            optimizer.zero_grad()
            next_loss().backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()

    def stored(self, share: float = 1.0) -> dict[str, torch.Tensor]:
        """Return this share of the change, as an adapter's file holds it."""
        return {
            name: (tensor.detach() * (share if name.endswith(".up") else 1)).half().cpu()
            for name, tensor in self.tensors.items()
        }


def _add_change(
    down: torch.Tensor,
    up: torch.Tensor,
    _: object,
    inputs: tuple[torch.Tensor],
    output: torch.Tensor,
) -> torch.Tensor:
    return output + inputs[0] @ down.T @ up.T
