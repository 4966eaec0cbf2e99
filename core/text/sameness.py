"""What a model reads of a text, and when two texts count as the same."""

import unicodedata

import regex

from .emoji import emoji_as_words

_LOWERED_DOTTED_I = "İ".lower()  # an i with a second dot, which no Turkish word has
_IDLE_PUNCTUATION = regex.compile(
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


def folded(text: str) -> str:
    """Without case, odd spacing, curly apostrophes or closing punctuation. A stored key: keep it so."""
    text = " ".join(unicodedata.normalize("NFKC", text).lower().replace("’", "'").split())
    return text.rstrip(" .!?,;。").lstrip(" ¿¡") or text


def plain(text: str) -> str:
    """What a model reads: the text folded, with its emoji in words."""
    return folded(emoji_as_words(text)).replace(_LOWERED_DOTTED_I, "i")


def wording(text: str) -> str:
    """The key by which texts are compared: it ignores case, spacing and punctuation.

    Punctuation that is part of a number or a name counts. The key is never stored.
    """
    # A capital I may be a Turkish ı, so the two count as one letter.
    text = folded(text).replace(_LOWERED_DOTTED_I, "i").replace("ı", "i")
    return " ".join(_IDLE_PUNCTUATION.sub("", text).split()) or text


def name_key(intent: str) -> str:
    """Return the key by which intent names are compared: it ignores case and separators."""
    return regex.sub(r"[\s_-]+", "", intent.casefold()) or intent
