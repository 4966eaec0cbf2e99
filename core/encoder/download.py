"""Find an encoder's files: a local folder, the Hugging Face cache, or the hub as a last resort."""

import io
import logging
from contextlib import suppress
from pathlib import Path
from typing import Any

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
from tqdm import tqdm

from ..errors import TenshotError
from ..progress import Progress, Report, silent

# Repositories often hold the same weights in five formats; these are the files that get loaded.
NEEDED_FILES = [
    "config.json",
    "model*.safetensors*",
    "tokenizer*",
    "*_tokens*.json",
    "vocab.*",
    "merges.txt",
    "s*piece*.model",
]
MEGABYTE = 1_000_000


def fetch_encoder(name: str, report: Report = silent) -> Path:
    local = Path(name).expanduser()
    if local.is_dir():
        return _with_weights(name, local)
    with suppress(OSError, HFValidationError):
        cached = Path(snapshot_download(name, allow_patterns=NEEDED_FILES, local_files_only=True))
        return _with_weights(name, cached)
    return _with_weights(name, _download(name, report))


def _with_weights(name: str, folder: Path) -> Path:
    if not any(folder.glob("*.safetensors")):
        raise TenshotError(f"“{name}” has no safetensors weights; choose an encoder that has.")
    return folder


def _download(name: str, report: Report) -> Path:
    task = f"Downloading {name.rpartition('/')[2]}, once only"

    class Bar(tqdm):  # type: ignore[misc]
        monitor_interval = 0  # or its thread would go on reporting after the download

        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def refresh(self, *args: Any, **options: Any) -> None:
            if self.unit == "B" and (self.total or 0) > 5 * MEGABYTE:
                report(Progress(task, int(self.n // MEGABYTE), int(self.total // MEGABYTE)))

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    report(Progress(task))
    try:
        return Path(snapshot_download(name, allow_patterns=NEEDED_FILES, tqdm_class=Bar))
    except (HFValidationError, RepositoryNotFoundError) as error:
        raise TenshotError(
            f"“{name}” is neither a folder nor a public model on Hugging Face; check the name, "
            "which looks like sentence-transformers/all-MiniLM-L6-v2."
        ) from error
    except Exception as error:  # network, proxy and disk failures share no base class
        raise TenshotError(
            f"The encoder “{name}” could not be downloaded; check its name, the internet "
            "connection and the free disk space, or give a local folder as the encoder."
        ) from error
