"""Read texts with ONNX Runtime and a tokenizer, and no torch."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from threading import Lock
from typing import Any, TypeAlias
from weakref import WeakSet

import numpy as np
import onnxruntime

from ..threads import usable_cores
from ..vectors import Vectors
from .span_tagger import Passage
from .tokens import Layout, Tokens, batches_by_length, lay_out
from .word_states import read_words

VECTORS, STATES = "vectors", "states"  # a graph's outputs; the second only beside an entity tagger
EXACT = "exact"  # an input of a graph that can compute in float32 or in int8
WORDS = "words"  # the word table, an input so that sessions share it; from version 6 on
FEW_TOKENS = 100

Session: TypeAlias = onnxruntime.InferenceSession
_readers: WeakSet["GraphReader"] = WeakSet()


def open_session(graph: bytes, threads: int, arrays: Mapping[str, Any] | None = None) -> Session:
    """`arrays` are the weights that the graph leaves out."""
    options = onnxruntime.SessionOptions()
    # Threads that went on spinning after a batch would slow the head down.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(one) for one in (arrays or {}).values()]
    if arrays:
        options.add_external_initializers(list(arrays), values)
    onnxruntime.disable_telemetry_events()  # in case the calling program loaded it before us
    # That fused kernel takes several times as long as the two that it replaces.
    slower = ["SkipLayerNormFusion"]
    return Session(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower)


class GraphReader:
    """A few texts are shared out among the cores. Many go a batch to each core, which is faster."""

    def __init__(
        self, tokens: Tokens, open_graph: Callable[[int], Session], words: Vectors | None
    ) -> None:
        self.tokens, self.words, self._cores = tokens, words, usable_cores()
        self._open_graph, self._opening = open_graph, Lock()
        self._sessions: dict[int, Session] = {}  # by their number of threads
        _readers.add(self)

    def encode(self, texts: Sequence[str], *, exact: bool = True) -> Vectors:
        tokenised = self.tokens.split(texts or [""])  # even no vectors have a width
        batches = list(batches_by_length(tokenised))
        is_few = len(batches) == 1 or sum(map(len, tokenised)) < FEW_TOKENS

        def read(batch: list[int]) -> Vectors:
            # With a row to itself, a text gets the same vector in any batch.
            own = [tokenised[n] for n in batch]
            layout = lay_out(own, self.tokens.pad_token, self.tokens.style, packed=False)
            return self._run(VECTORS, layout, exact, self._cores if is_few else 1)

        if is_few:
            parts = list(map(read, batches))
        else:
            with ThreadPoolExecutor(self._cores) as pool:
                parts = list(pool.map(read, batches))
        return np.concatenate(parts)[np.argsort(np.concatenate(batches))][: len(texts)]

    def word_states(self, passages: Sequence[Passage]) -> Iterator[Vectors]:
        return read_words(
            passages, self.tokens, lambda one: self._run(STATES, one, True, self._cores)
        )

    @cached_property
    def supports_int8(self) -> bool:
        return any(one.name == EXACT for one in self._session(self._cores).get_inputs())

    def _run(self, output: str, layout: Layout, exact: bool, threads: int) -> Vectors:
        session = self._session(threads)
        given = layout._asdict() | {EXACT: np.array(exact), WORDS: self.words}
        inputs = {one.name: given[one.name] for one in session.get_inputs()}
        return np.asarray(session.run([output], inputs)[0])

    def _session(self, threads: int) -> Session:
        with self._opening:
            if threads not in self._sessions:
                self._sessions[threads] = self._open_graph(threads)
            return self._sessions[threads]


def _close_sessions() -> None:
    for reader in _readers:
        reader._sessions = {}


# A forked child has none of a session's threads, and would wait for them for ever when it exits.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_sessions)
