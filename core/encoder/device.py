"""Where the encoder runs, and in which precision it trains."""

import shutil
import subprocess
from dataclasses import dataclass
from typing import Any

import torch
from numpy.typing import NDArray

from ..errors import TenshotError

CUDA_INDEX = "https://download.pytorch.org/whl/cu130"


@dataclass(frozen=True)
class Device:
    name: str
    label: str
    # Emulated bfloat16 is several times slower than float32, so only native support counts.
    bfloat16: bool = False
    advice: str | None = None


def choose_device(requested: str = "auto") -> Device:
    """Take the named device or, for `auto`, the first of CUDA, MPS and CPU."""
    devices = _available_devices()
    name = requested.strip().lower()
    if name == "auto":
        return next(iter(devices.values()))
    if device := devices.get("cuda:0" if name == "cuda" else name):
        return device
    if name.startswith("cuda") and (advice := devices["cpu"].advice):
        raise TenshotError(advice)
    raise TenshotError(
        f"This computer has no device “{requested}”; choose auto or {' or '.join(devices)}."
    )


def beside(other: Any, array: NDArray[Any]) -> torch.Tensor:
    """The array as a tensor on the same device, without waiting for a GPU to be idle."""
    return torch.from_numpy(array).to(other.device, non_blocking=other.device.type == "cuda")


def is_out_of_memory(error: RuntimeError) -> bool:
    # Only CUDA has an exception class for it.
    phrases = ("out of memory", "can't allocate memory", "not enough memory")
    return isinstance(error, torch.OutOfMemoryError) or any(p in str(error) for p in phrases)


def out_of_memory_error() -> TenshotError:
    return TenshotError(
        "The device ran out of memory even with the smallest batch; "
        "close other programs, or choose the fast preset or the cpu device."
    )


def _available_devices() -> dict[str, Device]:
    devices = []
    for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0):
        major, _ = torch.cuda.get_device_capability(index)
        devices.append(Device(f"cuda:{index}", torch.cuda.get_device_name(index), major >= 8))
    advice = None if devices else _unused_card_advice()
    if torch.backends.mps.is_available():
        devices.append(Device("mps", "Apple GPU"))
    features = torch.cpu.get_capabilities()
    bfloat16 = bool(features.get("avx512_bf16") or features.get("amx_bf16"))
    threads = torch.get_num_threads()
    devices.append(Device("cpu", f"CPU ({threads} thread{'s' * (threads > 1)})", bfloat16, advice))
    return {device.name: device for device in devices}


def _unused_card_advice() -> str | None:
    program = shutil.which("nvidia-smi")
    if not program:
        return None
    try:
        listing = subprocess.run([program, "-L"], capture_output=True, timeout=5, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return None
    if not listing.stdout.startswith(b"GPU"):
        return None
    version = torch.__version__.split("+")[0]
    remedy = "update the NVIDIA driver, and if that is not enough " if torch.version.cuda else ""
    return (
        f"This computer has an NVIDIA card that PyTorch cannot use; {remedy}run this in Tenshot's "
        f"environment: python -m pip install --force-reinstall torch=={version} "
        f"--index-url {CUDA_INDEX}"
    )
