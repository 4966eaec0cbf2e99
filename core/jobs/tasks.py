"""What the workers do. Every task takes a listener and the project's device first."""

import json
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np

from .. import api
from ..augment.augmenters import make_variants
from ..augment.corpus import Corpus, build_corpus
from ..augment.mixemb import blend
from ..augment.variant import Rejection, Variant
from ..discovery.log_map import map_log
from ..disk import disk_errors, staging, write_whole
from ..encoder.cache import CachedEncoder
from ..encoder.device import choose_device
from ..encoder.download import fetch_encoder
from ..encoder.encoder import load_encoder
from ..errors import TenshotError
from ..evaluation.explain import explain
from ..evaluation.quality import run_check_step
from ..examples.example import Example, with_stand_ins
from ..lab.experiment import Data, Trial
from ..lab.lesson_runs import run_lesson
from ..lab.lessons import LessonResult, lesson_recipe
from ..lab.outcome import Outcome
from ..lab.trial import run_trial
from ..maps.layout import (
    AugmentationMap,
    map_augmentation,
    map_training,
    mapped_examples,
    mapped_variants,
)
from ..model.classifier import Classifier
from ..model.folder import stored_strictness
from ..model.prediction import Neighbour, Prediction, nearest_examples
from ..progress import Progress, Report
from ..recipe import Recipe
from ..ship.card import Summary
from ..ship.student import train_and_compare
from ..text.language import are_multilingual
from ..vectors import unit
from ..workspace.history import Addition, TrainingHistory
from ..workspace.messages import PREDICTIONS, MessageLog
from .interface import (
    COMPARISON,
    MIX_STEPS,
    STUDENT,
    AudienceExample,
    Discovery,
    Explanation,
    Hardware,
)

SAMPLES_PER_STAGE = 3
EXPORT = "tenshot-export"

check_step = run_check_step
_loading = threading.Lock()  # so that two jobs do not each load the same model
_exporting = threading.Lock()  # torch traces one graph at a time
_presenting = threading.Lock()
_unsaved: dict[object, Classifier] = {}


def download(report: Report, device: str, encoder: str) -> None:
    fetch_encoder(encoder, report)


def hardware(report: Report, device: str) -> Hardware:
    try:
        chosen = choose_device(device)
    except TenshotError as error:  # an answer and not a failure, or the page would ask again
        return Hardware(None, str(error))
    return Hardware(chosen.label, chosen.advice)


def warm_up(report: Report, device: str, recipe: Recipe) -> None:
    _encoder(recipe, device)
    are_multilingual(["load the detector"])


def variants(report: Report, device: str, examples: list[Example], recipe: Recipe) -> list[Variant]:
    return make_variants(examples, recipe, _encoder(recipe, device).encode, report)


def mix_neighbours(
    report: Report, device: str, examples: list[Example], recipe: Recipe, parents: tuple[str, str]
) -> list[list[Neighbour]]:
    """The examples nearest to the mix at each λ from 0 to 1, so that a slider needs no new job."""
    encode, examples = _encoder(recipe, device).encode, list(dict.fromkeys(examples))
    vectors = encode([example.text for example in examples], report)
    first, second = encode(parents)
    weights = np.linspace(0, 1, MIX_STEPS + 1, dtype=np.float32)[:, None]
    return [nearest_examples(examples, vectors, mix) for mix in unit(blend(first, second, weights))]


def augmentation_map(
    report: Report, device: str, examples: list[Example], kept: list[Variant], recipe: Recipe
) -> AugmentationMap:
    shown = mapped_examples(examples)
    corpus = build_corpus(shown, mapped_variants(kept, shown), recipe)
    vectors = _encoder(recipe, device).encode(corpus.readable, report)
    report(Progress(f"Laying out {len(vectors):,} points"))
    return map_augmentation(corpus, vectors)


def train(
    report: Report,
    device: str,
    examples: list[Example],
    recipe: Recipe,
    rejected: frozenset[Rejection],
    folder: Path,
    messages: MessageLog | None = None,
) -> TrainingHistory:
    shown = mapped_examples(with_stand_ins(examples, recipe.descriptions))
    log = messages.for_training() if messages else {}
    classifier, corpus, seconds, losses, snapshots = api.run_training(
        examples, recipe, device, report, rejected=rejected, log=log, watched=shown
    )
    report(Progress("Drawing the maps"))
    training_map = map_training(shown, snapshots)
    report(Progress("Saving the model"))
    classifier.save(folder)
    label, used = classifier.encoder.device.label, (len(log), classifier.self_labelled)
    return TrainingHistory(label, seconds, losses, _additions(corpus), training_map, *used)


