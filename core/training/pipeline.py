"""From examples to a classifier: augment, tune the encoder, fit the head."""

from collections.abc import Sequence

import torch

from ..augment.corpus import Corpus, build_corpus
from ..augment.eda import make_variants
from ..augment.variant import Variant
from ..examples.example import OUT_OF_SCOPE, Example, check_trainable, intents_of
from ..model.classifier import Classifier
from ..model.encoder import Encoder
from ..model.head import fit_head
from ..progress import Report, silent
from .loop import run_curriculum
from .recipe import Recipe

# Turns head scores into confidences. Fitted once, by log loss on validation data across sets.
TEMPERATURE = 0.07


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
    _tune(encoder, build_corpus(examples, variants, recipe), recipe, report)

    texts = [example.text for example in examples]
    vectors = encoder.encode(texts, report, "Finishing the classifier")
    label_of = {name: label for label, name in enumerate([*intents_of(examples), OUT_OF_SCOPE])}
    head = fit_head(texts, vectors, [label_of[example.intent] for example in examples])
    return Classifier(encoder, head, TEMPERATURE, examples, vectors, recipe)


def _tune(encoder: Encoder, corpus: Corpus, recipe: Recipe, report: Report) -> None:
    device = encoder.device

    def embed(rows: list[int]) -> torch.Tensor:
        tokens = encoder.tokenize([corpus.texts[row] for row in rows])
        kind = torch.device(device.name).type
        with torch.autocast(kind, torch.bfloat16, enabled=device.bfloat16):
            return encoder.embed(tokens)

    run_curriculum(corpus, recipe, embed, encoder.unfreeze(), report)
