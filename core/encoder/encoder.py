"""Turn each text into one vector with a pretrained transformer."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy, deepcopy
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from torch.nn.functional import normalize

from ..errors import TenshotError
from ..graph.bert import Network, is_bert_like
from ..graph.int8 import ACTIVATION_RANGES
from ..graph.trained import TrainedEncoder
from ..model.span_tagger import Passage
from ..model.tokens import FIRST_POSITION, PADDING, Layout, Tokenised, batch_end
from ..model.word_states import read_words
from ..progress import Progress, Report, silent
from ..recipe import EVERYDAY_ENCODERS, Recipe
from ..vectors import Encode, Vectors
from .adapters import find_adapter, merge_adapter
from .bert import Bert
from .device import Device, beside, choose_device, is_out_of_memory, out_of_memory_error, using
from .download import REVISIONS, fetch_encoder
from .modules import Modules, UnusableEncoderError, arrays_of, load_arrays, read_modules
from .pretrained import Pretrained, read_any, read_preset
from .readout import Readout

READING = "Reading texts"
TOKENS_PER_BATCH = {"cpu": 2048, "mps": 8192, "cuda": 16384}


class Encoder:
    kind = "trained"

    def __init__(self, pretrained: Pretrained, device: Device, modules: Modules) -> None:
        self.device, self.modules = device, modules
        self.network, self.settings = pretrained
        self.config, self.tokens = self.settings.config, self.settings.tokens(modules.style)
        self.readout = Readout()
        self.activation_ranges: Vectors | None = None  # what int8 needs; an adapter brings them
        with using(device.name):
            # Dropout stays off in training too: it costs time, and augmentation supplies the noise.
            self.network.to(device.name).eval()
            self.modules.dense.to(device.name)
        _, self._layers, self._width = self.pooled(["ready"], all_layers=True).shape

    def new_readout(self, recipe: Recipe) -> Readout:
        layers = self._layers if recipe.pooling == "all-layers" else 0
        readout = Readout(layers, self._width if recipe.frozen else 0, recipe.seed)
        with using(self.device.name):
            return readout.to(self.device.name)

    def mixed_precision(self) -> torch.autocast:
        """Return a context with bfloat16 products, where the device has them."""
        kind = torch.device(self.device.name).type
        return torch.autocast(kind, torch.bfloat16, self.device.bfloat16)

    def encode(self, texts: Sequence[str], report: Report = silent, task: str = READING) -> Vectors:
        """Return unit vectors for any number of texts, in float32."""
        return self._in_batches(self.embed, texts, report, task)

    def pooled(self, texts: Sequence[str], *, all_layers: bool = False) -> Vectors:
        """Return each text's pooled tokens, before any readout: (texts, layers, width)."""

        def pool(batch: Tokenised) -> torch.Tensor:
            inputs = self.on_device(self.tokens.lay_out(batch))
            return self._pool(self.token_states(inputs, all_layers=all_layers), inputs[-1])

        return self._in_batches(pool, texts, silent, READING)

    def word_states(self, passages: Sequence[Passage]) -> Iterator[Vectors]:
        def read(layout: Layout) -> Vectors:
            with using(self.device.name), torch.inference_mode():
                _, states = self.forward(self.on_device(layout), with_states=True)
                return states.float().cpu().numpy()

        return read_words(passages, self.tokens, read)

    def embed(self, texts: Tokenised) -> torch.Tensor:
        """Return unit vectors for one batch, keeping gradients."""
        return self.forward(self.on_device(self.tokens.lay_out(texts)))[0]

    def on_device(self, layout: Layout) -> list[torch.Tensor]:
        return [beside(next(self.network.parameters()), array) for array in layout]

    def forward(
        self, inputs: list[torch.Tensor], *, with_states: bool = False
    ) -> list[torch.Tensor]:
        """Return the unit vectors and, if asked, each token's first, middle and last state."""
        weighs_layers = self.readout.layer_logits is not None
        layers = self.token_states(inputs, all_layers=weighs_layers or with_states)
        pooled = self._pool(layers if weighs_layers else layers[-1:], inputs[-1])
        with torch.autocast(pooled.device.type, enabled=False):
            vectors = normalize(self.readout(pooled))
        if not with_states:
            return [vectors]
        return [vectors, torch.cat([layers[0], layers[len(layers) // 2], layers[-1]], dim=1)]

    def token_states(
        self, inputs: list[torch.Tensor], *, all_layers: bool = False
    ) -> list[torch.Tensor]:
        """Return the last layer's states, or every layer's: each (slots, width)."""
        tokens, positions, owners, _ = inputs
        if self.tokens.packed:
            apart = owners[:, None, :, None] != owners[:, None, None, :]  # (rows, 1, width, width)
            first = FIRST_POSITION[self.config["model_type"]]
            options = {"attention_mask": apart.float() * -1e9, "position_ids": positions + first}
        else:
            options = {"attention_mask": (owners != PADDING).long()}
        if isinstance(self.network, Bert):
            layers = self.network(tokens, **options)[0 if all_layers else -1 :]
        else:
            output = self.network(input_ids=tokens, output_hidden_states=all_layers, **options)
            layers = output.hidden_states if all_layers else [output.last_hidden_state]
        return [layer.flatten(0, 1) for layer in layers]

    def _pool(self, layers: list[torch.Tensor], shares: torch.Tensor) -> torch.Tensor:
        with torch.autocast(shares.device.type, enabled=False):
            pooled = torch.stack([shares @ layer.float() for layer in layers], dim=1)
            vectors: torch.Tensor = self.modules.dense(pooled)
            return vectors

    def _in_batches(
        self,
        read: Callable[[Tokenised], torch.Tensor],
        texts: Sequence[str],
        report: Report,
        task: str,
    ) -> Vectors:
        tokenised = self.tokens.split(texts or [""])  # even no vectors have a width
        budget = TOKENS_PER_BATCH[self.device.name.split(":")[0]]
        parts = []
        start = 0
        while start < len(tokenised):
            stop = batch_end(tokenised, start, budget)
            try:
                with using(self.device.name), torch.inference_mode():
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
        """Return the weights to tune. The word table is half of all and barely moves, so it stays."""
        self.network.requires_grad_(True)
        tables = getattr(self.network, "embeddings", None) or self.network.get_input_embeddings()
        tables.requires_grad_(False)
        every = [*self.network.parameters(), *self.modules.dense.parameters()]
        return [weights for weights in every if weights.requires_grad]

    def save(self, folder: Path) -> dict[str, Any]:
        if onnx_encoder := self.without_torch():
            return onnx_encoder.save(folder)
        self.settings.save(folder)
        weights, stored = self._weights_and_stored_parts()
        self.network.save_pretrained(folder, state_dict=weights)
        return stored

    def without_torch(self) -> TrainedEncoder | None:
        """Return this encoder on ONNX Runtime, if it is like BERT. They may share their weights."""
        if not is_bert_like(self.config):
            return None
        weights, stored = self._weights_and_stored_parts()
        arrays = {name: tensor.numpy() for name, tensor in weights.items()}
        return TrainedEncoder(Network(self.config, arrays, stored), self.tokens, self.settings)

    def in_int8(self) -> Encode | None:
        """Return a faster and rougher `encode`, on a processor and where the ranges are known."""
        onnx_encoder = self.without_torch() if self.device.name == "cpu" else None
        return onnx_encoder.in_int8() if onnx_encoder else None

    def _weights_and_stored_parts(self) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
        with using(self.device.name):
            weights = {name: tensor.cpu() for name, tensor in self.network.state_dict().items()}
            stored = arrays_of(self.readout) | self.modules.stored()
        if self.activation_ranges is not None:
            stored[ACTIVATION_RANGES] = self.activation_ranges
        return weights, stored

    @classmethod
    def restore(cls, folder: Path, stored: dict[str, Any], device: str) -> Self:
        encoder = cls(read_any(folder), choose_device(device), Modules.restore(stored))
        encoder.activation_ranges = stored.get(ACTIVATION_RANGES)
        encoder.readout = encoder.new_readout(Recipe.from_dict(stored["recipe"]))
        with using(encoder.device.name):
            load_arrays(encoder.readout, stored)
        return encoder

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = copy(self)
        with using(self.device.name):
            vars(other).update(deepcopy(vars(self), memo))
        return other


def load_encoder(
    name: str, device: str = "auto", report: Report = silent, *, intent_aware: bool = True
) -> Encoder:
    """Load a hub name or a local folder, downloading only what is not cached."""
    chosen = choose_device(device)
    folder = fetch_encoder(name, report)
    report(Progress("Loading the encoder"))
    try:
        pretrained = read_preset(folder) if name in EVERYDAY_ENCODERS else read_any(folder)
        tokenizer = pretrained.settings.tokenizer
        # The presets' settings and calibration were chosen on lower-case text.
        modules = Modules() if name in REVISIONS else read_modules(folder, tokenizer)
        encoder = Encoder(pretrained, chosen, modules)
    except UnusableEncoderError as error:
        raise TenshotError(f"“{name}” {error}; choose another encoder.") from error
    except Exception as error:  # transformers raises many unrelated types for a bad folder
        if isinstance(error, RuntimeError) and is_out_of_memory(error):
            raise out_of_memory_error() from error
        raise TenshotError(
            f"“{name}” is damaged or is not a text encoder; "
            "choose a BERT-style model with a tokenizer and safetensors weights."
        ) from error
    with using(chosen.name):
        if intent_aware and (adapter := find_adapter(encoder.network, "intents")):
            other_tensors = merge_adapter(encoder.network, adapter)
            encoder.activation_ranges = other_tensors[ACTIVATION_RANGES].numpy()
    return encoder


def encoder_for(recipe: Recipe, device: str = "auto", report: Report = silent) -> Encoder:
    return load_encoder(recipe.encoder, device, report, intent_aware=recipe.intent_aware)
