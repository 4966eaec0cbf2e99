"""Reading texts with ONNX Runtime and a tokenizer, and the encoder of an exported model."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from threading import Lock
from typing import Any, Self

import numpy as np
import onnxruntime
from onnxruntime import InferenceSession as Session
from tokenizers import Tokenizer

from ..vectors import Vectors
from .span_tagger import Passage
from .tokens import Layout, Style, Tokens, batches_by_length, lay_out
from .word_states import read_words

GRAPH = "encoder.onnx"
VECTORS, STATES = "vectors", "states"  # its outputs; the second only beside an entity tagger
EXACT = "exact"  # an input of a graph that can compute in float32 or in int8


def open_session(graph: Path | bytes, arrays: Mapping[str, Any] | None = None) -> Session:
    """`arrays` are the weights that the graph leaves out."""
    options = onnxruntime.SessionOptions()
    # Threads that went on spinning after a batch would slow the head down.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.intra_op_num_threads = thread_limit()
    options.log_severity_level = 3
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(one) for one in (arrays or {}).values()]
    if arrays:
        options.add_external_initializers(list(arrays), values)
    onnxruntime.disable_telemetry_events()
    # That fused kernel takes several times as long as the two that it replaces.
    slower = ["SkipLayerNormFusion"]
    return Session(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower)


def thread_limit() -> int:
    """The limit that torch and NumPy obey too, or 0 for none."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return int(limit) if limit.isdecimal() else 0


class GraphReader:
    def __init__(self, tokens: Tokens, open_graph: Callable[[], Session]) -> None:
        self.tokens, self._open_graph, self._opening = tokens, open_graph, Lock()
        self._session: Session | None = None

    @property
    def session(self) -> Session:
        """Opened on first use, as a model may only be saved."""
        with self._opening:
            self._session = self._session or self._open_graph()
            return self._session

    @property
    def can_round(self) -> bool:
        return EXACT in self._inputs

    def encode(self, texts: Sequence[str], *, exact: bool = True) -> Vectors:
        tokenised = self.tokens.split(texts or [""])  # even no vectors have a width
        batches, parts = list(batches_by_length(tokenised)), []
        for batch in batches:
            # With a row to itself, a text gets the same vector in any batch.
            own = [tokenised[n] for n in batch]
            layout = lay_out(own, self.tokens.pad_token, self.tokens.style, packed=False)
            parts.append(self._run(VECTORS, layout, exact))
        return np.concatenate(parts)[np.argsort(np.concatenate(batches))][: len(texts)]

    def word_states(self, passages: Sequence[Passage]) -> Iterator[Vectors]:
        return read_words(passages, self.tokens, lambda layout: self._run(STATES, layout, True))

    def _run(self, output: str, layout: Layout, exact: bool) -> Vectors:
        given = layout._asdict() | {EXACT: np.array(exact)}
        return np.asarray(self.session.run([output], {n: given[n] for n in self._inputs})[0])

    @cached_property
    def _inputs(self) -> list[str]:
        return [one.name for one in self.session.get_inputs()]


class OnnxEncoder(GraphReader):
    kind = "exported"

    def __init__(self, graph: Path, tokens: Tokens, precision: str) -> None:
        super().__init__(tokens, partial(open_session, graph))
        self.graph, self.precision = graph, precision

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
