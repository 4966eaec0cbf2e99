"""Check a model's folder by its manifest, and replace it without harming anything else."""

import io
import json
import os
import shutil
import time
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any
from zipfile import ZipFile, ZipInfo

from ..disk import disk_errors, finish_saves, staging, write_whole
from ..errors import TenshotError

FORMAT = "tenshot-model"
VERSION = 7
MANIFEST = "tenshot.json"
HEAD = "head.safetensors"
FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json", HEAD)
FILES_BY_KIND = {
    "trained": FILES,
    "exported": ("encoder.onnx", "tokenizer.json", HEAD),
    "student": (HEAD,),
}


def damaged(folder: Path, problem: str) -> TenshotError:
    return TenshotError(
        f"The model in “{folder}” is damaged ({problem}); train it again or restore a copy."
    )


def read_manifest(folder: Path) -> dict[str, Any]:
    """Return the manifest of a model whose files are all as they were saved."""
    finish_saves(folder)
    if not any((folder / name).is_file() for name in (MANIFEST, HEAD)):
        raise TenshotError(
            f"There is no model in “{folder}”; give the folder that tenshot train wrote, "
            "or unzip the one downloaded from the app."
        )
    manifest = _intact_manifest(folder)
    for name in FILES_BY_KIND[manifest["kind"]]:
        if not (folder / name).is_file():
            raise damaged(folder, f"{name} is missing")
        if _checksum(folder / name) != manifest["checksums"].get(name):
            raise damaged(folder, f"{name} has changed")
    return manifest


def check_destination(folder: Path, kind: str = "trained") -> None:
    """Refuse a place where saving would overwrite something that is not a model's."""
    nearest = next(path for path in [folder, *folder.absolute().parents] if path.exists())
    if not nearest.is_dir():
        raise TenshotError(f"“{nearest}” is a file; choose a folder for the model.")
    if not os.access(nearest, os.W_OK):
        raise TenshotError(f"“{nearest}” cannot be written to; choose another folder.")
    finish_saves(folder)
    present = _parse_manifest(folder)
    if present and present["kind"] != kind:
        raise TenshotError(
            f"“{folder}” holds a model of another kind ({present['kind']}), which would be lost; "
            "choose a new or empty folder."
        )
    is_model = present or all((folder / n).exists() for n in (MANIFEST, HEAD))
    if not is_model and any(not path.name.startswith(".") for path in folder.glob("*")):
        raise TenshotError(
            f"“{folder}” holds files that are not a Tenshot model; choose a new or empty folder."
        )


@contextmanager
def replacing(folder: Path, kind: str) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Yield a scratch folder and a manifest to fill; move them in once all is on the disk."""
    check_destination(folder, kind)
    files = FILES_BY_KIND[kind]
    manifest: dict[str, Any] = {"format": FORMAT, "version": VERSION, "kind": kind}
    folder.mkdir(parents=True, exist_ok=True)
    with staging(folder) as scratch:
        yield scratch, manifest
        for unneeded in [path for path in scratch.iterdir() if path.name not in files]:
            unneeded.unlink()
        manifest["checksums"] = {file: _checksum(scratch / file) for file in files}
        (scratch / MANIFEST).write_text(json.dumps(manifest), encoding="ascii")
        for file in files:  # safetensors lets only the owner read, and a server is often another
            shutil.copymode(scratch / MANIFEST, scratch / file)


def store_strictness(folder: Path, strictness: float) -> None:
    manifest = _intact_manifest(folder)
    manifest["recipe"]["strictness"] = strictness
    with disk_errors("The choice was not saved"):
        write_whole(folder / MANIFEST, json.dumps(manifest).encode())


def stored_strictness(folder: Path) -> float:
    """Return the model's strictness. It is cached, as pages ask on every click."""
    try:
        state = (folder / MANIFEST).stat()
    except OSError as error:
        raise damaged(folder, f"{MANIFEST} is missing or unreadable") from error
    return _read_strictness(folder, state.st_ino, state.st_mtime_ns)


@lru_cache(maxsize=64)
def _read_strictness(folder: Path, *state: int) -> float:
    return float(_intact_manifest(folder)["recipe"]["strictness"])


def model_bytes(folder: Path) -> int:
    return sum(path.stat().st_size for path in _model_files(folder))


def zipped(
    folder: Path, name: str = "tenshot-model", replies: Mapping[str, str] | None = None
) -> bytes:
    """Return the model in a zip, with `replies` in place of its own."""
    return _zip(((f"{name}/{p.name}", p.read_bytes()) for p in _model_files(folder)), replies)


def rezipped(packed: Path, replies: Mapping[str, str]) -> bytes:
    """Return a copy of a zip that holds a model, with `replies` in place of its own."""
    with ZipFile(packed) as archive:
        return _zip(((name, archive.read(name)) for name in archive.namelist()), replies)


def _zip(files: Iterable[tuple[str, bytes]], replies: Mapping[str, str] | None) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:  # weights barely compress
        for name, content in files:
            if replies is not None and name.endswith(f"/{MANIFEST}"):
                content = json.dumps(json.loads(content) | {"replies": dict(replies)}).encode()
            member = ZipInfo(name, time.localtime()[:6])
            member.external_attr = 0o644 << 16  # or only the owner could read it
            archive.writestr(member, content)
    return buffer.getvalue()


def _model_files(folder: Path) -> list[Path]:
    return [folder / name for name in (MANIFEST, *FILES_BY_KIND[_intact_manifest(folder)["kind"]])]


def _intact_manifest(folder: Path) -> dict[str, Any]:
    manifest = _parse_manifest(folder)
    if not manifest or not all(
        isinstance(manifest.get(key), dict) for key in ("checksums", "recipe")
    ):
        raise damaged(folder, f"{MANIFEST} is missing or unreadable")
    return manifest


def _parse_manifest(folder: Path) -> dict[str, Any] | None:
    try:
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        is_ours, is_newer = manifest["format"] == FORMAT, manifest["version"] > VERSION
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None
    if is_ours and is_newer:
        raise TenshotError(
            f"The model in “{folder}” has format version {manifest['version']}, from a newer "
            f"Tenshot than this one, which reads version {VERSION}; upgrade Tenshot."
        )
    kind = manifest.setdefault("kind", "trained")  # the only one before version 3
    return manifest if is_ours and kind in list(FILES_BY_KIND) else None


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as stream:
        while chunk := stream.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
