"""Read how a model should be used, from the files that Sentence Transformers writes."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import torch
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import nn

from ..model.tokens import POOLINGS, Style
from ..vectors import Vectors

POOLING_BY_FLAG = {  # the older way to name them
    "pooling_mode_cls_token": "cls",
    "pooling_mode_max_tokens": "max",
    "pooling_mode_mean_tokens": "mean",
    "pooling_mode_mean_sqrt_len_tokens": "mean_sqrt_len_tokens",
    "pooling_mode_weightedmean_tokens": "weightedmean",
    "pooling_mode_lasttoken": "lasttoken",
}
ACTIVATIONS = {kind.__name__: kind for kind in (nn.Identity, nn.Tanh, nn.ReLU, nn.GELU, nn.Sigmoid)}


class UnusableEncoderError(Exception):
    """Its message follows the encoder's name in a sentence."""


@dataclass(frozen=True)
class Modules:
    """What surrounds the transformer. The default reads lower case, and takes the mean."""

    style: Style = field(default_factory=Style)
    dense: nn.Sequential = field(default_factory=nn.Sequential)  # linear, activation, linear, …

    def stored(self) -> dict[str, Any]:
        activations = [type(activation).__name__ for activation in list(self.dense)[1::2]]
        return {"style": self.style._asdict(), "dense": activations} | arrays_of(
            self.dense, "dense."
        )

    @classmethod
    def restore(cls, stored: dict[str, Any]) -> Self:
        dense = nn.Sequential()
        for activation in stored.get("dense", []):
            dense.extend(_dense_layer(stored, f"dense.{len(dense)}", activation))
        return cls(Style(**stored.get("style", {})), dense)


def arrays_of(module: nn.Module, prefix: str = "") -> dict[str, Vectors]:
    return {name: tensor.cpu().numpy() for name, tensor in module.state_dict(prefix=prefix).items()}


def load_arrays(module: nn.Module, arrays: dict[str, Vectors], prefix: str = "") -> None:
    module.load_state_dict({n: torch.from_numpy(arrays[prefix + n]) for n in module.state_dict()})


def read_modules(folder: Path, tokenizer: Tokenizer) -> Modules:
    """Return all that the folder describes. A part that cannot run is refused, not left out."""
    pooling: dict[str, Any] = {}
    dense = nn.Sequential()
    modules = _json_or_empty(folder / "modules.json") or []
    for module in modules:
        package, *_, kind = module["type"].split(".")
        is_known = kind in ("Transformer", "Pooling", "Dense") or (
            kind == "Normalize" and module is modules[-1]  # which Tenshot does anyway
        )
        if package != "sentence_transformers" or not is_known:
            raise UnusableEncoderError(f"has a module that Tenshot cannot run, {module['type']}")
        if kind == "Pooling":
            pooling = json.loads((folder / module["path"] / "config.json").read_bytes())
        elif kind == "Dense":
            dense.extend(_read_dense(folder / module["path"]))
    return Modules(_style(folder, tokenizer, pooling), dense)


def _style(folder: Path, tokenizer: Tokenizer, pooling: dict[str, Any]) -> Style:
    lowers = _json_or_empty(folder / "sentence_bert_config.json").get("do_lower_case")
    cased = not lowers and tokenizer.encode("A The").ids != tokenizer.encode("a the").ids
    prompt = _prompt(folder).lower() if lowers else _prompt(folder)
    skipped = 0
    if prompt and not pooling.get("include_prompt", True):
        is_special = tokenizer.encode(prompt).special_tokens_mask
        skipped = len(is_special) - is_special[-1]  # the closing token follows the text
    return Style(prompt, cased, _pooling_mode(pooling), skipped)


def _json_or_empty(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _prompt(folder: Path) -> str:
    settings = _json_or_empty(folder / "config_sentence_transformers.json")
    prompts = settings.get("prompts") or {}
    names = [settings.get("default_prompt_name"), "classification", "Classification"]
    return next((prompts[name] for name in names if prompts.get(name)), "")


def _pooling_mode(settings: dict[str, Any]) -> str:
    flagged = [mode for flag, mode in POOLING_BY_FLAG.items() if settings.get(flag)]
    modes = settings.get("pooling_mode", flagged)
    mode = modes if isinstance(modes, str) else " and ".join(modes) or "mean"
    if mode not in POOLINGS:
        raise UnusableEncoderError(f"uses {mode} pooling, which Tenshot cannot run")
    return mode


def _read_dense(folder: Path) -> nn.Sequential:
    settings = json.loads((folder / "config.json").read_bytes())
    activation = settings.get("activation_function", "Tanh").rpartition(".")[2]
    if activation not in ACTIVATIONS or settings.get("use_residual"):
        raise UnusableEncoderError("has a kind of Dense layer that Tenshot cannot run")
    if not (folder / "model.safetensors").is_file():
        raise UnusableEncoderError("has a Dense layer without safetensors weights")
    tensors = load_file(folder / "model.safetensors")
    weights = {name: tensor.float().numpy() for name, tensor in tensors.items()}
    return _dense_layer(weights, "linear", activation)


def _dense_layer(arrays: dict[str, Vectors], prefix: str, activation: str) -> nn.Sequential:
    outputs, inputs = arrays[f"{prefix}.weight"].shape
    linear = nn.Linear(inputs, outputs, bias=f"{prefix}.bias" in arrays)
    load_arrays(linear, arrays, f"{prefix}.")
    return nn.Sequential(linear, ACTIVATIONS[activation]())
