"""Bytes to text."""

from charset_normalizer import from_bytes

from ..errors import TenshotError

# Left to choose among all it knows, the library reads short French files as Baltic.
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "utf_32": "UTF-32",
    "cp1252": "Windows Western",
    "cp1251": "Windows Cyrillic",
    "gb18030": "Chinese GB18030",
}


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of the encoding that it was in."""
    if encoding:
        try:
            text = data.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise TenshotError(
                f"The file is not in the encoding “{encoding}”; choose another one."
            ) from error
    else:
        match = from_bytes(data, cp_isolation=list(ENCODINGS)).best()
        text, encoding = (str(match), match.encoding) if match is not None else ("\0", "")
    if "\0" in text:
        raise TenshotError("The file is not readable text; save it as CSV in UTF-8 and try again.")
    return text.removeprefix("\ufeff"), ENCODINGS.get(encoding, encoding)
