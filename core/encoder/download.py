"""Find an encoder's files: a local folder, the Hugging Face cache, or the hub as a last resort."""

import io
import logging
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any

from huggingface_hub import get_cached_repo_tree, snapshot_download
from huggingface_hub.errors import (
    CachedRepoTreeNotFoundError,
    GatedRepoError,
    HfHubHTTPError,
    HFValidationError,
    RepositoryNotFoundError,
)
from tqdm import tqdm

from ..errors import TenshotError
from ..progress import Progress, Report, silent

# The presets' encoders. An adapter fits only the very weights that it was trained on.
REVISIONS = {
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/all-mpnet-base-v2": "e8c3b32edf5434bc2275fc9bab85f82640a19130",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    "sentence-transformers/paraphrase-multilingual-mpnet-base-v2": "4328cf26390c98c5e3c738b4460a05b95f4911f5",
    "google-bert/bert-base-multilingual-cased": "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}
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
MODULE_FILES = [
    "modules.json",
    "config_sentence_transformers.json",
    "sentence_bert_config.json",
    "*_Pooling/config.json",
    "*_Dense/config.json",
    "*_Dense/model.safetensors",
]
MEGABYTE = 1_000_000


def fetch_encoder(name: str, report: Report = silent) -> Path:
    local = Path(name).expanduser()
    folder = local if local.is_dir() else _cached(name) or _download(name, report)
    if not _has_weights(folder):
        raise TenshotError(f"“{name}” has no safetensors weights; choose an encoder that has.")
    return folder


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("*.safetensors"))


def _snapshot(name: str, **options: Any) -> Path:
    files = NEEDED_FILES if name in REVISIONS else NEEDED_FILES + MODULE_FILES
    revision = REVISIONS.get(name)
    return Path(snapshot_download(name, revision=revision, allow_patterns=files, **options))


def _cached(name: str) -> Path | None:
    """Return the cached files, if all are there. Without their list, a part passes for the whole."""
    with suppress(OSError, HFValidationError, CachedRepoTreeNotFoundError):
        get_cached_repo_tree(name, revision=REVISIONS.get(name))
        return _snapshot(name, local_files_only=True)
    return None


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
        folder = _snapshot(name, tqdm_class=Bar)
    except Exception as error:  # network, proxy and disk failures share no base class
        raise TenshotError(_why_not_downloaded(name, error)) from error
    if not _has_weights(folder) and not _cached(name):  # out of reach, the hub gives what is cached
        raise TenshotError(_why_not_downloaded(name, None))
    return folder


def _why_not_downloaded(name: str, error: BaseException | None) -> str:
    if isinstance(error, GatedRepoError):
        return (
            f"“{name}” is a gated model; accept its terms on its Hugging Face page, "
            "then set HF_TOKEN to your access token."
        )
    if isinstance(error, HFValidationError | RepositoryNotFoundError):
        return (
            f"“{name}” is neither a folder nor a public model on Hugging Face; check the name, "
            "which looks like sentence-transformers/all-MiniLM-L6-v2."
        )
    status = error.response.status_code if isinstance(error, HfHubHTTPError) else None
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return (
            f"Hugging Face is limiting downloads from this address, so “{name}” was not fetched; "
            "wait a few minutes, or set HF_TOKEN to your access token."
        )
    if error and error.__cause__:
        return _why_not_downloaded(name, error.__cause__)
    return (
        f"The encoder “{name}” could not be downloaded; check its name, the internet "
        "connection and the free disk space, or give a local folder as the encoder."
    )
