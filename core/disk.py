"""Write files whole or not at all, and say why when that fails."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

from .errors import TenshotError

SCRATCH_PREFIX, LOCK_SUFFIX, COMMITTED_SUFFIX = ".saving-", ".lock", ".committed"


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, whose files move into `folder` once all are on the disk.

    Several files are first committed by one rename, after which `finish_saves` can complete
    what a killed process began.
    """
    finish_saves(folder)
    with _scratch_folder(folder) as scratch:
        yield scratch
        files = _files_in(scratch)
        for path in files:
            with path.open("r+b") as stream:
                os.fsync(stream.fileno())
        if len(files) > 1:
            scratch = scratch.rename(scratch.with_suffix(COMMITTED_SUFFIX))
        _move_out(scratch)


def finish_saves(folder: Path) -> None:
    """Move in the rest of any save that was committed but cut short."""
    for committed in list(folder.glob(f"{SCRATCH_PREFIX}*{COMMITTED_SUFFIX}")):
        from filelock import FileLock

        # The lock waits for a save that is still running. Without the right to write, the
        # caller's own checks report the folder.
        lock = committed.with_suffix(LOCK_SUFFIX)
        with suppress(OSError):
            with FileLock(lock):
                _move_out(committed)
            lock.unlink()


def folder_bytes(folder: Path) -> int:
    """Return the size of a folder's files, without any that a running save moves meanwhile."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return total


def write_whole(path: Path, content: bytes) -> None:
    with staging(path.parent) as scratch:
        (scratch / path.name).write_bytes(content)


@contextmanager
def disk_errors(failure: str, remedy: str = "free some disk space") -> Iterator[None]:
    """Turn an OSError into a sentence: what failed, the system's reason, and the remedy."""
    try:
        yield
    except OSError as error:
        raise TenshotError(f"{failure} ({error.strerror}); {remedy}.") from error


@contextmanager
def _scratch_folder(folder: Path) -> Iterator[Path]:
    """Yield a hidden folder, made once the lock beside it is held. Any death frees the lock."""
    from filelock import FileLock  # here, so that a model which only predicts starts sooner

    for other in list(folder.glob(f"{SCRATCH_PREFIX}*{LOCK_SUFFIX}")):
        if other.with_suffix("").is_dir():  # or else its owner may be about to lock it
            with suppress(OSError):  # which includes the lock being held
                with FileLock(other, timeout=0):
                    shutil.rmtree(other.with_suffix(""))
                other.unlink()
    folder.stat()  # it must exist, and locking would make it
    scratch = folder / f"{SCRATCH_PREFIX}{token_hex(6)}"
    lock = FileLock(scratch.with_suffix(LOCK_SUFFIX), timeout=0)
    with suppress(OSError):  # on a network disk without locks, no other save can get it either
        lock.acquire()
    try:
        scratch.mkdir()  # on Windows, the files would keep a stricter mode after they move out
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()
        if not scratch.exists():  # Windows keeps an open file, so the next save tries again
            scratch.with_suffix(LOCK_SUFFIX).unlink(missing_ok=True)


def _files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file()]


def _move_out(scratch: Path) -> None:
    for path in _files_in(scratch):
        target = scratch.parent / path.relative_to(scratch)
        target.parent.mkdir(parents=True, exist_ok=True)
        path.replace(target)
    shutil.rmtree(scratch, ignore_errors=True)
