"""What a writer gives back."""

from typing import NamedTuple


class Written(NamedTuple):
    data: bytes
    changes: list[str]  # a sentence for each thing that had to change to suit the format
