"""A trained model's encoder on the processor: ONNX Runtime on its weights, with no torch."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from ..model.graph_reader import GraphReader, Session
from ..model.tokens import MAX_TOKENS, Style, Tokens
from .bert import Network, encoder_graph, is_bert_like
from .int8 import ACTIVATION_RANGES, with_int8

WEIGHTS = "model.safetensors"
SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json")
OWN_PARTS = ("style", "dense", "layer_logits", "projection", ACTIVATION_RANGES)


class Settings(NamedTuple):
    """The files that transformers keeps beside a network's weights."""

    files: dict[str, bytes]

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls({name: (folder / name).read_bytes() for name in SETTINGS})

    @property
    def config(self) -> dict[str, Any]:
        return dict(json.loads(self.files["config.json"]))

    @property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_buffer(self.files["tokenizer.json"])

    @property
    def max_tokens(self) -> int:
        given = json.loads(self.files["tokenizer_config.json"])
        return int(given.get("model_max_length", MAX_TOKENS))

    def save(self, folder: Path) -> None:
        for name, content in self.files.items():
            (folder / name).write_bytes(content)


class TrainedEncoder(GraphReader):
    kind = "trained"

    def __init__(
        self, network: Network, tokens: Tokens, save_settings: Callable[[Path], object]
    ) -> None:
        super().__init__(tokens, partial(_open, network), network.words)
        self.network, self._save_settings = network, save_settings

    def save(self, folder: Path) -> dict[str, Any]:
        self._save_settings(folder)
        save_file(self.network.weights, folder / WEIGHTS, {"format": "pt"})
        return self.network.stored

    @classmethod
    def restore(cls, folder: Path, stored: dict[str, Any]) -> Self | None:
        """None for an architecture that only torch can run."""
        settings = Settings.read(folder)
        if not is_bert_like(config := settings.config):
            return None
        # transformers saves a network under the old names that it was published with.
        weights = {
            name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias"): array
            for name, array in load_file(folder / WEIGHTS).items()
        }
        own = {name: part for name, part in stored.items() if name.startswith(OWN_PARTS)}
        tokens = Tokens(
            settings.tokenizer,
            min(MAX_TOKENS, settings.max_tokens),
            config["pad_token_id"] or 0,
            packed=True,
            style=Style(**stored.get("style", {})),
        )
        return cls(Network(config, weights, own), tokens, settings.save)


def _open(network: Network, threads: int) -> Session:
    return with_int8(encoder_graph(network), network.stored.get(ACTIVATION_RANGES)).session(threads)
