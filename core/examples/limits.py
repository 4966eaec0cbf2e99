"""Limits well above real use, which keep a wrong file from taking all the time or memory."""

from ..errors import TenshotError

MAX_FILE_BYTES = 200_000_000
MAX_EXAMPLES = 200_000
MAX_INTENTS = 2_000
MAX_TEXT_LENGTH = 10_000


def check_counts(examples: int, intents: int = 0) -> None:
    if examples > MAX_EXAMPLES:
        raise TenshotError(f"The limit is {MAX_EXAMPLES:,} examples; use a part of them.")
    if intents > MAX_INTENTS:
        raise TenshotError(
            f"That makes {intents:,} intents and the limit is {MAX_INTENTS:,}; "
            "check that the intents come from the right column."
        )


def check_length(text: str, place: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise TenshotError(
            f"{place} has {len(text):,} characters and the limit is {MAX_TEXT_LENGTH:,}; shorten it."
        )
