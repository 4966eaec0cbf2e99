"""Save and restore the encoder of an exported model."""

from functools import partial
from pathlib import Path
from typing import Any, Self

from tokenizers import Tokenizer

from ..vectors import Vectors
from .graph_reader import EXACT, WORDS, GraphReader, open_session
from .tokens import Style, Tokens

GRAPH = "encoder.onnx"


class OnnxEncoder(GraphReader):
    kind = "exported"

    def __init__(self, graph: bytes, tokens: Tokens, precision: str, words: Vectors | None) -> None:
        self._graph, self.precision = graph, precision
        super().__init__(tokens, words, open_graph := partial(open_session, graph, {}))
        if any(
            given.name == EXACT for given in self._session(open_graph, self._cores).get_inputs()
        ):
            self._open_int8 = open_graph  # this one graph has both precisions

    def save(self, folder: Path) -> dict[str, Any]:
        (folder / GRAPH).write_bytes(self._graph)
        self.tokens.tokenizer.save(str(folder / "tokenizer.json"))
        layout = [self.tokens.max_tokens, self.tokens.pad_token, self.tokens.packed]
        stored = {"layout": layout, "style": self.tokens.style._asdict(), WORDS: self.words}
        return stored | {"precision": self.precision}

    @classmethod
    def restore(cls, folder: Path, stored: dict[str, Any]) -> Self:
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        max_tokens, pad_token, packed = stored["layout"]
        tokens = Tokens(tokenizer, max_tokens, pad_token, packed, Style(**stored.get("style", {})))
        return cls((folder / GRAPH).read_bytes(), tokens, stored["precision"], stored.get(WORDS))
