"""From texts to batches of token numbers, the same way for torch and for ONNX Runtime."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from ..examples.example import plain
from .packing import Layout, lay_out

Tokenised = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Tokens:
    tokenizer: Tokenizer
    max_tokens: int
    pad_token: int
    packed: bool  # whether several texts may share a row

    def __post_init__(self) -> None:
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.max_tokens)

    def split(self, texts: Sequence[str]) -> list[list[int]]:
        encodings = self.tokenizer.encode_batch_fast([plain(text) for text in texts])
        return [encoding.ids or [0] for encoding in encodings]

    def lay_out(self, texts: Tokenised) -> Layout:
        return lay_out(texts, self.pad_token, packed=self.packed)

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to have a token of its own."""
        return len(self.tokenizer.encode(f" {word}", add_special_tokens=False)) == 1

    def cuts(self, text: str) -> bool:
        """Whether the text is too long to be read to its end."""
        could_be = len(text) > self.max_tokens // 2
        return could_be and len(self.split([f"{text} and"])[0]) == len(self.split([text])[0])


def batch_end(texts: Tokenised, start: int, budget: int) -> int:
    """Where a batch of about `budget` tokens ends. It has at least one text."""
    ends = np.cumsum([len(tokens) for tokens in texts[start : start + budget]])
    return start + max(1, int(np.searchsorted(ends, budget)))
