"""Keep an output from taking the place of an input."""

from pathlib import Path

from ..errors import TenshotError
from .bundle import FOLDER_SUFFIXES


def check_not_input(output: Path, source: Path) -> None:
    """Refuse an output that is the source, or one of the files that are read of a source folder."""
    if not (output.exists() and source.exists()):
        return
    inside = source.rglob("*") if output.is_file() else ()
    read = (path for path in inside if path.suffix.lower() in FOLDER_SUFFIXES and path.is_file())
    if output.samefile(source) or any(map(output.samefile, read)):
        raise TenshotError(f"“{output}” would overwrite the input; choose another name.")
