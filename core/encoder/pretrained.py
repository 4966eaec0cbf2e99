"""Read a folder's network and tokenizer: a preset's directly, and any other through transformers."""

import json
import re
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file

from ..graph.trained import WEIGHTS, Settings
from .bert import Bert
from .modules import UnusableEncoderError

_loading = threading.Lock()  # transformers changes global state while it loads


class Pretrained(NamedTuple):
    network: Any  # on the processor
    settings: Settings


def read_preset(folder: Path) -> Pretrained:
    settings = Settings(folder)
    return Pretrained(Bert(settings.config, load_file(folder / WEIGHTS)), settings)


def read_any(folder: Path) -> Pretrained:
    with _loading:
        import transformers  # a second thread importing it at once would get an empty module

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        config = transformers.AutoConfig.for_model(**_plain_config(folder))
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
    with TemporaryDirectory() as scratch:  # transformers writes old formats in today's
        tokenizer.save_pretrained(scratch)
        network.config.save_pretrained(scratch)
        return Pretrained(network, Settings(Path(scratch)))


def _plain_config(folder: Path) -> dict[str, Any]:
    """Return the model's settings, without any that could make transformers fetch or run other code."""
    stored = json.loads((folder / "config.json").read_bytes())
    risky = re.compile("^_|auto_map|implementation|quantization|transformers_weights")
    return {name: value for name, value in stored.items() if not risky.search(name)}
