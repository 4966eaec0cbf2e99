"""Write files whole or not at all, and say why when that fails."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import TenshotError


@contextmanager
def staging(folder: Path, last: str = "") -> Iterator[Path]:
    """A scratch folder. Its files move into `folder` once all are on the disk, `last` last."""
    with TemporaryDirectory(prefix=".saving-", dir=folder) as scratch:
        yield Path(scratch)
        files = [path for path in Path(scratch).rglob("*") if path.is_file()]
        for path in files:
            with path.open("r+b") as stream:
                os.fsync(stream.fileno())
        for path in sorted(files, key=lambda path: path.name == last):
            target = folder / path.relative_to(scratch)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.replace(target)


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
