"""Apply shipped adapters: small changes to an encoder's weights, each of low rank (LoRA)."""

import zlib
from collections.abc import Mapping

import torch
from safetensors import safe_open
from safetensors.torch import load_file

from ..assets import ASSETS

FOLDER = ASSETS / "adapters"


def linear_layers(network: torch.nn.Module) -> dict[str, torch.nn.Linear]:
    modules = network.named_modules()
    return {name: module for name, module in modules if isinstance(module, torch.nn.Linear)}


def weights_checksum(network: torch.nn.Module) -> str:
    """Return the checksum by which an adapter finds the encoder that it was trained on."""
    layers = linear_layers(network).values()
    sample = b"".join(layer.weight[0].detach().cpu().half().numpy().tobytes() for layer in layers)
    return f"{zlib.crc32(sample):08x}"


def find_adapter(network: torch.nn.Module, purpose: str) -> dict[str, torch.Tensor] | None:
    """Return the tensors of the shipped adapter that fits these very weights."""
    checksum = weights_checksum(network)
    for path in sorted(FOLDER.glob(f"{purpose}-*.safetensors")):
        with safe_open(path, "pt") as stored:
            if stored.metadata()["base"] == checksum:
                return load_file(path)
    return None


def merge_adapter(
    network: torch.nn.Module, adapter: Mapping[str, torch.Tensor]
) -> dict[str, torch.Tensor]:
    """Add the adapter into the network's weights, and return its other tensors."""
    tensors = {name: tensor.float() for name, tensor in adapter.items()}
    for name, layer in linear_layers(network).items():
        if f"{name}.up" in tensors:
            change = tensors.pop(f"{name}.up") @ tensors.pop(f"{name}.down")
            layer.weight.detach().add_(change.to(layer.weight.device))
    return tensors