def answer(report: Report, device: str, folder: Path, text: str) -> Explanation:
    model = _model(folder, device)
    [prediction] = model.predict(text)
    request = prediction.request
    influences = explain(model, request, prediction.best)
    return Explanation(
        prediction, model.nearest(request), influences, model.speller.repairs(request)
    )


def answer_batch(report: Report, device: str, folder: Path, texts: list[str]) -> list[Prediction]:
    return [one.briefly() for one in _model(folder, device).predict_lazily(texts, report)]


def discover(report: Report, device: str, folder: Path, messages: MessageLog) -> Discovery:
    report(Progress("Loading the model"))
    analysis = api.analyse_log(_model(folder, device), messages.log(), report, folder / PREDICTIONS)
    entries = messages.project.entries()
    settled = [*messages.dismissed(), *(entry.text for entry in entries.by_id.values())]
    findings = analysis.findings(report, settled)
    report(Progress("Drawing the map"))
    return Discovery(findings, map_log(analysis, findings))


def export(
    report: Report, device: str, folder: Path, int8: bool, test: list[Example], estimate: str | None
) -> tuple[Summary, Path]:
    """Export a run's model, and zip it into the run's folder."""
    model, name = _model(folder, device), f"{EXPORT}.zip"
    with (
        _exporting,
        disk_errors("The export could not be written"),
        staging(folder) as scratch,
        TemporaryDirectory(dir=scratch) as unpacked,
        ZipFile(scratch / name, "w") as archive,  # weights barely compress
    ):
        target = Path(unpacked, EXPORT)
        summary = api.export(model, target, int8=int8, test=test, report=report, estimate=estimate)
        for path in sorted(target.rglob("*")):
            archive.write(path, path.relative_to(unpacked))
    return summary, folder / name


def student(report: Report, device: str, folder: Path, messages: MessageLog) -> None:
    teacher, test = _model(folder, device), messages.project.entries().test_set
    result = train_and_compare(teacher, (folder, folder / STUDENT), messages.log(), test, report)
    with disk_errors("The student's figures could not be saved"):
        write_whole(folder / STUDENT / COMPARISON, json.dumps(result).encode())


def trial(report: Report, device: str, planned: Trial) -> Outcome:
    fetch_encoder(planned.recipe.encoder, report)
    return run_trial(planned, _encoder(planned.recipe, device), report)


def lesson(report: Report, device: str, name: str, choice: str, data: Data) -> LessonResult:
    return run_lesson(name, choice, data, _encoder(lesson_recipe(data), device), report)


def audience_example(
    report: Report, device: str, examples: list[Example], recipe: Recipe, sentence: str
) -> AudienceExample:
    encode = _encoder(recipe, device).encode
    others = [example for example in examples if example.text != sentence]
    vectors = encode([example.text for example in others], report)
    [partner] = nearest_examples(others, vectors, encode([sentence])[0], 1)
    example = Example(sentence, partner.intent)
    written = make_variants([example, *others], recipe, encode, report)
    return AudienceExample(example, partner, [one for one in written if one.source == sentence])


def answer_unsaved(
    report: Report, device: str, examples: list[Example], recipe: Recipe, text: str
) -> Prediction:
    """The answer of a model that is trained once for a presentation, and never stored."""
    with _presenting:
        if (key := (*examples, recipe, device)) not in _unsaved:
            _unsaved.clear()
            _unsaved[key] = api.train(examples, recipe, device=device, report=report)
        return _unsaved[key].predict(text)[0]


def _encoder(recipe: Recipe, device: str) -> CachedEncoder:
    """An untrained encoder that keeps its vectors, so that an edit costs only the new texts."""
    with _loading:
        return _load_encoder(recipe.encoder, device, recipe.intent_aware)


def _model(folder: Path, device: str) -> Classifier:
    """A run's model, kept loaded, at the strictness that was last chosen."""
    with _loading:
        model = _load_model(folder, device)
    if (strictness := stored_strictness(folder)) == model.recipe.strictness:
        return model
    return replace(model, recipe=replace(model.recipe, strictness=strictness))


@lru_cache(maxsize=3)
def _load_encoder(name: str, device: str, intent_aware: bool) -> CachedEncoder:
    return CachedEncoder(load_encoder(name, device, intent_aware=intent_aware))


_load_model = lru_cache(maxsize=2)(api.load)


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
