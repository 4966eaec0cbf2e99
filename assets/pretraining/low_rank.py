"""Train a low-rank change to an encoder (LoRA), and save it as an adapter."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tqdm import trange

from core.encoder.adapters import find_adapter, fingerprint, linear_layers, merge_adapter

WARM_UP_SHARE = 0.08


class LowRank:
    def __init__(
        self, network: torch.nn.Module, rank: int, top_share: float = 1.0, purpose: str = ""
    ) -> None:
        """Changes only the top share of the layers, which spares the rest their backward pass.

        It starts from the shipped adapter for `purpose`, if the network has one.
        """
        torch.manual_seed(0)
        self.base = fingerprint(network.requires_grad_(False))
        self.earlier: dict[str, torch.Tensor] = {}
        if path := find_adapter(network, purpose):
            merge_adapter(network, path)
            self.earlier = load_file(path)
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

    def save(self, path: Path, credits: Iterable[str], share: float, rank: int) -> None:
        """Save the earlier adapter plus a share of the change, as the nearest one of this rank."""
        tensors = {name: tensor.detach().cpu() for name, tensor in self.tensors.items()}
        for layer in {name[:-3] for name in tensors | self.earlier if name.endswith(".up")}:
            up, down = f"{layer}.up", f"{layer}.down"
            change = sum(
                weight * parts[up].float() @ parts[down].float()
                for weight, parts in ((share, tensors), (1, self.earlier))
                if up in parts
            )
            left, sizes, right = torch.linalg.svd(change, full_matrices=False)
            roots = sizes[:rank].sqrt()
            tensors[up], tensors[down] = left[:, :rank] * roots, roots[:, None] * right[:rank]
        stored = {name: tensor.half().contiguous() for name, tensor in tensors.items()}
        save_file(stored, path, {"base": self.base, "trained on": "; ".join(credits)})


def _add_change(
    down: torch.Tensor,
    up: torch.Tensor,
    _: object,
    inputs: tuple[torch.Tensor],
    output: torch.Tensor,
) -> torch.Tensor:
    return output + inputs[0] @ down.T @ up.T
