"""Turn texts into batches of token numbers, the same way for torch and for ONNX Runtime.

Several short texts can lie end to end in each row, so that almost no work goes on padding.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..text.sameness import normalise
from ..vectors import Rows

Tokenised = Sequence[Sequence[int]]
# Wider rows waste less on padding but more on attention between unrelated texts.
MIN_PACKED_WIDTH = 32
MAX_TOKENS = 128
PADDING = -1
# Architectures known to give the same vectors from packed rows, and where their positions start.
FIRST_POSITION = {"bert": 0, "distilbert": 0, "mpnet": 2, "roberta": 2, "xlm-roberta": 2}
# For ONNX Runtime: a batch that fits the processor's cache, and what starting another one costs.
BATCH_TOKENS, MAX_ADDED_PADDING = 256, 20
# From the positions of a text's tokens to their weights, by Sentence Transformers' names.
POOLINGS: dict[str, Callable[[Rows], NDArray[Any]]] = {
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
    """A batch as a network takes it. The names are those of a graph's inputs."""

    tokens: Rows  # (rows, width), like the next two
    positions: Rows  # restart at each text
    owners: Rows  # the index of each token's text, or PADDING
    shares: NDArray[np.float32]  # (texts, rows × width): each token's weight in its text's vector


@dataclass(frozen=True)
class Tokens:
    tokenizer: Tokenizer
    max_tokens: int
    pad_token: int
    packed: bool  # whether several texts may share a row
    style: Style

    def __post_init__(self) -> None:
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.max_tokens)

    def split(self, texts: Sequence[str]) -> list[list[int]]:
        prompt, cased = self.style.prompt, self.style.cased
        read = [with_case_of(text, normalise(text)) if cased else normalise(text) for text in texts]
        encodings = self.tokenizer.encode_batch_fast([prompt + text for text in read])
        return [encoding.ids or [0] for encoding in encodings]

    def lay_out(self, texts: Tokenised, *, pack: bool = True) -> Layout:
        """Place the texts in rows: several to a row if both `pack` and the network allow it."""
        lengths = [len(tokens) for tokens in texts]
        if pack and self.packed:
            width = max(*lengths, min(MIN_PACKED_WIDTH, sum(lengths)))
            starts = _first_fit(lengths, width)
        else:
            width = max(lengths)
            starts = width * np.arange(len(texts))
        owners = np.repeat(np.arange(len(texts)), lengths)
        positions = np.concatenate([np.arange(length) for length in lengths])
        slots, size = starts[owners] + positions, (starts.max() // width + 1) * width
        grid = np.tile(np.array([[self.pad_token], [0], [PADDING]], np.int64), size)
        grid[:, slots] = list(chain.from_iterable(texts)), positions, owners
        shares = np.zeros((len(texts), size), np.float32)
        shares[owners, slots] = np.concatenate([_pooling_weights(self.style, n) for n in lengths])
        return Layout._make([*grid.reshape(3, -1, width), shares])

    def knows(self, word: str) -> bool:
        """Return whether the word is common enough to have a token of its own."""
        return len(self.tokenizer.encode(f" {word}", add_special_tokens=False)) == 1

    def truncates(self, text: str) -> bool:
        """Return whether the text is too long to be read to its end."""
        could_be = len(self.style.prompt + text) > self.max_tokens // 2
        return could_be and len(self.split([text])[0]) == self.max_tokens


def with_case_of(original: str, lowered: str) -> str:
    """Return `lowered`, with each word that is also in `original` written as it is there."""
    if original.islower():
        return lowered
    written = defaultdict(list)
    for word in reversed(_WORD.findall(unicodedata.normalize("NFKC", original))):
        written[word.lower()].append(word)
    return str(_WORD.sub(lambda word: (written[word[0]] or [word[0]]).pop(), lowered))


def batch_end(texts: Tokenised, start: int, budget: int) -> int:
    """Return where a batch of about `budget` tokens ends. It has at least one text."""
    ends = np.cumsum([len(tokens) for tokens in texts[start : start + budget]])
    return start + max(1, int(np.searchsorted(ends, budget)))


def batches_by_length(texts: Tokenised) -> Iterator[list[int]]:
    """Yield the texts' numbers, in batches that need little padding."""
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


def _first_fit(lengths: list[int], width: int) -> Rows:
    """Return each text's first slot. The longest go first, each into the first row with room."""
    starts, filled = np.zeros((2, len(lengths)), np.int64)
    for number in sorted(range(len(lengths)), key=lambda number: -lengths[number]):
        row = np.argmax(filled + lengths[number] <= width)
        starts[number] = row * width + filled[row]
        filled[row] += lengths[number]
    return np.asarray(starts)


@cache
def _pooling_weights(style: Style, length: int) -> NDArray[Any]:
    skipped = min(style.skipped, length - 1)
    return np.pad(POOLINGS[style.pooling](np.arange(skipped, length)), (skipped, 0))
