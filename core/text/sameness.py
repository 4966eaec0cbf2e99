"""What a model reads of a text, and when two texts count as the same."""

import unicodedata

import regex

from .emoji import emoji_as_words

_LOWERED_DOTTED_I = "İ".lower()  # an i with a second dot, which no Turkish word has
_PUNCTUATION = regex.compile(r"\p{P}+")


def folded(text: str) -> str:
    """Without case, odd spacing, curly apostrophes or closing punctuation. A stored key: keep it so."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("’", "'").split())
    return text.rstrip(" .!?,;。").lstrip(" ¿¡") or text


def plain(text: str) -> str:
    """What a model reads: the text folded, with its emoji in words."""
    return folded(emoji_as_words(text)).replace(_LOWERED_DOTTED_I, "i")


def wording(text: str) -> str:
    """The key by which texts are compared: it ignores case, spacing and punctuation."""
    # A capital I may be a Turkish ı, so the two count as one letter.
    text = folded(text).replace(_LOWERED_DOTTED_I, "i").replace("ı", "i")
    return " ".join(_PUNCTUATION.sub("", text).split()) or text
