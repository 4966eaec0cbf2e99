import pytest

from core import Example
from core.augment.corpus import build_corpus
from core.augment.variant import Variant
from core.model.tokens import Tokens
from core.recipe import Recipe


@pytest.fixture
def corpus():
    examples = [Example(f"{intent}{n}" + " x" * n, intent) for intent in "abcd" for n in range(5)]
    examples.append(Example("alone", "e"))
    variants = [
        Variant(e.text, f"{e.text}-{n}", e.intent, "swap") for e in examples for n in range(2)
    ]
    return build_corpus(examples, variants, Recipe())


@pytest.fixture
def texts_read(monkeypatch):
    """Every text that any encoder tokenises."""
    read, split = [], Tokens.split
    monkeypatch.setattr(
        Tokens, "split", lambda self, texts: read.extend(texts) or split(self, texts)
    )
    return read
