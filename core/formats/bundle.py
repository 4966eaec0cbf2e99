"""Read the files of an archive or a folder into memory. Their names are labels, never paths."""

import gzip
import io
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from ..errors import TenshotError
from ..examples.limits import MAX_ARCHIVE_FILES, MAX_FILE_BYTES, check_amount, check_size

Bundle = dict[str, bytes]  # "folder/name.json" -> content

FOLDER_SUFFIXES = (".yml", ".yaml", ".json", ".md")
# The other methods cannot be unpacked a piece at a time, so their size cannot be capped.
SAFE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def open_zip(source: IO[bytes]) -> zipfile.ZipFile:
    """Open an archive within the limits. A damaged one raises one of `ZIP_ERRORS`."""
    source.seek(0)
    chunks = iter(lambda: source.read(1 << 24), b"")
    # Counted before parsing, because listing a million members takes long enough to hurt.
    check_amount(sum(chunk.count(b"PK\x01\x02") for chunk in chunks), MAX_ARCHIVE_FILES, "files")
    archive = zipfile.ZipFile(source)
    if any(member.compress_type not in SAFE_METHODS for member in archive.infolist()):
        raise TenshotError("The archive uses an unusual compression; zip it again the usual way.")
    return archive


def unzip(data: bytes) -> Bundle:
    try:
        archive = open_zip(io.BytesIO(data))
        check_size(sum(member.file_size for member in archive.infolist()))
        # Asking for a size stops a member that lies about its own.
        files = {
            member.filename.replace("\\", "/"): archive.open(member).read(member.file_size + 1)
            for member in archive.infolist()
            if not member.is_dir()
        }
    except ZIP_ERRORS as error:
        raise TenshotError(
            "The archive is damaged or has a password; export or save it again, without one."
        ) from error
    return _without_clutter(files)


def is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def untar(data: bytes) -> Bundle:
    """Return the files of a .tgz, which is how Botpress exports a bot."""
    files: Bundle = {}
    size = 0
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
        check_size(len(unpacked))
        with tarfile.open(fileobj=io.BytesIO(unpacked), mode="r:") as archive:
            for count, member in enumerate(archive, 1):
                check_amount(count, MAX_ARCHIVE_FILES, "files")
                check_size(size := size + member.size)
                if member.isfile() and (stream := archive.extractfile(member)):
                    files[member.name.removeprefix("./")] = stream.read()
    except (tarfile.TarError, *ZIP_ERRORS) as error:
        raise TenshotError(
            "The archive is damaged or is not a .tgz; unpack it, and choose what is inside."
        ) from error
    return _without_clutter(files)


def read_folder(folder: Path) -> Bundle:
    files: Bundle = {}
    size = 0
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.suffix.lower() in FOLDER_SUFFIXES and not _is_clutter(name) and path.is_file():
            size += path.stat().st_size
            check_size(size)
            check_amount(len(files) + 1, MAX_ARCHIVE_FILES, "files")
            files[name] = path.read_bytes()
    return dict(sorted(files.items()))


def zip_files(files: Bundle) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _without_clutter(files: Bundle) -> Bundle:
    return {name: files[name] for name in sorted(files) if not _is_clutter(name)}


def _is_clutter(name: str) -> bool:
    """Return whether macOS, version control or a virtual environment left this file."""
    *folders, file = PurePosixPath(name).parts or [""]
    hidden = [folder for folder in folders if folder.startswith(".") and folder != ".."]
    return bool(hidden or file.startswith("._") or {"__MACOSX", "site-packages"} & set(folders))
