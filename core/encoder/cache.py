"""An unchanged encoder that reads each text only once."""

from collections.abc import Sequence

import numpy as np

from ..progress import Report, blocks, silent
from ..vectors import Vectors, unit
from .encoder import READING, Encoder

MAX_BYTES = 400_000_000


class CachedEncoder:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._known: dict[tuple[str, bool], Vectors] = {}
        self._bytes = 0

    def pooled(
        self, texts: Sequence[str], report: Report = silent, *, all_layers: bool = False
    ) -> Vectors:
        """(texts, layers, width), before any readout."""
        if self._bytes > MAX_BYTES:
            self._known, self._bytes = {}, 0
        known = self._known  # another thread may start a new one meanwhile
        new = [text for text in dict.fromkeys(texts) if (text, all_layers) not in known]
        for block in blocks(new, report, READING):  # so that a cancelled job's work is kept
            vectors = self.encoder.pooled(block, all_layers=all_layers)
            known.update(zip(((text, all_layers) for text in block), vectors, strict=True))
            self._bytes += vectors.nbytes
        return np.array([known[text, all_layers] for text in texts], dtype=np.float32)

    def encode(self, texts: Sequence[str], report: Report = silent) -> Vectors:
        return unit(self.pooled(texts, report)[:, -1]) if texts else self.encoder.encode([])
