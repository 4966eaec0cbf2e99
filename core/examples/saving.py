"""Write examples to a file."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import TenshotError
from .example import Example
from .export import FORMATS


def write_file(examples: Sequence[Example], path: Path, to: str | None, language: str) -> list[str]:
    """Returns what had to change. A file already at `path` survives any failure."""
    suffix = path.suffix.lower().replace(".yaml", ".yml")
    to = to or next((key for key, one in FORMATS.items() if one.suffix == suffix), None)
    if to not in FORMATS:
        raise TenshotError(
            f"It is not clear which format “{path.name}” should have; "
            f"pass --to with one of {', '.join(FORMATS)}."
        )
    data, changes = FORMATS[to].write(examples, path.stem, language)
    try:
        with TemporaryDirectory(prefix=".saving-", dir=path.parent) as scratch:
            # Excel wants the mark on a download, but scripts that read this file trip over it.
            Path(scratch, "file").write_bytes(data.removeprefix(BOM_UTF8))
            Path(scratch, "file").replace(path)
    except OSError as error:
        raise TenshotError(
            f"“{path}” cannot be written ({error.strerror}); check the path."
        ) from error
    return changes
