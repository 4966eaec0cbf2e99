"""Every shipped adapter fits its encoder. Only the default encoder is downloaded."""

import hashlib
import json
import re

import pytest
from safetensors import safe_open
from safetensors.torch import load_file

from assets.pretraining.intents import data_files
from assets.pretraining.train_adapter import RECIPES
from core.encoder.adapters import FOLDER, find_adapter, merge_adapter
from core.encoder.download import fetch_encoder
from core.encoder.pretrained import read_preset
from core.encoder.roles import TAGS
from core.graph.bert import NAMES
from core.graph.int8 import ACTIVATION_RANGES
from core.recipe import Recipe
from core.text.segments import TAGGER_FILE

# Each adapter's architecture, width and number of layers.
ENCODERS = {
    "intents-minilm": ("bert", 384, 6),
    "intents-mpnet": ("mpnet", 768, 12),
    "intents-multilingual-minilm": ("bert", 384, 12),
    "intents-multilingual-mpnet": ("xlm-roberta", 768, 12),
    "roles-minilm": ("bert", 384, 6),
}


def base_checksum(name):
    with safe_open(FOLDER / f"{name}.safetensors", "pt") as stored:
        return stored.metadata()["base"]


def test_every_adapter_is_listed_and_each_encoder_has_one_for_intents():
    assert {path.stem for path in FOLDER.iterdir()} == {*ENCODERS, TAGGER_FILE.stem}
    checksums = [base_checksum(name) for name in ENCODERS if name.startswith("intents")]
    assert len(set(checksums)) == len(checksums)
    assert all(re.fullmatch("[0-9a-f]{8}", checksum) for checksum in checksums)


@pytest.mark.parametrize("name", ENCODERS)
def test_an_adapter_has_the_names_and_shapes_of_its_encoder(name):
    kind, width, layers = ENCODERS[name]
    attention = [*NAMES[kind].inputs, NAMES[kind].output]
    shapes = {f"attention.{part}": (width, width) for part in attention}
    shapes |= {"intermediate.dense": (4 * width, width), "output.dense": (width, 4 * width)}
    tensors = load_file(FOLDER / f"{name}.safetensors")
    assert all(tensor.isfinite().all() for tensor in tensors.values())
    changed = [key.removesuffix(".up") for key in tensors if key.endswith(".up")]
    assert changed
    for key in changed:
        layer, part = re.fullmatch(r"encoder\.layer\.(\d+)\.(.+)", key).groups()
        up, down = tensors.pop(f"{key}.up"), tensors.pop(f"{key}.down")
        assert int(layer) < layers and up.shape[1] == len(down)
        assert (len(up), down.shape[1]) == shapes[part]
    for_roles = {"weight": (len(TAGS), width), "bias": (len(TAGS),)}
    for_intents = {ACTIVATION_RANGES: (layers * 7 * width,)}
    expected = for_intents if name.startswith("intents") else for_roles
    assert {key: tensor.shape for key, tensor in tensors.items()} == expected


@pytest.mark.parametrize("purpose", ["intents", "roles"])
def test_the_default_encoder_finds_its_adapter_only_while_it_is_unchanged(purpose):
    network = read_preset(fetch_encoder(Recipe.encoder)).network
    merge_adapter(network, find_adapter(network, purpose))
    assert find_adapter(network, purpose) is None


def test_the_default_adapter_records_the_recipe_and_the_data_that_are_here(shared):
    with safe_open(FOLDER / "intents-minilm.safetensors", "pt") as stored:
        record = stored.metadata()
    assert re.fullmatch("[0-9a-f]{12}", record["commit"])
    assert json.loads(record["recipe"]) == RECIPES["minilm"]._asdict()
    hashes = [hashlib.sha256(file.read_bytes()).hexdigest() for file in data_files(shared)]
    assert list(json.loads(record["data"]).values()) == hashes
