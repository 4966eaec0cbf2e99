"""Choose where the encoder runs, and in which precision it trains."""

import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import torch
from numpy.typing import NDArray

from ..errors import TenshotError

CUDA_INDEX = "https://download.pytorch.org/whl/cu130"

_gpu = threading.RLock()


@dataclass(frozen=True)
class Device:
    name: str
    label: str
    # Emulated bfloat16 is several times slower than float32, so only native support counts.
    bfloat16: bool = False
    advice: str | None = None


class Failure(NamedTuple):
    cause: str
    remedy: str


def choose_device(requested: str = "auto") -> Device:
    """Take the named device or, for `auto`, the first of CUDA, MPS and CPU that works."""
    devices = _available_devices()
    name = requested.strip().lower()
    if name == "auto":
        return _first_working(list(devices.values()))
    if device := devices.get("cuda:0" if name == "cuda" else name):
        if failure := _failure(device):
            raise TenshotError(f"{failure.cause}; choose the cpu device, or {failure.remedy}.")
        return device
    if name.startswith("cuda") and (advice := devices["cpu"].advice):
        raise TenshotError(advice)
    raise TenshotError(
        f"This computer has no device “{requested}”; choose auto or {' or '.join(devices)}."
    )


@contextmanager
def using(device: str | torch.device) -> Iterator[None]:
    """Surround all work on a device, so that a GPU has one thread at a time and repeats itself.

    MPS is not thread-safe. On CUDA, the gradients of indexing are summed in a varying order
    unless torch is told otherwise, by a switch that all threads share.
    """
    if str(device) == "cpu":
        yield
        return
    with _gpu:
        mode = torch.get_deterministic_debug_mode()
        if not str(device).startswith("mps"):  # which has no such kernels, and would only warn
            torch.set_deterministic_debug_mode(mode or "warn")
        try:
            yield
        finally:
            torch.set_deterministic_debug_mode(mode)


def beside(other: Any, array: NDArray[Any]) -> torch.Tensor:
    """Return the array as a tensor on `other`'s device, without waiting for a GPU to be idle."""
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


def _first_working(devices: list[Device]) -> Device:
    first, *others = devices
    if not (failure := _failure(first)):
        return first
    chosen = _first_working(others)
    advice = f"{failure.cause}, so Tenshot uses {chosen.label}; {failure.remedy}."
    return replace(chosen, advice=advice)


def _failure(device: Device) -> Failure | None:
    """Return why a GPU cannot compute, if it cannot. torch lists cards that it has no kernels for."""
    if device.name == "cpu":
        return None
    try:
        with using(device.name):
            ones = torch.ones(2, 2, device=device.name)
            (ones @ ones).sum().item()
    except RuntimeError as error:
        if is_out_of_memory(error):
            return Failure(f"{device.label} has no free memory", "close the programs that use it")
        reason = str(error).partition("\n")[0]
        return Failure(
            f"PyTorch cannot run on {device.label} ({reason})",
            "install a build of PyTorch that supports it, from pytorch.org",
        )
    return None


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
