"""Normalise a text for a model, and decide when two texts count as the same."""

import unicodedata
from functools import lru_cache

import regex

from .emoji import emoji_as_words

_LOWERED_DOTTED_I = "İ".lower()  # an i with a second dot, which no Turkish word has
_IGNORED_PUNCTUATION = regex.compile(
    r"""
    (?!
        (?<=\d) \p{P} \d       # 1.50, 10:30, 1/2
      | (?<!\S) [-.] \d        # -5, .5
      | \# (?!\w)              # C#, “press #”
      | [%‰&@]                 # signs that are read as words
    )
    \p{P}
    """,
    regex.VERBOSE,
)
# Accents, and the optional vowel marks of Arabic and Hebrew. Other scripts' marks are letters.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}])[\u0300-\u036f]+")
_VOWEL_MARKS = regex.compile(r"[\u0640\u064b-\u0652\u0670\u0591-\u05bd\u05c1\u05c2]+")
_STROKES = str.maketrans("đłøأإآ", "dloااا")


def folded(text: str) -> str:
    """Drop case, odd spacing and closing punctuation. The result is stored, so it must not change."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("’", "'").split())
    return text.rstrip(" .!?,;。").lstrip(" ¿¡") or text


@lru_cache(maxsize=4096)  # each step of answering asks for it
def normalise(text: str) -> str:
    """Return what a model reads: the text folded, with its emoji in words."""
    return folded(emoji_as_words(text)).replace(_LOWERED_DOTTED_I, "i")


@lru_cache(maxsize=50_000)
def wording(text: str) -> str:
    """Return the key by which texts are compared, which is never stored.

    It ignores case, spacing, and punctuation that is not part of a number or a name.
    """
    # A capital I may be a Turkish ı, so the two count as one letter.
    text = folded(text).replace(_LOWERED_DOTTED_I, "i").replace("ı", "i")
    return " ".join(_IGNORED_PUNCTUATION.sub("", text).split()) or text


def without_vowel_marks(text: str) -> str:
    """Return Arabic and Hebrew as they are usually typed, without vowels or stretched letters."""
    return text if text.isascii() else str(_VOWEL_MARKS.sub("", text))


def without_accents(text: str) -> str:
    """Return a lower-case text as it is typed on a keyboard that has no accents."""
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", without_vowel_marks(text)))
    return unicodedata.normalize("NFC", bare).translate(_STROKES)


def name_key(intent: str) -> str:
    """Return the key by which intent names are compared: it ignores case and separators."""
    return regex.sub(r"[\s_-]+", "", intent.casefold()) or intent
