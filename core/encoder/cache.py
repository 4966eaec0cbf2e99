"""Keep the vectors of an unchanged encoder, so that it reads each text only once."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial

import numpy as np

from ..progress import Report, blocks, silent
from ..vectors import Encode, Vectors
from .encoder import READING, Encoder

MAX_BYTES = 400_000_000


class CachedEncoder:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._known: dict[tuple[str, str], Vectors] = {}
        self._bytes = 0

    def pooled(
        self, texts: Sequence[str], report: Report = silent, *, all_layers: bool = False
    ) -> Vectors:
        """Return (texts, layers, width), before any readout."""
        read = partial(self.encoder.pooled, all_layers=all_layers)
        return self._read_once(texts, "all layers" if all_layers else "last layer", read, report)

    def encode(self, texts: Sequence[str], report: Report = silent) -> Vectors:
        """Return unit vectors, in int8 where supported, which is enough to judge variants by."""
        return self._read_once(texts, "unit", self._encode, report) if texts else self._encode([])

    @cached_property
    def _encode(self) -> Encode:
        return self.encoder.in_int8() or self.encoder.encode

    def _read_once(
        self,
        texts: Sequence[str],
        form: str,
        read: Callable[[Sequence[str]], Vectors],
        report: Report,
    ) -> Vectors:
        if self._bytes > MAX_BYTES:
            self._known, self._bytes = {}, 0
        known = self._known  # another thread may start a new one meanwhile
        new = [text for text in dict.fromkeys(texts) if (text, form) not in known]
        for block in blocks(new, report, READING):  # so that a cancelled job's work is kept
            vectors = read(block)
            known.update(zip(((text, form) for text in block), vectors, strict=True))
            self._bytes += vectors.nbytes
        return np.array([known[text, form] for text in texts], dtype=np.float32)
