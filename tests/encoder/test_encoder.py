import json
import os
import re
import shutil
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

from core import TenshotError
from core.encoder.device import choose_device, using
from core.encoder.download import fetch_encoder
from core.encoder.encoder import Encoder, load_encoder
from core.encoder.modules import Modules
from core.encoder.pretrained import read_any, read_preset
from core.graph.bert import NAMES
from core.model.tokens import FIRST_POSITION
from core.recipe import Recipe

TEXTS = ["hi", "", "where is the nearest branch of your shop?", "a b c", "thanks " * 300]


def one_at_a_time(encoder):
    with torch.inference_mode():
        states = [
            encoder.network(torch.tensor([t])).last_hidden_state
            for t in encoder.tokens.split(TEXTS)
        ]
    return torch.nn.functional.normalize(torch.cat([state.mean(1) for state in states])).numpy()


def test_a_preset_reads_as_transformers_does():
    folder = fetch_encoder(Recipe.encoder)
    own, theirs = (
        Encoder(read(folder), choose_device("cpu"), Modules()) for read in (read_preset, read_any)
    )
    assert own.tokens.split(TEXTS) == theirs.tokens.split(TEXTS)
    np.testing.assert_allclose(own.encode(TEXTS), one_at_a_time(theirs), atol=1e-5)


@pytest.mark.parametrize("kind", [*FIRST_POSITION, "electra"])
def test_every_architecture_gives_the_vectors_it_would_alone(kind, tokenizer, tmp_path):
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokenizer), initializer_range=0.3, **sizes
    )
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    other = load_encoder(str(tmp_path), "cpu")
    readers = [other]
    if kind in NAMES:  # which also run on ONNX Runtime, and as a preset does
        readers += [other.without_torch(), Encoder(read_preset(tmp_path), other.device, Modules())]
    for reader in readers:
        np.testing.assert_allclose(reader.encode(TEXTS), one_at_a_time(other), atol=1e-5)


def test_encoding_shrinks_its_batch_when_memory_runs_out(encoder, monkeypatch):
    expected, embed = encoder.encode(TEXTS), encoder.embed

    def cramped(texts):
        if len(texts) > 1:
            raise RuntimeError("MPS backend out of memory")
        return embed(texts)

    monkeypatch.setattr(encoder, "embed", cramped)
    np.testing.assert_allclose(encoder.encode(TEXTS), expected, atol=1e-5)


def test_a_cached_encoder_never_touches_the_network(encoder, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *a, **k: attempts.append(a) or [])
    assert load_encoder(Recipe.encoder).encode([]).shape == (0, 384)
    assert not attempts


def test_a_folder_that_is_no_encoder_is_a_clear_error(tmp_path):
    with pytest.raises(TenshotError, match="no safetensors"):
        load_encoder(str(tmp_path))
    (tmp_path / "model.safetensors").write_text("junk")
    with pytest.raises(TenshotError, match="damaged"):
        load_encoder(str(tmp_path))


def test_cuda_comes_first_and_only_recent_cards_mix_precision(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda index: "Card")
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda index: [(8, 6), (6, 1)][index])
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch, "ones", lambda *shape, device: torch.zeros(shape))
    assert (choose_device().name, choose_device().bfloat16) == ("cuda:0", True)
    assert not choose_device("cuda:1").bfloat16
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert choose_device().name == "mps"


@pytest.mark.parametrize(
    ("error", "message"),
    [
        ("CUDA error: no kernel image is available\nMore", r"Old card \(CUDA error.*available\)"),
        ("CUDA error: out of memory", "Old card has no free memory"),
    ],
)
def test_a_card_that_cannot_compute_gives_way_to_the_cpu(error, message, monkeypatch):
    def fail(*shape, device):
        raise RuntimeError(error)

    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda index: "Old card")
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda index: (6, 1))
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch, "ones", fail)
    assert choose_device().name == "cpu"
    assert re.search(f"{message}, so Tenshot uses CPU", choose_device().advice)
    with pytest.raises(TenshotError, match=message):
        choose_device("cuda")


def test_a_gpu_has_one_thread_at_a_time_and_the_cpu_any_number():
    def work(device):
        with using(device):
            return device

    with ThreadPoolExecutor(2) as threads:
        with using("mps"):
            waiting = threads.submit(work, "mps")
            assert threads.submit(work, "cpu").result(10) == "cpu"
            assert not wait([waiting], 0.1).done
        assert waiting.result(10) == "mps"


def test_training_and_predicting_work_on_another_device(tmp_path):
    """In a process of its own, as torch cannot forget a device."""
    script = Path(__file__).with_name("fake_device.py")
    environment = os.environ | {"PYTHONPATH": str(script.parents[2])}
    result = subprocess.run(
        [sys.executable, script, tmp_path], env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="stands in for nvidia-smi with a shell script")
def test_an_unused_nvidia_card_gets_the_command_that_fixes_it(tmp_path, monkeypatch):
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 'GPU 0: Card'\n")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert "pip install" in choose_device("cpu").advice
    with pytest.raises(TenshotError, match="NVIDIA card"):
        choose_device("cuda")


def test_an_encoders_folder_cannot_run_code(small_encoder, tmp_path):
    folder = shutil.copytree(small_encoder, tmp_path / "encoder")
    (folder / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    config["auto_map"] = {"AutoModel": "custom.Model", "AutoConfig": "custom.Config"}
    (folder / "config.json").write_text(json.dumps(config))
    assert load_encoder(str(folder)).encode([]).shape == (0, 384)
    assert not (tmp_path / "ran").exists()
