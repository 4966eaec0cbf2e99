"""Turn a file's bytes into text and lines."""

import re
from collections.abc import Callable, Iterator

from ..errors import TenshotError
from ..examples.limits import MAX_LINES, check_amount

Warn = Callable[[str], None]  # takes a sentence on what may have been misread

# Left to choose among all that it knows, the library misreads short French files.
ENCODINGS = {
    "utf-8": "UTF-8",
    "ascii": "ASCII",
    "utf-8-sig": "UTF-8 with BOM",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "utf-32": "UTF-32",
    "cp1252": "Windows Western",
    "cp1251": "Windows Cyrillic",
    "gb18030": "Chinese GB18030",
}
OTHER_ENCODINGS = {  # never detected, but offered
    "cp1250": "Windows Central European",
    "cp1253": "Windows Greek",
    "cp1254": "Windows Turkish",
    "cp1255": "Windows Hebrew",
    "cp1256": "Windows Arabic",
    "cp1257": "Windows Baltic",
    "cp932": "Japanese Shift JIS",
    "cp949": "Korean",
    "cp950": "Chinese Big5",
    "mac-roman": "Mac Roman",
}


def decode(data: bytes, name: str, warn: Warn, chosen: str | None = None) -> tuple[str, str]:
    """Return the text, and the name of the encoding that it was in."""
    encoding = chosen
    if not encoding:
        import chardet  # slow to load, and most commands read no file

        found = chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False
        )
        encoding = found["encoding"]
    try:
        text = data.decode(encoding) if encoding else "\0"
    except (UnicodeError, LookupError) as error:
        raise TenshotError(
            f"The file is not readable text in “{encoding}”; "
            "choose its encoding, or save it as CSV in UTF-8."
        ) from error
    if not encoding or "\0" in text:
        raise TenshotError("The file is not readable text; save it as CSV in UTF-8 and try again.")
    if not chosen and not encoding.startswith("utf") and not text.isascii():
        warn(_encoding_warning(text, name, encoding))
    return text.removeprefix("\ufeff"), ENCODINGS.get(encoding, encoding)


def _encoding_warning(text: str, name: str, encoding: str) -> str:
    """Return a warning that names the encoding, with a line by which the user can judge it."""
    lines = {n: line for n, line in enumerate(lines_of(text), 1) if not line.isascii()}

    def is_utf8(number: int) -> bool:
        return "\ufffd" not in lines[number].encode(encoding).decode(errors="replace")

    # Where encodings are mixed, one line is the cause and the others come out garbled.
    cause, shown = min(lines, key=is_utf8), max(lines, key=is_utf8)
    start = max(0, next(n for n, char in enumerate(lines[shown]) if not char.isascii()) - 40)
    return (
        f"“{name}” is not UTF-8 at line {cause}, so it was read as {ENCODINGS[encoding]}. "
        f"Line {shown} then says “{lines[shown][start : start + 80].strip()}”. "
        "If that is garbled, save the whole file as UTF-8, or choose its encoding."
    )


def lines_of(text: str) -> Iterator[str]:
    """Yield the lines with their ends. `splitlines` would also cut at form feeds and more."""
    check_amount(max(text.count("\n"), text.count("\r")), MAX_LINES, "lines")
    return (match[0] for match in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))
