"""Set limits well above real use, which keep a wrong file from taking all the time or memory."""

from ..errors import TenshotError

MAX_FILE_BYTES = 200_000_000  # unpacked too
MAX_EXAMPLES = 200_000
MAX_INTENTS = 2_000
MAX_TEXT_LENGTH = 10_000
MAX_DEPTH = 100
MAX_ARCHIVE_FILES = 20_000
MAX_LINES = 2_000_000  # empty ones included
MAX_VALUES = 5_000_000  # cells of a table, or values in JSON
MAX_YAML_VALUES = 1_000_000
MAX_COLUMNS = 20_000


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise TenshotError(
            f"The file holds more than the limit of {MAX_FILE_BYTES // 1_000_000} MB once unpacked; "
            "use a part of it."
        )


def check_amount(amount: int, limit: int, things: str) -> None:
    if amount > limit:
        raise TenshotError(
            f"The file has more than the limit of {limit:,} {things}; use a part of it."
        )


def check_counts(examples: int, intents: int = 0) -> None:
    if examples > MAX_EXAMPLES:
        raise TenshotError(f"That is more than the limit of {MAX_EXAMPLES:,} examples; use fewer.")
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


def too_deep() -> TenshotError:
    return TenshotError(
        f"The file is nested deeper than the limit of {MAX_DEPTH} levels; export it again."
    )
