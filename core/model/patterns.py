"""Find the users' own patterns. RE2 never backtracks, so no pattern can be slow.

Platforms write patterns for other engines, and for a whole value, so each is translated first.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import regex

from ..errors import TenshotError
from ..examples.entities import EntityPattern, Span, valid_spans
from .span_tagger import UNSPACED

MAX_PATTERN_LENGTH = 1000
MAX_PATTERN_BYTES = 4_000_000  # once compiled; enough for about 200 repeats of “any letter”

# An escape, a set of characters, or a single character.
_TOKEN = regex.compile(
    r"(?s)\\u[\da-fA-F]{4}|\\Q.*?(?:\\E|$)|\\[pP]\{\^?\w*\}|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*+\]|."
)
_ESCAPE = regex.compile(r"(?s)\\u[\da-fA-F]{4}|\\.")
_ANCHORS = {"^", "$", r"\A", r"\Z", r"\z"}
# RE2's own \w is only ASCII. Scripts without spaces stay out, or a match would run on through them.
_WORD_CHARACTERS = r"\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Devanagari}\p{Mn}\d_"
_WORD_PAIR = regex.compile(rf"[[\p{{L}}\p{{M}}\d]--[{UNSPACED}\p{{Hangul}}]]{{2}}", regex.V1)
_REMEDIES = {
    "pattern too large": "allow fewer repeats, or use + in their place",
    "repetition size": "allow at most 1,000 repeats",
    "perl operator": "write it without look-arounds",
    "named capture": "write it without look-arounds",
    "escape sequence": "write it without back-references, or check that escape",
}


def check_pattern(pattern: str) -> None:
    if _compiled(pattern).fullmatch(""):
        raise TenshotError(
            f"The pattern “{pattern}” matches an empty text; make it need something."
        )


def find_patterns(text: str, patterns: Iterable[EntityPattern]) -> list[Span]:
    """Return the matches of whole words, in any case. A pattern that is not valid finds nothing."""
    found, encodable = [], text.encode(errors="replace").decode()
    for entity, pattern in patterns:
        with suppress(TenshotError):
            found += [
                Span(entity, *match.span())
                for match in _compiled(pattern).finditer(encodable)
                if not any(edge and _WORD_PAIR.match(text, edge - 1) for edge in match.span())
            ]
    return list(valid_spans(text, found))


def _for_re2(pattern: str) -> str:
    """Return the pattern in RE2's syntax, without anchors, as it is sought within a message."""
    tokens = _TOKEN.findall(pattern)
    # RE2 sees a word's edge beside “é”. Those at the pattern's ends are checked after matching.
    tokens = tokens[tokens[:1] == [r"\b"] : -1 if tokens[-1:] == [r"\b"] else None]
    return "".join(_translated(token) for token in tokens if token not in _ANCHORS)


def _translated(token: str, *, in_set: bool = False) -> str:
    if token.startswith("[") and len(token) > 1:
        return str(_ESCAPE.sub(lambda escape: _translated(escape[0], in_set=True), token))
    if token == r"\w":
        return _WORD_CHARACTERS if in_set else f"[{_WORD_CHARACTERS}]"
    if token == r"\W" and not in_set:
        return f"[^{_WORD_CHARACTERS}]"
    return rf"\x{{{token[2:]}}}" if token.startswith(r"\u") and len(token) == 6 else token


@lru_cache(maxsize=1000)
def _compiled(pattern: str) -> Any:
    import re2

    if len(pattern) > MAX_PATTERN_LENGTH:
        raise TenshotError(f"The pattern has over {MAX_PATTERN_LENGTH:,} characters; shorten it.")
    options = re2.Options()
    options.case_sensitive, options.longest_match, options.never_capture = False, True, True
    options.max_mem, options.log_errors = MAX_PATTERN_BYTES, False
    try:
        return re2.compile(_for_re2(pattern).encode(errors="replace").decode(), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace").partition(":")[0]
        usual = "write one such as “[A-Z]{2}-\\d{5}”"
        remedy = next((words for key, words in _REMEDIES.items() if key in cause), usual)
        raise TenshotError(
            f"The pattern “{pattern}” cannot be used ({cause}); {remedy}."
        ) from error
