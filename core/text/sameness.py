"""What a model reads of a text, and when two texts count as the same."""

import unicodedata

import regex

_PUNCTUATION = regex.compile(r"\p{P}+")


def plain(text: str) -> str:
    """What a model reads: no case, odd spacing, curly apostrophes or closing punctuation."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("’", "'").split())
    return text.rstrip(" .!?,;。").lstrip(" ¿¡") or text


def wording(text: str) -> str:
    """The key by which texts are compared: it ignores case, spacing and punctuation."""
    text = plain(text)
    return " ".join(_PUNCTUATION.sub("", text).split()) or text
