import json
import string

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file, save_file

from core import TenshotError, export, load, train
from core.encoder.download import REVISIONS
from core.encoder.encoder import load_encoder
from core.model.tokens import with_case_of
from core.vectors import unit

TEXTS = ["Tell US about us", "hi", "a Latte to go"]
REFERENCE = {  # from the states of one text's pooled tokens, and their positions counted from 1
    "cls": lambda states, positions: states[0],
    "lasttoken": lambda states, positions: states[-1],
    "mean": lambda states, positions: states.mean(0),
    "mean_sqrt_len_tokens": lambda states, positions: states.sum(0) / len(states) ** 0.5,
    "weightedmean": lambda states, positions: positions @ states / positions.sum(),
}


def write(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content))


def list_modules(folder, *kinds):
    modules = [
        {"path": f"{n}_{kind}" if n else "", "type": f"sentence_transformers.models.{kind}"}
        for n, kind in enumerate(["Transformer", *kinds])
    ]
    write(folder / "modules.json", modules)


@pytest.fixture
def plain_folder(tmp_path):
    """A tiny cased BERT, with a token for each letter."""
    folder = tmp_path / "encoder"
    tokens = ["[PAD]", "[UNK]", *(a + b for a in ("", "##") for b in string.ascii_letters)]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    transformers.BertTokenizer(vocabulary, do_lower_case=False).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=128, num_hidden_layers=1, initializer_range=0.3, **sizes
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def folder(plain_folder):
    """The same as a sentence encoder: a prompt, the first token's state, and a Dense layer."""
    folder = plain_folder
    list_modules(folder, "Pooling", "Dense", "Normalize")
    prompts = {"prompts": {"query": "Ask ", "other": "no "}, "default_prompt_name": "query"}
    write(folder / "config_sentence_transformers.json", prompts)
    flags = {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}
    write(folder / "1_Pooling/config.json", flags)
    activation = {"activation_function": "torch.nn.modules.activation.Tanh"}
    write(folder / "2_Dense/config.json", activation)
    weights = {"linear.weight": torch.randn(12, 16) / 4, "linear.bias": torch.randn(12) / 4}
    save_file(weights, folder / "2_Dense/model.safetensors")
    return folder


def reference(folder, encoder, pooling, skipped=0):
    dense, vectors = load_file(folder / "2_Dense/model.safetensors"), []
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    for text in TEXTS:
        with torch.inference_mode():
            tokens = tokenizer(f"Ask {text}", return_tensors="pt")
            [states] = encoder.network(**tokens).last_hidden_state
        pooled = REFERENCE[pooling](states[skipped:], torch.arange(skipped, len(states)) + 1.0)
        vectors.append((dense["linear.weight"] @ pooled + dense["linear.bias"]).tanh())
    return unit(torch.stack(vectors).numpy())


@pytest.mark.parametrize("pooling", REFERENCE)
@pytest.mark.parametrize("skipped", [0, 4])  # [CLS] and the prompt's three letters
def test_a_models_own_prompt_case_pooling_and_dense_layer_are_used(folder, pooling, skipped):
    settings = {"pooling_mode": pooling, "include_prompt": not skipped}
    write(folder / "1_Pooling/config.json", settings)
    encoder = load_encoder(str(folder), "cpu")
    expected = reference(folder, encoder, pooling, skipped)
    np.testing.assert_allclose(encoder.encode(TEXTS), expected, atol=1e-5)


def test_they_are_kept_by_saving_and_exporting(folder, coffee, tmp_path):
    frozen = train(coffee[:20], encoder=folder, steps=3, learning_rate=0.0, variants=0)
    expected = reference(folder, load_encoder(str(folder), "cpu"), "cls")
    np.testing.assert_allclose(frozen.read(TEXTS).main.vectors, expected, atol=1e-4)
    model = train(coffee[:20], encoder=folder, steps=3, learning_rate=0.01, variants=0)
    model.save(tmp_path / "saved")
    export(load(tmp_path / "saved"), tmp_path / "exported")
    for kind in ("saved", "exported"):
        vectors = load(tmp_path / kind).read(TEXTS).main.vectors
        np.testing.assert_allclose(vectors, model.read(TEXTS).main.vectors, atol=1e-4)


def reads_case(encoder):
    return not np.allclose(*encoder.encode(["HELLO", "hello"]), atol=1e-5)


def test_a_model_saved_without_a_style_reads_lower_case(plain_folder, coffee, tmp_path):
    train(coffee[:20], encoder=plain_folder, steps=3, variants=0).save(tmp_path / "saved")
    assert reads_case(load(tmp_path / "saved").encoder)
    manifest = json.loads((tmp_path / "saved/tenshot.json").read_text())
    del manifest["style"], manifest["dense"]
    write(tmp_path / "saved/tenshot.json", manifest)
    assert not reads_case(load(tmp_path / "saved").encoder)


def test_a_preset_or_a_model_that_asks_for_it_reads_lower_case(plain_folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(REVISIONS, str(plain_folder), "")
        assert not reads_case(load_encoder(str(plain_folder)))
    write(plain_folder / "sentence_bert_config.json", {"do_lower_case": True})
    assert not reads_case(load_encoder(str(plain_folder)))


def test_a_repaired_text_gets_its_case_back():
    assert with_case_of("Tell US abuot us!", "tell us about us") == "Tell US about us"


def add_a_layer(folder):
    config = json.loads((folder / "config.json").read_text())
    write(folder / "config.json", config | {"num_hidden_layers": 2})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (add_a_layer, "lacks 16 of its weights"),
        (lambda f: (f / "tokenizer.json").unlink(), "has no tokenizer"),
        (lambda f: write(f / "config.json", {"model_type": "t5"}), r"encoder-decoder model \(t5\)"),
        (lambda f: write(f / "1_Pooling/config.json", {"pooling_mode": "max"}), "max pooling"),
        (lambda f: (f / "2_Dense/model.safetensors").unlink(), "Dense layer without"),
        (lambda f: list_modules(f, "Pooling", "LayerNorm"), "cannot run, .*LayerNorm"),
    ],
)
def test_what_cannot_be_run_as_published_is_refused(folder, change, message):
    change(folder)
    with pytest.raises(TenshotError, match=message):
        load_encoder(str(folder))
