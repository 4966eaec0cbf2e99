"""Small shipped changes to an encoder's weights, each the product of two thin matrices."""

import zlib
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file

from ..assets import ASSETS

FOLDER = ASSETS / "adapters"


def linear_layers(network: torch.nn.Module) -> dict[str, torch.nn.Linear]:
    return {name: one for name, one in network.named_modules() if isinstance(one, torch.nn.Linear)}


def fingerprint(network: torch.nn.Module) -> str:
    """A checksum of the weights, by which an adapter finds the encoder that it was trained on."""
    layers = list(linear_layers(network).values())
    sample = b"".join(layer.weight[0].detach().cpu().half().numpy().tobytes() for layer in layers)
    return f"{zlib.crc32(sample):08x}"


def find_adapter(network: torch.nn.Module, purpose: str) -> Path | None:
    own = fingerprint(network)
    for path in sorted(FOLDER.glob(f"{purpose}-*.safetensors")):
        with safe_open(path, "pt") as stored:
            if stored.metadata()["base"] == own:
                return path
    return None


def merge_adapter(network: torch.nn.Module, path: Path) -> dict[str, torch.Tensor]:
    """Add the adapter into the network's weights. Returns the file's other tensors."""
    tensors = {name: tensor.float() for name, tensor in load_file(path).items()}
    for name, layer in linear_layers(network).items():
        if f"{name}.up" in tensors:
            change = tensors.pop(f"{name}.up") @ tensors.pop(f"{name}.down")
            layer.weight.detach().add_(change.to(layer.weight.device))
    return tensors
