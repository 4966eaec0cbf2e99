"""A pretrained transformer that turns each text into one vector."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy, deepcopy
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import normalize

from ..errors import TenshotError
from ..graph.bert import Network, encoder_graph, is_bert_like
from ..graph.int8 import ACTIVATION_RANGES, quantise
from ..graph.trained import TrainedEncoder
from ..model.span_tagger import Passage
from ..model.tokens import FIRST_POSITION, MAX_TOKENS, PADDING, Layout, Tokenised, Tokens, batch_end
from ..model.word_states import read_words
from ..progress import Progress, Report, silent
from ..recipe import EVERYDAY_ENCODERS, Recipe
from ..vectors import Encode, Vectors
from .adapters import find_adapter, merge_adapter
from .bert import Bert
from .device import Device, beside, choose_device, is_out_of_memory, out_of_memory_error, using
from .download import REVISIONS, fetch_encoder
from .modules import Modules, UnusableEncoderError, read_modules
from .pretrained import Pretrained, read_any, read_preset
from .readout import Readout

READING = "Reading texts"
TOKENS_PER_BATCH = {"cpu": 2048, "mps": 8192, "cuda": 16384}


class Encoder:
    kind = "trained"

    def __init__(self, pretrained: Pretrained, device: Device, modules: Modules) -> None:
        self.device, self.modules = device, modules
        self.network, self.config = pretrained.network, pretrained.config
        self._save_settings = pretrained.save_settings
        self.first_position = FIRST_POSITION.get(self.config["model_type"])
        self.tokens = Tokens(
            pretrained.tokenizer,
            min(MAX_TOKENS, pretrained.max_tokens),
            pretrained.pad_token,
            packed=self.first_position is not None,
            style=modules.style,
        )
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
        """For training: bfloat16 products, where the device has them."""
        return torch.autocast(
            torch.device(self.device.name).type, torch.bfloat16, self.device.bfloat16
        )

    def embed(self, texts: Tokenised) -> torch.Tensor:
        """Unit vectors for one batch, keeping gradients."""
        return self.embed_rows(*self.rows(texts))

    def encode(self, texts: Sequence[str], report: Report = silent, task: str = READING) -> Vectors:
        """Unit vectors for any number of texts, in float32."""
        return self._in_batches(self.embed, texts, report, task)

    def pooled(self, texts: Sequence[str], *, all_layers: bool = False) -> Vectors:
        """Each text's pooled tokens, before any readout: (texts, layers, width)."""

        def pool(batch: Tokenised) -> torch.Tensor:
            return self._pool(self.rows(batch), all_layers=all_layers)

        return self._in_batches(pool, texts, silent, READING)

    def rows(self, texts: Tokenised) -> list[torch.Tensor]:
        """A batch's `Layout`, on the device."""
        return [self._on_device(part) for part in self.tokens.lay_out(texts)]

    def embed_rows(self, *rows: torch.Tensor) -> torch.Tensor:
        """Unit vectors from a `Layout` as tensors, which is the form that an export traces."""
        return self._read_out(self._pool(rows, all_layers=self.readout.layer_logits is not None))

    def embed_with_states(self, *rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Like `embed_rows`, and each token's first, middle and last state, side by side."""
        layers = self.token_states(rows, all_layers=True)
        read = layers[-1:] if self.readout.layer_logits is None else layers
        states = torch.cat([layers[0], layers[len(layers) // 2], layers[-1]], dim=1)
        return self._read_out(self._pool_layers(read, rows[-1])), states

    def word_states(self, passages: Sequence[Passage]) -> Iterator[Vectors]:
        def read(layout: Layout) -> Vectors:
            with using(self.device.name), torch.inference_mode():
                rows = [self._on_device(part) for part in layout]
                return self.embed_with_states(*rows)[1].float().cpu().numpy()

        return read_words(passages, self.tokens, read)

    def token_states(
        self, rows: Sequence[torch.Tensor], *, all_layers: bool = False
    ) -> list[torch.Tensor]:
        """For each layer: (rows × width of the layout, width of the network)."""
        tokens, positions, owners, _ = rows
        if self.first_position is None:
            inputs = {"attention_mask": (owners != PADDING).long()}
        else:
            apart = owners[:, None, :, None] != owners[:, None, None, :]  # (rows, 1, width, width)
            inputs = {
                "attention_mask": apart.float() * -1e9,
                "position_ids": positions + self.first_position,
            }
        if isinstance(self.network, Bert):
            layers = self.network(tokens, **inputs)[0 if all_layers else -1 :]
        else:
            output = self.network(input_ids=tokens, output_hidden_states=all_layers, **inputs)
            layers = output.hidden_states if all_layers else [output.last_hidden_state]
        return [layer.flatten(0, 1) for layer in layers]

    def _on_device(self, array: NDArray[Any]) -> torch.Tensor:
        return beside(next(self.network.parameters()), array)

    def _pool(self, rows: Sequence[torch.Tensor], *, all_layers: bool) -> torch.Tensor:
        return self._pool_layers(self.token_states(rows, all_layers=all_layers), rows[-1])

    def _read_out(self, pooled: torch.Tensor) -> torch.Tensor:
        with torch.autocast(pooled.device.type, enabled=False):
            return normalize(self.readout(pooled))

    def _pool_layers(self, layers: list[torch.Tensor], shares: torch.Tensor) -> torch.Tensor:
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
        """The weights to tune. The word table stays fixed: it is half the weights and barely moves."""
        self.network.requires_grad_(True)
        tables = getattr(self.network, "embeddings", None) or self.network.get_input_embeddings()
        tables.requires_grad_(False)
        every = [*self.network.parameters(), *self.modules.dense.parameters()]
        return [weights for weights in every if weights.requires_grad]

    def save(self, folder: Path) -> dict[str, Any]:
        if twin := self.without_torch():
            return twin.save(folder)
        self._save_settings(folder)
        weights, stored = self._parts()
        self.network.save_pretrained(folder, state_dict=weights)
        return stored

    def without_torch(self) -> TrainedEncoder | None:
        """The same encoder on ONNX Runtime, if it is like BERT. They may share their weights."""
        if not is_bert_like(self.config):
            return None
        weights, stored = self._parts()
        arrays = {name: tensor.numpy() for name, tensor in weights.items()}
        network = Network(self.config, arrays, stored)
        return TrainedEncoder(network, self.tokens, self._save_settings)

    def in_int8(self) -> Encode | None:
        """A faster and rougher `encode`, on a processor and where the ranges are known."""
        if (
            self.device.name != "cpu"
            or self.activation_ranges is None
            or not (twin := self.without_torch())
        ):
            return None
        graph = quantise(encoder_graph(twin.network, with_states=False), self.activation_ranges)
        return graph.reader(self.tokens).encode

    def _parts(self) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
        """The network's weights, and all else that a saved model keeps of it."""
        with using(self.device.name):
            weights = {name: tensor.cpu() for name, tensor in self.network.state_dict().items()}
            stored = self.readout.arrays() | self.modules.stored()
        return weights, stored | (
            {} if self.activation_ranges is None else {ACTIVATION_RANGES: self.activation_ranges}
        )

    @classmethod
    def restore(cls, folder: Path, stored: dict[str, Any], device: str) -> Self:
        encoder = cls(read_any(folder), choose_device(device), Modules.restore(stored))
        encoder.activation_ranges = stored.get(ACTIVATION_RANGES)
        readout = encoder.new_readout(Recipe.from_dict(stored["recipe"]))
        with using(encoder.device.name):
            encoder.readout = readout.restored(stored)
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
        pretrained.tokenizer.no_padding()
        # The presets' settings and calibration were chosen on lower-case text.
        modules = Modules() if name in REVISIONS else read_modules(folder, pretrained.tokenizer)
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
            encoder.activation_ranges = merge_adapter(encoder.network, adapter)[
                ACTIVATION_RANGES
            ].numpy()
    return encoder


def encoder_for(recipe: Recipe, device: str = "auto", report: Report = silent) -> Encoder:
    return load_encoder(recipe.encoder, device, report, intent_aware=recipe.intent_aware)
