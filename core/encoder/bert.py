"""Run the presets' network in plain torch, as importing transformers takes seconds."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import nn
from torch.nn.functional import gelu

from ..graph.bert import NAMES, mpnet_buckets


class Bert(nn.Module):
    """BERT, RoBERTa or MPNet, with the weights' names that transformers gives them."""

    def __init__(self, config: Mapping[str, Any], weights: Mapping[str, torch.Tensor]) -> None:
        super().__init__()
        self._heads, self._names = config["num_attention_heads"], NAMES[config["model_type"]]
        self._layers = [f"encoder.layer.{n}" for n in range(config["num_hidden_layers"])]
        attention = [*self._names.inputs, self._names.output, self._names.norm]
        parts = [f"attention.{name}" for name in attention]
        parts += ["intermediate.dense", "output.dense", "output.LayerNorm"]
        tables = [n.removesuffix(".weight") for n in weights if n.endswith("embeddings.weight")]
        tables += ["encoder.relative_attention_bias"] * (config["model_type"] == "mpnet")
        in_layers = [f"{layer}.{part}" for layer in self._layers for part in parts]
        for name in [*tables, "embeddings.LayerNorm", *in_layers]:
            shape, module = weights[f"{name}.weight"].shape, nn.Module()
            if name in tables:
                module = nn.Embedding.from_pretrained(weights[f"{name}.weight"])
            elif name.endswith("LayerNorm"):
                module = nn.LayerNorm(shape, config["layer_norm_eps"])
            else:
                module = nn.Linear(shape[1], shape[0], device="meta")
            self._place(name, module)
        self.load_state_dict({name: weights[name] for name in self.state_dict()}, assign=True)

    def forward(
        self, input_ids: torch.Tensor, position_ids: torch.Tensor, attention_mask: torch.Tensor
    ) -> list[torch.Tensor]:
        """Return the tokens' states before the first layer and after each: (rows, tokens, width)."""
        tables = self.get_submodule("embeddings")
        x = self._run("embeddings.word_embeddings", input_ids)
        if types := getattr(tables, "token_type_embeddings", None):
            x = x + types.weight[0]
        x = x + self._run("embeddings.position_embeddings", position_ids)
        if bias := getattr(self.get_submodule("encoder"), "relative_attention_bias", None):
            places = torch.arange(input_ids.shape[1])
            buckets = torch.from_numpy(mpnet_buckets())[places - places[:, None]]
            attention_mask = attention_mask + bias(buckets.to(x.device)).permute(2, 0, 1)
        states = [self._run("embeddings.LayerNorm", x)]
        for layer in self._layers:
            states.append(self._layer(layer, states[-1], attention_mask))
        return states

    def _layer(self, layer: str, x: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        def run(name: str, source: torch.Tensor) -> torch.Tensor:
            return self._run(f"{layer}.{name}", source)

        query, key, value = (  # (rows, heads, tokens, width of a head)
            run(f"attention.{name}", x).unflatten(2, (self._heads, -1)).transpose(1, 2)
            for name in self._names.inputs
        )
        scores = query @ key.mT * query.shape[-1] ** -0.5 + mask
        attended = (scores.softmax(dim=-1) @ value).transpose(1, 2).flatten(2)
        change = run(f"attention.{self._names.output}", attended)
        x = run(f"attention.{self._names.norm}", x + change)
        return run("output.LayerNorm", x + run("output.dense", gelu(run("intermediate.dense", x))))

    def _run(self, name: str, x: torch.Tensor) -> torch.Tensor:
        result: torch.Tensor = self.get_submodule(name)(x)
        return result

    def _place(self, name: str, module: nn.Module) -> None:
        *path, last = name.split(".")
        parent: nn.Module = self
        for step in path:
            if not hasattr(parent, step):
                parent.add_module(step, nn.Module())
            parent = parent.get_submodule(step)
        parent.add_module(last, module)
