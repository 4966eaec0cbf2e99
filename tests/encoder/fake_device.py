"""Train, save, load and predict on a device that computes on the CPU but is as strict as a GPU."""

import string
import sys
from copy import deepcopy
from pathlib import Path

import numpy as np
import torch
import transformers
from torch.utils import backend_registration
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from core import Example, load
from core.encoder import device as devices
from core.encoder.encoder import TOKENS_PER_BATCH, Encoder
from core.encoder.modules import Modules
from core.encoder.pretrained import read_any, read_preset
from core.model.tokens import Style
from core.recipe import make_recipe
from core.training.pipeline import fit

aten = torch.ops.aten
TRANSFERS = (aten._to_copy, aten.to, aten.copy_, aten._has_compatible_shallow_copy_type)


class Backend(backend_registration._DummyBackendModule):
    def get_amp_supported_dtype(self):
        return [torch.bfloat16]


class OnDevice(torch.Tensor):
    @staticmethod
    def __new__(cls, held):
        with torch.inference_mode(False):
            tensor = cls._make_wrapper_subclass(
                cls, held.shape, held.stride(), dtype=held.dtype, device="fake:0"
            )
        tensor.held = held
        return tensor

    __torch_function__ = torch._C._disabled_torch_function_impl

    @classmethod
    def __torch_dispatch__(cls, operation, types, args, kwargs=None):
        return run(operation, args, kwargs or {})

    def tolist(self):
        return self.cpu().tolist()


class Factories(TorchDispatchMode):
    """Also sees the operations that put a first tensor on the device."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        return run(operation, args, kwargs or {})


def run(operation, args, kwargs):
    tensors = [one for one in tree_leaves((args, kwargs)) if isinstance(one, torch.Tensor)]
    there = [one for one in tensors if isinstance(one, OnDevice)]
    named = [one for one in (*args, *kwargs.values()) if isinstance(one, torch.device)]
    stays = named[0].type == "fake" if named else bool(there)
    if not there and not stays:
        return operation(*args, **kwargs)
    if operation.overloadpacket not in TRANSFERS:
        assert all(isinstance(one, OnDevice) or not one.dim() for one in tensors), operation
    if operation.overloadpacket is not aten.detach:  # which computes nothing
        assert devices._gpu._is_owned(), f"{operation} could run beside another thread's work"
        assert torch.are_deterministic_algorithms_enabled(), operation
    inputs = tree_map_only(OnDevice, lambda one: one.held, (args, kwargs))
    held_args, held_kwargs = tree_map_only(torch.device, lambda _: torch.device("cpu"), inputs)
    result = operation(*held_args, **held_kwargs)
    if operation._schema.is_mutable and isinstance(result, torch.Tensor):
        return kwargs.get("out", args[0])
    return tree_map_only(torch.Tensor, OnDevice, result) if stays else result


def tiny_encoder(folder):
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    vocabulary = {token: n for n, token in enumerate(["[PAD]", "[UNK]", *letters])}
    transformers.BertTokenizer(vocabulary).save_pretrained(folder)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=64, num_hidden_layers=1, **sizes)
    transformers.BertModel(config).save_pretrained(folder)


def confidences(model):
    return [answer.confidences for answer in model.predict(["a tea", "go home"])]


def main(folder):
    backend_registration._setup_privateuseone_for_python_backend("fake", Backend())
    available = {name: devices.Device(name, name) for name in ("fake", "cpu")}
    devices._available_devices = lambda: available
    TOKENS_PER_BATCH["fake"] = TOKENS_PER_BATCH["cuda"]
    tiny_encoder(folder / "encoder")
    texts = {"drink": ["tea", "hot tea", "a coffee"], "leave": ["bye", "go away", "see you"]}
    examples = [Example(text, intent) for intent in texts for text in texts[intent]]
    common = {"steps": 3, "augmenter": "permutation", "variants": 1, "pooling": "all-layers"}
    for recipe in (
        make_recipe("fast", **common),
        make_recipe("paper", negatives="semi-hard", schedule="competence-loss", **common),
    ):
        torch.manual_seed(0)
        dense = torch.nn.Sequential(torch.nn.Linear(8, 6), torch.nn.Tanh())
        encoder = Encoder(
            read_any(folder / "encoder"), available["cpu"], Modules(Style(), deepcopy(dense))
        )
        expected = confidences(fit(encoder, examples, recipe).classifier)
        with Factories(), torch.autograd.set_multithreading_enabled(False):
            encoder = Encoder(
                read_preset(folder / "encoder"), devices.choose_device(), Modules(Style(), dense)
            )
            model = fit(encoder, examples, recipe).classifier
            assert len(encoder.readout.layer_weights) == 2
            model.save(folder / "model")
            loaded = load(folder / "model", "fake")
            assert loaded.encoder.network.device.type == "fake"
            for one in (model, loaded):
                np.testing.assert_allclose(confidences(one), expected, atol=0.01)
    assert not torch.are_deterministic_algorithms_enabled()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
