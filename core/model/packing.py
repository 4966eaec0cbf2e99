"""Lay several short texts end to end in each row, so that almost no work goes on padding."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PADDING = -1
# Wider rows waste less on padding but more on attention between unrelated texts.
MIN_PACKED_WIDTH = 32


class Layout(NamedTuple):
    tokens: NDArray[np.int64]  # (rows, width), like the next two
    positions: NDArray[np.int64]  # restart at each text
    owners: NDArray[np.int64]  # the index of each token's text, or PADDING
    shares: NDArray[np.float32]  # (texts, rows × width): each token's part in its text's mean


def lay_out(texts: Sequence[Sequence[int]], pad_token: int, *, packed: bool) -> Layout:
    """Place tokenised texts first-fit, longest first; or one to a row if not `packed`."""
    lengths = [len(tokens) for tokens in texts]
    width = max(*lengths, min(MIN_PACKED_WIDTH, sum(lengths)) if packed else 0)
    tokens = np.full((len(texts), width), pad_token, dtype=np.int64)
    positions = np.zeros_like(tokens)
    owners = np.full_like(tokens, PADDING)
    filled = np.zeros(len(texts), dtype=np.int64)
    for index in sorted(range(len(texts)), key=lambda index: -lengths[index]):
        length = lengths[index]
        row = int(np.argmax(filled + length <= width)) if packed else index
        span = slice(filled[row], filled[row] + length)
        tokens[row, span] = texts[index]
        positions[row, span] = np.arange(length)
        owners[row, span] = index
        filled[row] += length
    used = np.count_nonzero(filled)
    membership = np.arange(len(texts))[:, None] == owners[:used].ravel()
    shares = membership / np.array(lengths, dtype=np.float32)[:, None]
    return Layout(tokens[:used], positions[:used], owners[:used], shares)
