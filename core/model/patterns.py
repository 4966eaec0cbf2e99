"""Find the users' own patterns. RE2 never backtracks, so no pattern can be slow."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from ..errors import TenshotError
from ..examples.entities import EntityPattern, Span, valid_spans

MAX_PATTERN_LENGTH = 1000
MAX_PATTERN_BYTES = 300_000  # once compiled


def check_pattern(pattern: str) -> None:
    if _compiled(pattern).fullmatch(""):
        raise TenshotError(
            f"The pattern “{pattern}” matches an empty text; make it need something."
        )


def find_patterns(text: str, patterns: Iterable[EntityPattern]) -> list[Span]:
    """Whole words only, in any case. A pattern that `check_pattern` cannot read finds nothing."""
    found, encodable = [], text.encode(errors="replace").decode()
    for entity, pattern in patterns:
        with suppress(TenshotError):
            found += [
                Span(entity, *match.span())
                for match in _compiled(pattern).finditer(encodable)
                if not any(_is_within_word(text, edge) for edge in match.span())
            ]
    return list(valid_spans(text, found))


def _is_within_word(text: str, position: int) -> bool:
    pair = text[max(0, position - 1) : position + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


@lru_cache(maxsize=1000)
def _compiled(pattern: str) -> Any:
    import re2

    if len(pattern) > MAX_PATTERN_LENGTH:
        raise TenshotError(f"The pattern has over {MAX_PATTERN_LENGTH:,} characters; shorten it.")
    options = re2.Options()
    options.case_sensitive, options.longest_match, options.never_capture = False, True, True
    options.max_mem, options.log_errors = MAX_PATTERN_BYTES, False
    # Platforms anchor a pattern to the value, and here it is sought within the message.
    bare = pattern.removeprefix("^")
    bare = bare if bare.endswith(r"\$") else bare.removesuffix("$")
    try:
        return re2.compile(bare.encode(errors="replace").decode(), options)
    except re2.error as error:
        cause = error.args[0].decode(errors="replace").partition(":")[0]
        raise TenshotError(
            f"The pattern “{pattern}” cannot be used ({cause}); write one such as "
            "“[A-Z]{2}-\\d{5}”, with no look-arounds or back-references."
        ) from error
