"""From examples to a classifier: augment, tune the encoder, fit the head."""

from collections.abc import Sequence

import torch

from ..augment.corpus import Corpus, build_corpus
from ..augment.eda import make_variants
from ..augment.variant import Variant
from ..examples.example import Example, check_trainable
from ..model.calibration import shipped_calibration
from ..model.classifier import Classifier
from ..model.encoder import Encoder
from ..model.head import fit_head
from ..progress import Report, silent
from .loop import run_curriculum
from .recipe import Recipe


def fit(
    encoder: Encoder,
    examples: Sequence[Example],
    recipe: Recipe,
    variants: Sequence[Variant] | None = None,
    report: Report = silent,
) -> Classifier:
    """Tune `encoder` in place. Pass `variants` to train on exactly those."""
    check_trainable(examples)
    examples = list(dict.fromkeys(examples))
    if variants is None:
        variants = make_variants(examples, recipe, encoder.encode, report)
    corpus = build_corpus(examples, variants, recipe)
    _tune(encoder, corpus, recipe, report)

    rows = [*examples, *corpus.names]
    vectors = encoder.encode([row.text for row in rows], report, "Finishing the classifier")
    head = fit_head(rows, vectors)
    return Classifier(
        encoder, head, shipped_calibration(), examples, vectors[: len(examples)], recipe
    )


def _tune(encoder: Encoder, corpus: Corpus, recipe: Recipe, report: Report) -> None:
    device = encoder.device

    def embed(rows: list[int]) -> torch.Tensor:
        tokens = encoder.tokenize([corpus.text_at(row) for row in rows])
        kind = torch.device(device.name).type
        with torch.autocast(kind, torch.bfloat16, enabled=device.bfloat16):
            return encoder.embed(tokens)

    run_curriculum(corpus, recipe, embed, encoder.unfreeze(), report)
