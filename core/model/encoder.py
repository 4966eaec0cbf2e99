"""A pretrained transformer that turns each text into one vector."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch.nn.functional import normalize

from ..errors import TenshotError
from ..examples.example import plain
from ..progress import Progress, Report, silent
from ..training.recipe import Recipe
from ..vectors import Vectors
from .adapters import find_adapter, merge_adapter
from .device import Device, beside, choose_device, is_out_of_memory, out_of_memory_error
from .download import fetch_encoder
from .packing import PADDING, lay_out
from .readout import Readout

Tokenised = Sequence[Sequence[int]]

READING = "Reading texts"
MAX_TOKENS = 128
TOKENS_PER_BATCH = {"cpu": 2048, "mps": 8192, "cuda": 16384}
# Architectures known to give the same vectors from packed rows, and where their positions start.
FIRST_POSITION = {"bert": 0, "distilbert": 0, "mpnet": 2, "roberta": 2, "xlm-roberta": 2}


class TokenStates(NamedTuple):
    layers: list[torch.Tensor]  # each (slots, width); a text's tokens are in order
    owners: torch.Tensor  # (slots,): the index of each token's text, or PADDING


class Encoder:
    def __init__(self, folder: Path, device: Device) -> None:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        options: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        options["config"] = _plain_config(folder)
        self.device = device
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, **options)
        self.network: Any = transformers.AutoModel.from_pretrained(
            folder,
            use_safetensors=True,
            dtype=torch.float32,
            # Fused attention gains nothing on short texts, and its GPU gradients are not repeatable.
            attn_implementation="eager",
            **options,
        )
        # Dropout stays off in training too: it costs time, and augmentation supplies the noise.
        self.network.to(device.name).eval()
        # A random pooler, added when the checkpoint has none, would make saved files differ.
        if getattr(self.network, "pooler", None) is not None:
            self.network.pooler = None
        self.first_position = FIRST_POSITION.get(self.network.config.model_type)
        self.max_tokens = min(MAX_TOKENS, self.tokenizer.model_max_length)
        self.readout = Readout()
        _, self._layers, self._width = self.pooled(["ready"], all_layers=True).shape

    def new_readout(self, recipe: Recipe) -> Readout:
        layers = self._layers if recipe.pooling == "all-layers" else 0
        readout = Readout(layers, self._width if recipe.frozen else 0, recipe.seed)
        return readout.to(self.device.name)

    def tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        batch = self.tokenizer(
            [plain(text) for text in texts],
            truncation=True,
            max_length=self.max_tokens,
            return_attention_mask=False,
            return_token_type_ids=False,
        )
        return [tokens or [0] for tokens in batch["input_ids"]]

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to have a token of its own."""
        return len(self.tokenizer.tokenize(f" {word}")) == 1

    def cuts(self, text: str) -> bool:
        """Whether the text is too long to be read to its end."""
        could_be = len(text) > self.max_tokens // 2
        return could_be and len(self.tokenize([f"{text} and"])[0]) == len(self.tokenize([text])[0])

    def embed(self, texts: Tokenised) -> torch.Tensor:
        """Unit vectors for one batch, keeping gradients."""
        pooled = self._pool(texts, all_layers=self.readout.layer_logits is not None)
        with torch.autocast(pooled.device.type, enabled=False):
            return normalize(self.readout(pooled))

    def encode(self, texts: Sequence[str], report: Report = silent, task: str = READING) -> Vectors:
        """Unit vectors for any number of texts, in float32."""
        return self._in_batches(self.embed, texts, report, task)

    def pooled(
        self, texts: Sequence[str], report: Report = silent, *, all_layers: bool = False
    ) -> Vectors:
        """The mean of each text's tokens as the network leaves it: (texts, layers, width)."""
        return self._in_batches(partial(self._pool, all_layers=all_layers), texts, report, READING)

    def token_states(self, texts: Tokenised, *, all_layers: bool = False) -> TokenStates:
        rows = lay_out(
            texts, self.tokenizer.pad_token_id or 0, packed=self.first_position is not None
        )
        tokens, positions, owners = (beside(self.network, part) for part in rows)
        if self.first_position is None:
            inputs = {"attention_mask": (owners != PADDING).long()}
        else:
            apart = owners[:, None, :, None] != owners[:, None, None, :]  # (rows, 1, width, width)
            inputs = {
                "attention_mask": apart * -1e9,
                "position_ids": positions + self.first_position,
            }
        output = self.network(input_ids=tokens, output_hidden_states=all_layers, **inputs)
        layers = output.hidden_states if all_layers else [output.last_hidden_state]
        return TokenStates([layer.flatten(0, 1) for layer in layers], owners.flatten())

    def _pool(self, texts: Tokenised, *, all_layers: bool) -> torch.Tensor:
        layers, owners = self.token_states(texts, all_layers=all_layers)
        membership = torch.arange(len(texts), device=owners.device)[:, None] == owners
        with torch.autocast(owners.device.type, enabled=False):
            shares = membership / membership.sum(dim=1, keepdim=True)
            return torch.stack([shares @ layer.float() for layer in layers], dim=1)

    def _in_batches(
        self,
        read: Callable[[Tokenised], torch.Tensor],
        texts: Sequence[str],
        report: Report,
        task: str,
    ) -> Vectors:
        tokenised = self.tokenize(texts or [""])  # even no vectors have a width
        ends = np.cumsum([len(tokens) for tokens in tokenised])
        budget = TOKENS_PER_BATCH[self.device.name.split(":")[0]]
        parts = []
        start = 0
        while start < len(tokenised):
            stop = max(start + 1, int(np.searchsorted(ends, ends[start] + budget)))
            try:
                with torch.inference_mode():
                    parts.append(read(tokenised[start:stop]).cpu().numpy())
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if stop == start + 1:
                    raise out_of_memory_error() from error
                budget //= 2
                continue
            start = stop
            report(Progress(task, start, len(texts)))
        return np.concatenate(parts)[: len(texts)]

    def unfreeze(self) -> list[torch.nn.Parameter]:
        """The weights to tune. The word table stays fixed: it is half the weights and barely moves."""
        self.network.requires_grad_(True)
        getattr(self.network, "embeddings", self.network.get_input_embeddings()).requires_grad_(
            False
        )
        return [weights for weights in self.network.parameters() if weights.requires_grad]

    def save(self, folder: Path) -> None:
        self.network.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)


