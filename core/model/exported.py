"""The encoder of an exported model: ONNX Runtime and a tokenizer, with no torch."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from ..vectors import Vectors
from .span_tagger import Passage
from .tokens import Layout, Style, Tokens, batch_end
from .word_states import TOKENS_PER_BATCH, read_words

GRAPH = "encoder.onnx"
VECTORS, STATES = "vectors", "states"  # its outputs; the second only beside an entity tagger


class OnnxEncoder:
    kind = "exported"

    def __init__(self, graph: Path, tokens: Tokens, precision: str) -> None:
        self.graph, self.tokens, self.precision = graph, tokens, precision
        options = onnxruntime.SessionOptions()
        # Threads that went on spinning after a batch would slow the head down.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        options.log_severity_level = 3
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]

    def encode(self, texts: Sequence[str]) -> Vectors:
        tokenised = self.tokens.split(texts or [""])  # even no vectors have a width
        parts = []
        start = 0
        while start < len(tokenised):
            stop = batch_end(tokenised, start, TOKENS_PER_BATCH)
            parts.append(self._run(VECTORS, self.tokens.lay_out(tokenised[start:stop])))
            start = stop
        return np.concatenate(parts)[: len(texts)]

    def word_states(self, passages: Sequence[Passage]) -> Iterator[Vectors]:
        return read_words(passages, self.tokens, lambda layout: self._run(STATES, layout))

    def _run(self, output: str, layout: Layout) -> Vectors:
        inputs = {name: getattr(layout, name) for name in self._inputs}
        return np.asarray(self._session.run([output], inputs)[0])

    def save(self, folder: Path) -> dict[str, Any]:
        shutil.copyfile(self.graph, folder / GRAPH)
        self.tokens.tokenizer.save(str(folder / "tokenizer.json"))
        layout = [self.tokens.max_tokens, self.tokens.pad_token, self.tokens.packed]
        return {"layout": layout, "style": self.tokens.style._asdict(), "precision": self.precision}

    @classmethod
    def restore(cls, folder: Path, stored: dict[str, Any]) -> Self:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        max_tokens, pad_token, packed = stored["layout"]
        tokens = Tokens(tokenizer, max_tokens, pad_token, packed, Style(**stored.get("style", {})))
        return cls(folder / GRAPH, tokens, stored["precision"])
