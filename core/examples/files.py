"""The one way in for files, shared by the pages, the commands and the Python API."""

import io
from os import PathLike
from pathlib import Path, PurePath

from ..errors import TenshotError
from .decoding import decode
from .example import Example
from .formats.delimited import read_delimited
from .reading import AmbiguousFileError, Reading, ReadOptions

NO_OPTIONS = ReadOptions()


def read_file(
    path: str | PathLike[str], options: ReadOptions = NO_OPTIONS, *, labelled: bool = True
) -> Reading:
    path = Path(path)
    try:
        data = path.read_bytes()
    except OSError as error:
        raise TenshotError(
            f"“{path}” cannot be read ({error.strerror}); check the path."
        ) from error
    return read_bytes(data, path.name, options, labelled=labelled)


def read_bytes(
    data: bytes, name: str, options: ReadOptions = NO_OPTIONS, *, labelled: bool = True
) -> Reading:
    """Read examples or, if not `labelled`, texts that may come without intents."""
    text, encoding = decode(data, options.encoding)
    if not labelled and PurePath(name).suffix.lower() == ".txt":
        reading = _read_lines(text)
    else:
        reading = read_delimited(text, options)
    reading.encoding = encoding
    if labelled and not reading.examples:
        raise TenshotError(
            "No row has both a text and an intent; "
            "give the file two columns, headed “text” and “intent”."
        )
    return reading


def read_pasted(text: str, intent: str = "") -> Reading:
    """Lines of “text, intent” or, given an intent, lines that all belong to it."""
    if intent.strip():
        reading = Reading("Pasted lines")
        for number, line in enumerate(text.splitlines(), 1):
            if line.strip():
                reading.add(f"Line {number}", line, intent)
    elif text.strip():
        try:
            reading = read_delimited(text, NO_OPTIONS)
        except AmbiguousFileError:
            reading = read_delimited("text,intent\n" + text, NO_OPTIONS)
    else:
        reading = Reading("Pasted lines")
    if not reading.examples:
        raise TenshotError(
            "No line has both a text and an intent; "
            "end each with a comma and its intent, or name one intent for all of them."
        )
    return reading


def _read_lines(text: str) -> Reading:
    """Blank lines stay, so that answers line up with the file."""
    rows = [Example(line.strip(), "") for line in io.StringIO(text, newline=None)]
    if not any(row.text for row in rows):
        raise TenshotError("The file is empty; put one text on each line.")
    return Reading("Text, one per line", rows=rows)
