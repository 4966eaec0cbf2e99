"""Encode texts with ONNX Runtime and a tokenizer, and no torch."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock
from typing import Any, TypeAlias
from weakref import WeakSet

import numpy as np
import onnxruntime

from ..threads import usable_cores
from ..vectors import Encode, Vectors
from .span_tagger import Passage
from .tokens import Layout, Tokens, batches_by_length
from .word_states import read_words

VECTORS, STATES = "vectors", "states"  # a graph's outputs; the second is for an entity tagger
EXACT = "exact"  # an input of a graph that can compute in float32 or in int8
WORDS = "words"  # the word table, an input so that sessions share it; from version 6 on
FEW_TOKENS = 100

Session: TypeAlias = onnxruntime.InferenceSession
OpenSession = Callable[[int], Session]  # takes the number of threads
_readers: WeakSet["GraphReader"] = WeakSet()


def open_session(graph: bytes, arrays: Mapping[str, Any], threads: int) -> Session:
    """Return a session of a graph. `arrays` are the weights that the graph leaves out."""
    options = onnxruntime.SessionOptions()
    # Threads that went on spinning after a batch would slow the head down.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in arrays.values()]
    if arrays:
        options.add_external_initializers(list(arrays), values)
    onnxruntime.disable_telemetry_events()  # in case the calling program loaded it before us
    # That fused kernel takes several times as long as the two that it replaces.
    slower = ["SkipLayerNormFusion"]
    return Session(graph, options, ["CPUExecutionProvider"], disabled_optimizers=slower)


def run_session(
    session: Session, outputs: list[str], words: Vectors | None, layout: Layout, exact: bool = True
) -> list[Vectors]:
    """Return the outputs for one batch, giving the session whichever inputs it has."""
    given = layout._asdict() | {EXACT: np.array(exact), WORDS: words}
    inputs = {wanted.name: given[wanted.name] for wanted in session.get_inputs()}
    return list(session.run(outputs, inputs))


class GraphReader:
    def __init__(
        self,
        tokens: Tokens,
        words: Vectors | None,
        open_float32: OpenSession,
        open_int8: OpenSession | None = None,
    ) -> None:
        self.tokens, self.words, self._cores = tokens, words, usable_cores()
        self._open_float32, self._open_int8, self._opening = open_float32, open_int8, Lock()
        self._sessions: dict[tuple[OpenSession, int], Session] = {}
        _readers.add(self)

    def encode(self, texts: Sequence[str], *, exact: bool = True) -> Vectors:
        tokenised = self.tokens.split(texts or [""])  # even no vectors have a width
        batches = list(batches_by_length(tokenised))
        # With a row to itself, a text gets the same vector in any batch.
        layouts = (self.tokens.lay_out([tokenised[n] for n in ns], pack=False) for ns in batches)
        # The cores share the work on a few texts. With many, a batch on each core is faster.
        if self._cores == 1 or len(batches) == 1 or sum(map(len, tokenised)) < FEW_TOKENS:
            vectors = list(map(partial(self._run, VECTORS, exact, self._cores), layouts))
        else:
            with ThreadPoolExecutor(self._cores) as pool:
                vectors = list(pool.map(partial(self._run, VECTORS, exact, 1), layouts))
        return np.concatenate(vectors)[np.argsort(np.concatenate(batches))][: len(texts)]

    def in_int8(self) -> Encode | None:
        return partial(self.encode, exact=False) if self._open_int8 else None

    def word_states(self, passages: Sequence[Passage]) -> Iterator[Vectors]:
        return read_words(passages, self.tokens, partial(self._run, STATES, True, self._cores))

    def _run(self, output: str, exact: bool, threads: int, layout: Layout) -> Vectors:
        open_graph = self._open_int8 if self._open_int8 and not exact else self._open_float32
        session = self._session(open_graph, threads)
        return run_session(session, [output], self.words, layout, exact)[0]

    def _session(self, open_graph: OpenSession, threads: int) -> Session:
        with self._opening:
            if (open_graph, threads) not in self._sessions:
                self._sessions[open_graph, threads] = open_graph(threads)
            return self._sessions[open_graph, threads]


def _close_sessions() -> None:
    for reader in _readers:
        reader._sessions = {}


# A forked child has none of a session's threads, and would wait for them for ever when it exits.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_close_sessions)
