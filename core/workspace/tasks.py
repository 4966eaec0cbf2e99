"""What the workers do. Each task imports the engine itself, so that the app never loads torch."""

from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from ..augment.corpus import Corpus, build_corpus
from ..augment.mixemb import blend
from ..augment.variant import Rejection, Variant, accepted
from ..errors import TenshotError
from ..evaluation.check import Fold, Survey
from ..evaluation.maps import (
    AugmentationMap,
    map_augmentation,
    map_training,
    mapped_examples,
    mapped_variants,
)
from ..examples.example import Example, with_stand_ins
from ..examples.language import are_multilingual
from ..model.prediction import Influence, Neighbour, Prediction, nearest_examples
from ..progress import Progress, Report, Step
from ..training.recipe import PLUS_MIXEMB, Recipe
from ..vectors import unit
from .messages import Messages
from .story import Addition, Story

MIX_STEPS = 20
SAMPLES_PER_STAGE = 3


class Hardware(NamedTuple):
    label: str | None  # None if the device is not there
    advice: str | None


def download(report: Report, encoder: str) -> None:
    from ..model.download import fetch_encoder

    fetch_encoder(encoder, report)


def hardware(report: Report, device: str) -> Hardware:
    from . import engine

    try:
        chosen = engine.choose_device(device)
    except TenshotError as error:  # an answer and not a failure, or the page would ask again
        return Hardware(None, str(error))
    return Hardware(chosen.label, chosen.advice)


def warm_up(report: Report, recipe: Recipe) -> None:
    from . import engine

    engine.previewer(recipe)
    are_multilingual([Example("load the detector", "")])


def variants(report: Report, examples: list[Example], recipe: Recipe) -> list[Variant]:
    from . import engine

    return engine.make_variants(examples, recipe, engine.previewer(recipe).encode, report)


def mix_neighbours(
    report: Report, examples: list[Example], recipe: Recipe, first: str, second: str
) -> list[list[Neighbour]]:
    """The examples nearest to the mix at each λ from 0 to 1, so that a slider needs no new job."""
    from . import engine

    encode = engine.previewer(recipe).encode
    examples = list(dict.fromkeys(examples))
    vectors = encode([example.text for example in examples], report)
    a, b = encode([first, second])
    weights = np.linspace(0, 1, MIX_STEPS + 1, dtype=np.float32)[:, None]
    return [nearest_examples(examples, vectors, mix) for mix in unit(blend(a, b, weights))]


def augmentation_map(
    report: Report, examples: list[Example], kept: list[Variant], recipe: Recipe
) -> AugmentationMap:
    from . import engine

    shown = mapped_examples(examples)
    corpus = build_corpus(shown, mapped_variants(kept, shown), recipe)
    vectors = engine.previewer(recipe).encode(corpus.readable, report)
    report(Progress(f"Laying out {len(vectors):,} points"))
    return map_augmentation(corpus, vectors)


def train(
    report: Report,
    examples: list[Example],
    recipe: Recipe,
    rejected: frozenset[Rejection],
    device: str,
    folder: Path,
    messages: Messages | None = None,
) -> Story:
    from . import engine

    encoder = engine.encoder_for(recipe, device, report)
    started = perf_counter()
    kept = accepted(engine.make_variants(examples, recipe, encoder.encode, report), rejected)
    shown = mapped_examples(with_stand_ins(examples, recipe.descriptions))
    texts = [example.text for example in shown]
    snapshots = [encoder.encode(texts, report, "Mapping the examples before training")]
    losses: list[float] = []

    def watch(event: Progress) -> None:
        report(event)
        if isinstance(event, Step):
            losses.extend(event.losses)
            if event.ends_stage and event.stage != PLUS_MIXEMB:
                snapshots.append(encoder.encode(texts))

    log = messages.for_training() if messages else {}
    classifier = engine.fit(encoder, examples, recipe, kept, watch, log)
    seconds = perf_counter() - started
    row_of = {example: row for row, example in enumerate(classifier.examples)}
    snapshots.append(classifier.vectors[[row_of[example] for example in shown]])
    report(Progress("Drawing the maps"))
    training_map = map_training(shown, snapshots)
    report(Progress("Saving the model"))
    classifier.save(folder)
    additions = _additions(build_corpus(examples, kept, recipe))
    used = len(log), classifier.self_labelled
    return Story(encoder.device.label, seconds, losses, additions, training_map, *used)


def survey(report: Report, examples: list[Example], recipe: Recipe, device: str) -> Survey:
    from . import engine

    return engine.survey_examples(report, examples, recipe, device)


def fold(report: Report, *arguments: Any) -> Fold:
    from . import engine

    return engine.train_and_test(report, *arguments)


def answer(
    report: Report, folder: Path, text: str
) -> tuple[Prediction, list[Neighbour], list[Influence], dict[str, str]]:
    from . import engine

    classifier = engine.classifier(folder)
    [prediction] = classifier.predict(text)
    influences = engine.explain(classifier, text, prediction.best)
    return prediction, classifier.nearest(text), influences, classifier.speller.repairs(text)


def answer_batch(report: Report, folder: Path, rows: list[Example]) -> list[Prediction]:
    from . import engine

    answers = engine.classifier(folder).predict_lazily([row.text for row in rows], report)
    return [one.briefly() for one in answers]


def _additions(corpus: Corpus) -> list[Addition]:
    def spaced(items: Sequence[str]) -> list[str]:
        return list(items[:: max(1, len(items) // SAMPLES_PER_STAGE)][:SAMPLES_PER_STAGE])

    texts = corpus.texts
    # The most even mixes, since one that is 99% of a parent shows nothing.
    evenest = np.argsort(np.abs(corpus.shares[:, 0] - 0.5))[: min(2, len(corpus.mixes))]
    mixes = [corpus.describe(row) for row in evenest]
    return [
        Addition(corpus.originals, spaced(texts[: corpus.originals])),
        Addition(len(texts) - corpus.originals, spaced(texts[corpus.originals :])),
        Addition(len(corpus.mixes), mixes),
    ]
