"""A pretrained transformer that turns each text into one vector."""

import json
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from copy import copy, deepcopy
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer
from torch.nn.functional import normalize

from ..errors import TenshotError
from ..model.span_tagger import Passage
from ..model.tokens import PADDING, Layout, Tokenised, Tokens, batch_end
from ..model.word_states import read_words
from ..progress import Progress, Report, silent
from ..recipe import Recipe
from ..vectors import Vectors
from .adapters import find_adapter, merge_adapter
from .device import Device, beside, choose_device, is_out_of_memory, out_of_memory_error, using
from .download import REVISIONS, fetch_encoder
from .modules import Modules, UnusableEncoderError, read_modules
from .readout import Readout

READING = "Reading texts"
MAX_TOKENS = 128
TOKENS_PER_BATCH = {"cpu": 2048, "mps": 8192, "cuda": 16384}
# Architectures known to give the same vectors from packed rows, and where their positions start.
FIRST_POSITION = {"bert": 0, "distilbert": 0, "mpnet": 2, "roberta": 2, "xlm-roberta": 2}

_loading = threading.Lock()  # transformers changes global state while it loads


class Encoder:
    kind = "trained"

    def __init__(self, folder: Path, device: Device, modules: Modules | None = None) -> None:
        """Without `modules`, it takes those that the folder describes."""
        self.device = device
        self.tokenizer, self.network = _read_pretrained(folder)
        tokenizer = Tokenizer.from_str(self.tokenizer.backend_tokenizer.to_str())
        tokenizer.no_padding()
        self.modules = modules or read_modules(folder, tokenizer)
        self.first_position = FIRST_POSITION.get(self.network.config.model_type)
        self.tokens = Tokens(
            tokenizer,
            min(MAX_TOKENS, self.tokenizer.model_max_length),
            self.tokenizer.pad_token_id or 0,
            packed=self.first_position is not None,
            style=self.modules.style,
        )
        self.readout = Readout()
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
        return [beside(self.network, part) for part in self.tokens.lay_out(texts)]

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
                rows = [beside(self.network, part) for part in layout]
                return self.embed_with_states(*rows)[1].cpu().numpy()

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
        output = self.network(input_ids=tokens, output_hidden_states=all_layers, **inputs)
        layers = output.hidden_states if all_layers else [output.last_hidden_state]
        return [layer.flatten(0, 1) for layer in layers]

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
        getattr(self.network, "embeddings", self.network.get_input_embeddings()).requires_grad_(
            False
        )
        every = [*self.network.parameters(), *self.modules.dense.parameters()]
        return [weights for weights in every if weights.requires_grad]

    def save(self, folder: Path) -> dict[str, Any]:
        self.tokenizer.save_pretrained(folder)
        with using(self.device.name):
            weights = {name: tensor.cpu() for name, tensor in self.network.state_dict().items()}
            stored = self.readout.arrays() | self.modules.stored()
        self.network.save_pretrained(folder, state_dict=weights)
        return stored

    @classmethod
    def restore(cls, folder: Path, stored: dict[str, Any], device: str) -> Self:
        encoder = cls(folder, choose_device(device), Modules.restore(stored))
        readout = encoder.new_readout(Recipe.from_dict(stored["recipe"]))
        with using(encoder.device.name):
            encoder.readout = readout.restored(stored)
        return encoder

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = copy(self)
        with using(self.device.name):
            vars(other).update(deepcopy(vars(self), memo))
        return other


def _read_pretrained(folder: Path) -> tuple[Any, Any]:
    """The tokenizer and the network, on the processor."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with _loading:
        config = _plain_config(folder)
        if type(config) in transformers.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING:
            raise UnusableEncoderError(
                f"is an encoder-decoder model ({config.model_type}), which Tenshot cannot run"
            )
        options = {"config": config, "local_files_only": True, "trust_remote_code": False}
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **options)
        network, loading = transformers.AutoModel.from_pretrained(
            folder,
            use_safetensors=True,
            dtype=torch.float32,
            # Fused attention gains nothing on short texts, and its GPU gradients are not repeatable.
            attn_implementation="eager",
            output_loading_info=True,
            **options,
        )
    # transformers makes up what a folder lacks: a vocabulary of special tokens, or random weights.
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise UnusableEncoderError("has no tokenizer")
    if missing := sorted(key for key in loading["missing_keys"] if not key.startswith("pooler.")):
        raise UnusableEncoderError(f"lacks {len(missing)} of its weights, such as {missing[0]}")
    # The pooler is never used, and a random one would make saved files differ.
    if getattr(network, "pooler", None) is not None:
        network.pooler = None
    return tokenizer, network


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
        # The presets' settings and calibration were chosen on lower-case text.
        encoder = Encoder(folder, chosen, Modules() if name in REVISIONS else None)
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
            merge_adapter(encoder.network, adapter)
    return encoder


def encoder_for(recipe: Recipe, device: str = "auto", report: Report = silent) -> Encoder:
    return load_encoder(recipe.encoder, device, report, intent_aware=recipe.intent_aware)
