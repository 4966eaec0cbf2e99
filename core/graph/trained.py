"""Run a trained model's encoder on the processor, with ONNX Runtime and no torch."""

import json
from functools import cache
from pathlib import Path
from typing import Any, Self

from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

from ..model.graph_reader import GraphReader
from ..model.tokens import FIRST_POSITION, MAX_TOKENS, Style, Tokens
from .bert import Network, encoder_graph, is_bert_like
from .int8 import ACTIVATION_RANGES, quantise

WEIGHTS = "model.safetensors"
SETTINGS_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
STORED_PARTS = ("style", "dense", "layer_logits", "projection", ACTIVATION_RANGES)


class Settings:
    """The files that transformers keeps beside a network's weights."""

    def __init__(self, folder: Path) -> None:
        self._files = {name: (folder / name).read_bytes() for name in SETTINGS_FILES}
        self.config: dict[str, Any] = json.loads(self._files["config.json"])
        self.tokenizer = Tokenizer.from_buffer(self._files["tokenizer.json"])
        self.tokenizer.no_padding()

    def tokens(self, style: Style) -> Tokens:
        limit = json.loads(self._files["tokenizer_config.json"]).get("model_max_length", MAX_TOKENS)
        pad_token = self.config.get("pad_token_id") or 0
        packed = self.config["model_type"] in FIRST_POSITION
        return Tokens(self.tokenizer, min(MAX_TOKENS, int(limit)), pad_token, packed, style)

    def save(self, folder: Path) -> None:
        for name, content in self._files.items():
            (folder / name).write_bytes(content)


class TrainedEncoder(GraphReader):
    kind = "trained"

    def __init__(self, network: Network, tokens: Tokens, settings: Settings) -> None:
        self.network, self.settings = network, settings
        stored = network.stored
        int8_graph = cache(lambda: quantise(encoder_graph(network), stored[ACTIVATION_RANGES]))
        super().__init__(
            tokens,
            network.words,
            encoder_graph(network, with_states=True).session,
            (lambda threads: int8_graph().session(threads))
            if ACTIVATION_RANGES in stored
            else None,
        )

    def save(self, folder: Path) -> dict[str, Any]:
        self.settings.save(folder)
        save_file(self.network.weights, folder / WEIGHTS, {"format": "pt"})
        return self.network.stored

    @classmethod
    def restore(cls, folder: Path, stored: dict[str, Any]) -> Self | None:
        """Return the saved encoder, or None if only torch can run its architecture."""
        settings = Settings(folder)
        if not is_bert_like(settings.config):
            return None
        # transformers saves a network under the old names that it was published with.
        weights = {
            name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias"): array
            for name, array in load_file(folder / WEIGHTS).items()
        }
        parts = {name: part for name, part in stored.items() if name.startswith(STORED_PARTS)}
        tokens = settings.tokens(Style(**stored.get("style", {})))
        return cls(Network(settings.config, weights, parts), tokens, settings)
