"""From texts to batches of token numbers, the same way for torch and for ONNX Runtime.

Several short texts lie end to end in each row, so that almost no work goes on padding.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..text.sameness import normalise

Tokenised = Sequence[Sequence[int]]
# Wider rows waste less on padding but more on attention between unrelated texts.
MIN_PACKED_WIDTH = 32
MAX_TOKENS = 128
PADDING = -1
# Architectures known to give the same vectors from packed rows, and where their positions start.
FIRST_POSITION = {"bert": 0, "distilbert": 0, "mpnet": 2, "roberta": 2, "xlm-roberta": 2}
# For ONNX Runtime: a batch that fits the processor's cache, and what starting another one costs.
BATCH_TOKENS, MAX_ADDED_PADDING = 256, 8
# From the positions of a text's tokens to their parts in its vector, by Sentence Transformers' names.
POOLINGS: dict[str, Callable[[NDArray[np.int64]], NDArray[Any]]] = {
    "mean": lambda positions: np.full(len(positions), 1 / len(positions)),
    "mean_sqrt_len_tokens": lambda positions: np.full(len(positions), len(positions) ** -0.5),
    "weightedmean": lambda positions: (positions + 1) / (positions + 1).sum(),
    "cls": lambda positions: positions == positions[0],
    "lasttoken": lambda positions: positions == positions[-1],
}
_WORD = regex.compile(r"\w+")


class Style(NamedTuple):
    """How an encoder expects a text to be given to it, and its tokens to be pooled."""

    prompt: str = ""
    cased: bool = False
    pooling: str = "mean"
    skipped: int = 0  # leading tokens that pooling leaves out, as they are the prompt's


class Layout(NamedTuple):
    tokens: NDArray[np.int64]  # (rows, width), like the next two
    positions: NDArray[np.int64]  # restart at each text
    owners: NDArray[np.int64]  # the index of each token's text, or PADDING
    shares: NDArray[np.float32]  # (texts, rows × width): each token's part in its text's vector


@dataclass(frozen=True)
class Tokens:
    tokenizer: Tokenizer
    max_tokens: int
    pad_token: int
    packed: bool  # whether several texts may share a row
    style: Style = field(default_factory=Style)

    def __post_init__(self) -> None:
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.max_tokens)

    def split(self, texts: Sequence[str]) -> list[list[int]]:
        prompt, cased = self.style.prompt, self.style.cased
        read = [with_case_of(text, normalise(text)) if cased else normalise(text) for text in texts]
        encodings = self.tokenizer.encode_batch_fast([prompt + text for text in read])
        return [encoding.ids or [0] for encoding in encodings]

    def lay_out(self, texts: Tokenised) -> Layout:
        return lay_out(texts, self.pad_token, self.style, packed=self.packed)

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to have a token of its own."""
        return len(self.tokenizer.encode(f" {word}", add_special_tokens=False)) == 1

    def cuts(self, text: str) -> bool:
        """Whether the text is too long to be read to its end."""
        could_be = len(self.style.prompt + text) > self.max_tokens // 2
        return could_be and len(self.split([f"{text} and"])[0]) == len(self.split([text])[0])


def with_case_of(original: str, lowered: str) -> str:
    """`lowered`, with each word that is also in `original` written as it is there."""
    if original.islower():
        return lowered
    written = defaultdict(list)
    for word in reversed(_WORD.findall(unicodedata.normalize("NFKC", original))):
        written[word.lower()].append(word)
    return str(_WORD.sub(lambda word: (written[word[0]] or [word[0]]).pop(), lowered))


def batch_end(texts: Tokenised, start: int, budget: int) -> int:
    """Where a batch of about `budget` tokens ends. It has at least one text."""
    ends = np.cumsum([len(tokens) for tokens in texts[start : start + budget]])
    return start + max(1, int(np.searchsorted(ends, budget)))


def batches_by_length(texts: Tokenised) -> Iterator[list[int]]:
    """The texts' numbers, in batches that need little padding."""
    batch: list[int] = []
    width = 0
    for number in sorted(range(len(texts)), key=lambda number: len(texts[number])):
        length = len(texts[number])
        if len(batch) * (length - width) > MAX_ADDED_PADDING or len(batch) * length > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(number)
        width = length
    yield batch


def lay_out(texts: Tokenised, pad_token: int, style: Style, *, packed: bool) -> Layout:
    """Place tokenised texts first-fit, longest first; or one to a row if not `packed`."""
    lengths = [len(tokens) for tokens in texts]
    width = max(*lengths, min(MIN_PACKED_WIDTH, sum(lengths)) if packed else 0)
    tokens = np.full((len(texts), width), pad_token, dtype=np.int64)
    positions = np.zeros_like(tokens)
    owners = np.full_like(tokens, PADDING)
    parts = np.zeros(tokens.shape, dtype=np.float32)
    filled = np.zeros(len(texts), dtype=np.int64)
    for index in sorted(range(len(texts)), key=lambda index: -lengths[index]):
        length = lengths[index]
        row = int(np.argmax(filled + length <= width)) if packed else index
        span = slice(filled[row], filled[row] + length)
        tokens[row, span] = texts[index]
        positions[row, span] = np.arange(length)
        owners[row, span] = index
        pooled = np.arange(min(style.skipped, length - 1), length)
        parts[row, filled[row] + pooled] = POOLINGS[style.pooling](pooled)
        filled[row] += length
    used = np.count_nonzero(filled)
    membership = np.arange(len(texts))[:, None] == owners[:used].ravel()
    shares = membership * parts[:used].ravel()
    return Layout(tokens[:used], positions[:used], owners[:used], shares)