def _plain_config(folder: Path) -> Any:
    """The model's settings, without any that could make transformers fetch or run other code."""
    stored = json.loads((folder / "config.json").read_bytes())
    risky = re.compile("^_|auto_map|implementation|quantization|transformers_weights")
    return transformers.AutoConfig.for_model(
        **{name: value for name, value in stored.items() if not risky.search(name)}
    )


def load_encoder(
    name: str, device: str = "auto", report: Report = silent, *, intent_aware: bool = True
) -> Encoder:
    """Load a hub name or a local folder, downloading only what is not cached."""
    chosen = choose_device(device)
    folder = fetch_encoder(name, report)
    report(Progress("Loading the encoder"))
    try:
        encoder = Encoder(folder, chosen)
    except Exception as error:  # transformers raises many unrelated types for a bad folder
        if isinstance(error, RuntimeError) and is_out_of_memory(error):
            raise out_of_memory_error() from error
        raise TenshotError(
            f"“{name}” is damaged or is not a text encoder; "
            "choose a BERT-style model with a tokenizer and safetensors weights."
        ) from error
    if intent_aware and (adapter := find_adapter(encoder.network, "intents")):
        merge_adapter(encoder.network, adapter)
    return encoder


def encoder_for(recipe: Recipe, device: str = "auto", report: Report = silent) -> Encoder:
    return load_encoder(recipe.encoder, device, report, intent_aware=recipe.intent_aware)
