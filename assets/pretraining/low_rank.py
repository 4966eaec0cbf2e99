"""Train a low-rank change to an encoder (LoRA), and save it as an adapter."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import save_file
from tqdm import trange

from core.encoder.adapters import fingerprint, linear_layers

WARM_UP_SHARE = 0.08


class LowRank:
    def __init__(
        self, network: torch.nn.Module, rank: int, top_share: float = 1.0, seed: int = 0
    ) -> None:
        """Changes only the top share of the layers, which spares the rest their backward pass."""
        torch.manual_seed(seed)
        self.base = fingerprint(network.requires_grad_(False))
        self.tensors: dict[str, torch.Tensor] = {}
        layers = list(linear_layers(network).items())
        for name, layer in layers[round(len(layers) * (1 - top_share)) :]:
            down = layer.weight.new_empty(rank, layer.in_features).normal_(
                0, layer.in_features**-0.5
            )
            up = layer.weight.new_zeros(layer.out_features, rank)
            self.tensors |= {
                f"{name}.down": down.requires_grad_(),
                f"{name}.up": up.requires_grad_(),
            }
            layer.register_forward_hook(partial(_add_change, down, up))

    def fit(self, next_loss: Callable[[], torch.Tensor], steps: int, rate: float) -> None:
        weights = list(self.tensors.values())
        optimizer = torch.optim.AdamW(weights, rate, fused=True)
        for step in trange(steps, disable=None):
            share = min((step + 1) / (WARM_UP_SHARE * steps), 1 - step / steps)
            optimizer.param_groups[0]["lr"] = rate * share
            optimizer.zero_grad()
            next_loss().backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()


def save_sum(changes: Sequence[LowRank], share: float, path: Path, credits: Iterable[str]) -> None:
    """Save a share of each change as one adapter, whose rank is the sum of theirs."""
    tensors = {}
    for name in changes[0].tensors:
        parts = [change.tensors[name].detach().cpu() for change in changes]
        joined = torch.cat(parts, dim=1) * share if name.endswith(".up") else torch.cat(parts)
        tensors[name] = joined.half()
    save_file(tensors, path, {"base": changes[0].base, "trained on": "; ".join(credits)})


def _add_change(
    down: torch.Tensor,
    up: torch.Tensor,
    _: object,
    inputs: tuple[torch.Tensor],
    output: torch.Tensor,
) -> torch.Tensor:
    return output + inputs[0] @ down.T @ up.T
