"""Get an encoder's state of each word in its sentence, the same way for torch and for ONNX Runtime."""

from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from ..vectors import Vectors
from .span_tagger import Passage
from .tokens import Layout, Tokens, batch_end

TOKENS_PER_BATCH = 1024


@runtime_checkable
class WordReader(Protocol):
    """An encoder that a tagger can stand on. The student is not one."""

    def word_states(self, passages: Sequence[Passage]) -> Iterator[Vectors]: ...


def read_words(
    passages: Sequence[Passage], tokens: Tokens, read: Callable[[Layout], Vectors]
) -> Iterator[Vectors]:
    """Yield, for each passage, the mean state of each word's tokens. `read` gives each slot's."""
    texts = [text[words[0][0] : words[-1][1]] for text, words in passages]
    encodings = tokens.tokenizer.encode_batch([_lowered(text) for text in texts])
    tokenised = [encoding.ids or [0] for encoding in encodings]
    start = 0
    while start < len(passages):
        stop = batch_end(tokenised, start, TOKENS_PER_BATCH)
        layout = tokens.lay_out(tokenised[start:stop])
        states, owners = read(layout), layout.owners.ravel()
        for n in range(start, min(stop, len(passages))):
            words = np.array(passages[n].words) - passages[n].words[0][0]
            starts, ends = np.array(encodings[n].offsets or [(0, 0)]).T
            inside = ((starts < words[:, 1:]) & (ends > words[:, :1])).astype(np.float32)
            yield inside / inside.sum(axis=1, keepdims=True).clip(1) @ states[owners == n - start]
        start = stop


def _lowered(text: str) -> str:
    """Return it in lower case at the same length, without the surrogates that a tokenizer refuses."""
    return text.replace("İ", "i").lower().replace("’", "'").encode(errors="replace").decode()
