"""Offer each use case once: pages, commands and Python all call these.

Heavy libraries load on first use, so that a bad file fails at once.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .drafting.collecting import Collected, from_connection
from .drafting.connection import TIMEOUT_SECONDS, connect
from .drafting.request import DraftKind, DraftRequest
from .drafting.review import NOT_COMPARED, Reviewed, better_intents, review
from .errors import TenshotError
from .examples.entities import NO_ANNOTATIONS, Annotations
from .examples.example import GOAL_PER_INTENT, Example, check_examples, check_trainable, intents_of
from .examples.given_entities import with_given, without_markup
from .examples.log import Log
from .formats.files import read_file
from .formats.into.comparison import stated_languages
from .formats.into.content import Content
from .formats.into.files import Updated, write_file_into
from .formats.logs import Messages, log_of
from .formats.overwriting import check_not_input
from .formats.reading import NO_REPLIES, Reading, ReadOptions, Replies
from .formats.summary import languages_of, select
from .formats.writing import write_file
from .model.patterns import check_pattern
from .progress import Progress, Report, silent
from .recipe import Recipe, recipe_for, with_settings

if TYPE_CHECKING:
    from .augment.variant import Variant
    from .discovery.findings import Findings
    from .encoder.cache import CachedEncoder
    from .evaluation.quality import Quality
    from .evaluation.scores import Scores
    from .lab.experiment import Data
    from .model.classifier import Classifier
    from .model.encoders import TextEncoder
    from .ship.card import Summary
    from .training.pipeline import TrainingResult

Examples = str | PathLike[str] | Iterable[tuple[str, str]]
ENTITY_SETTINGS = ("values", "patterns", "built_in")


def read_examples(path: str | PathLike[str], **options: Any) -> list[Example]:
    """Return the examples in a file. `options` settle an ambiguous one, as the flags do."""
    return read_file(path, ReadOptions(**options)).examples


def write_examples(
    examples: Examples,
    path: str | PathLike[str],
    to: str | None = None,
    language: str | None = None,
    replies: Replies = NO_REPLIES,
    annotations: Annotations = NO_ANNOTATIONS,
) -> list[str]:
    """Write the format `to`, or the one that the suffix names. Return what had to change."""
    rows, annotations = _annotated(_read(examples, output=path), annotations)
    return write_file(rows, Path(path), to, language, replies, annotations)


def write_into(
    examples: Examples,
    original: str | PathLike[str],
    path: str | PathLike[str],
    replies: Replies = NO_REPLIES,
    annotations: Annotations = NO_ANNOTATIONS,
    *,
    add_only: bool = False,
    replace: bool = False,
    renames: Mapping[str, str] | None = None,
    language: str | None = None,
) -> list[str]:
    """Write the examples into a copy of a platform's own file. Return what changed, or could not.

    If the examples lack a part of the original, `add_only` keeps it and `replace` removes it.
    `renames` maps old names of intents to new ones. `language` picks one of the bot's languages.
    """
    source = _read(examples, output=path)
    rows, annotations = _annotated(source, annotations)
    check_examples(rows)
    reading = source if isinstance(source, Reading) else Reading("")
    if language and languages_of(reading):
        rows = select(reading, [language])
    content = Content(rows, annotations, replies, renames=renames or {})
    paths = Path(original), Path(path)
    written = update_bot(content, reading, language, *paths, add_only=add_only, replace=replace)
    return [written.summary, *written.warnings]


def update_bot(
    content: Content, source: Reading, language: str | None, bot: Path, output: Path, **mode: bool
) -> Updated:
    """Write content into a copy of a bot. What `source` has and the content lacks is not removed."""
    content = content._replace(languages=stated_languages(content.examples, source, language))
    return write_file_into(content, bot, output, passed_over=source.examples, **mode)


def train(
    examples: Examples,
    preset: str | Recipe = "fast",
    *,
    traffic: str | PathLike[str] | Iterable[Sequence[str]] = (),
    unlabelled: Messages = (),
    keep_details: bool = False,
    replies: Replies = NO_REPLIES,
    device: str = "auto",
    report: Report = silent,
    **settings: Any,
) -> Classifier:
    """Train on a file or on (text, intent) pairs. `settings` are fields of `Recipe`.

    A text may mark its entities, as in “a [big](size:large) latte”. Three more settings add to
    those: `values={"size": {"large": ["big"]}}`, `patterns={"order": r"\\d{5}"}`, `built_in=["date"]`.

    `traffic` is a random sample of real messages with their intents, `out_of_scope` included, or
    the `labels` of a labelling session or of an earlier model.

    Here and wherever messages go, their private details get stand-ins unless `keep_details` is set.
    """
    source = _read(examples)
    pairs, recipe = _with_recipe(source, preset, settings)
    if isinstance(source, Reading):
        replies = {**source.replies, **replies}
    log = log_of(unlabelled, keep_details)
    rows = read_examples(traffic) if isinstance(traffic, str | PathLike) else traffic
    from .labelling.labels import checked_labels

    labels = checked_labels(rows, intents_of(pairs, recipe.descriptions), keep_details)
    result = run_training(pairs, recipe, device, report, log=log, labels=labels)
    return result.classifier.with_replies(replies)


def run_training(
    examples: list[Example], recipe: Recipe, device: str, report: Report, **options: Any
) -> TrainingResult:
    """Train, and return the model with a record of the run. `options` go to `pipeline.fit`."""
    check_trainable(examples, recipe.descriptions)
    from .encoder.encoder import encoder_for
    from .training.pipeline import fit

    return fit(encoder_for(recipe, device, report), examples, recipe, report, **options)


def discover(
    classifier: Classifier,
    messages: Messages,
    report: Report = silent,
    *,
    keep_details: bool = False,
) -> Findings:
    """Return what a model covers and misses among messages, and which are worth labelling."""
    return analyse_log(classifier, log_of(messages, keep_details), report)


def analyse_log(
    model: Classifier,
    log: Log,
    report: Report,
    folder: Path | None = None,
    settled: Iterable[str] = (),
) -> Findings:
    from .discovery.analysis import analyse

    return analyse(model, log, report, folder, settled)


def train_student(
    teacher: Classifier, messages: Messages, report: Report = silent, *, keep_details: bool = False
) -> Classifier:
    """Return a model of a few MB, with no transformer, that learned from the teacher."""
    log = log_of(messages, keep_details)
    from .training.student import teach_student

    return teach_student(teacher, log, report)


def export(
    classifier: Classifier,
    folder: str | PathLike[str],
    *,
    int8: bool = False,
    test: Examples = (),
    report: Report = silent,
    estimate: str | None = None,
    annotations: Annotations = NO_ANNOTATIONS,
) -> Summary:
    """Write a folder that predicts without torch. Its card has `estimate` and its score on `test`."""
    rows, marks = _annotated(_read(test, test_set=True), annotations)
    from .ship.export import export_model

    return export_model(
        classifier,
        Path(folder),
        int8=int8,
        test=rows,
        report=report,
        estimate=estimate,
        test_annotations=marks,
    )


def list_variants(
    examples: Examples,
    preset: str | Recipe = "fast",
    *,
    device: str = "auto",
    report: Report = silent,
    **settings: Any,
) -> list[Variant]:
    """Return the variants that `train` uses, given the same arguments."""
    return variants_of(*_with_recipe(examples, preset, settings), device, report)


def variants_of(rows: list[Example], recipe: Recipe, device: str, report: Report) -> list[Variant]:
    from .augment.augmenters import make_variants
    from .encoder.cache import CachedEncoder
    from .encoder.encoder import encoder_for

    encode = CachedEncoder(encoder_for(recipe, device, report)).encode
    return make_variants(rows, recipe, encode, report)


def check(
    examples: Examples,
    preset: str | Recipe = "fast",
    *,
    estimate: bool = True,
    device: str = "auto",
    report: Report = silent,
    **settings: Any,
) -> Quality:
    """Estimate accuracy by cross-validation, and list what to fix."""
    from .evaluation.quality import assess

    return assess(*_with_recipe(examples, preset, settings), estimate, device, report)


def draft(
    examples: Examples = (),
    kind: str = DraftKind.EXAMPLES,
    *,
    url: str,
    model: str,
    key: str = "",
    intents: Iterable[str] = (),
    count: int = GOAL_PER_INTENT,
    about: str = "",
    timeout: float = TIMEOUT_SECONDS,
    device: str = "auto",
    report: Report = silent,
    **settings: Any,
) -> Reviewed:
    """Send the intents and a few examples of each to the language model at `url`, for drafts."""
    if kind not in list(DraftKind):
        raise TenshotError(
            f"There is no kind of draft “{kind}”; use one of {', '.join(DraftKind)}."
        )
    pairs, recipe = _with_recipe(examples, settings.pop("preset", "fast"), settings)
    chosen = [intents] if isinstance(intents, str) else list(intents)
    request = DraftRequest(DraftKind(kind), pairs, recipe.descriptions, chosen, count, about)
    collected = from_connection(request, connect(url, model, key, timeout), report)
    return review_drafts(collected, request, recipe, device, report)


def review_drafts(
    collected: Collected, request: DraftRequest, recipe: Recipe, device: str, report: Report
) -> Reviewed:
    """Mark the drafts. They may have cost money, so an encoder that fails does not lose them."""
    examples, descriptions = request.examples, request.descriptions
    better, problems = [], list(collected.problems)
    if collected.kind != DraftKind.INTENTS:
        from .encoder.encoder import encoder_for

        try:
            encode = encoder_for(recipe, device, report).encode
            better = better_intents(collected.rows, examples, descriptions, encode)
        except TenshotError as error:
            problems.append(f"{NOT_COMPARED} {error}")
    return Reviewed(review(collected, [*examples, *descriptions], better), problems)


def course(title: str, data: Data, cache: CachedEncoder, report: Report = silent) -> bytes:
    """Run every lesson with each of its choices, and return the course as one web page."""
    from .figures.course import course_html
    from .figures.style import intent_colours
    from .lab.lesson_runs import run_lesson
    from .lab.lessons import LESSONS

    wanted = [(name, choice) for name, lesson in LESSONS.items() for choice in lesson.choices]
    results = {}
    for done, (name, choice) in enumerate(wanted):
        report(Progress("Running the lessons", done, len(wanted)))
        results[name, choice] = run_lesson(name, choice, data, cache, silent)
    return course_html(title, results, intent_colours(intents_of(data.examples)))


def load(folder: str | PathLike[str], device: str = "auto") -> Classifier:
    """Return a saved model of any kind. Only a trained one can use a GPU, which must be named."""
    from .model.classifier import load_classifier

    return load_classifier(Path(folder), partial(_restore_encoder, device=device))


def evaluate(
    classifier: Classifier,
    examples: Examples,
    report: Report = silent,
    *,
    annotations: Annotations = NO_ANNOTATIONS,
) -> Scores:
    """Score a model. Rows that it learned from count only if there are no others."""
    from .evaluation.scores import score

    rows, marks = _annotated(_read(examples, test_set=True), annotations)
    predictions = classifier.predict_lazily([row.text for row in rows], report)
    answers = [prediction.briefly() for prediction in predictions]
    if scores := score(rows, answers, classifier.learned, marks):
        return scores
    if scores := score(rows, answers, annotations=marks):
        return replace(scores, learned=scores.rows)
    raise TenshotError("No example has an intent to score; add some that have.")


def _restore_encoder(folder: Path, stored: dict[str, Any], device: str) -> TextEncoder:
    is_processor = device.strip().lower() in ("auto", "cpu")
    if stored["kind"] == "trained":
        from .graph.trained import TrainedEncoder

        if is_processor and (encoder := TrainedEncoder.restore(folder, stored)):
            return encoder
        from .encoder.encoder import Encoder

        return Encoder.restore(folder, stored, device)
    if not is_processor:
        raise TenshotError(f"The model in “{folder}” runs on the processor; leave out the device.")
    if stored["kind"] == "exported":
        from .model.exported import OnnxEncoder

        return OnnxEncoder.restore(folder, stored)
    from .model.student import StudentEncoder

    return StudentEncoder.restore(stored)


def _with_recipe(
    source: Examples | Reading, preset: str | Recipe, settings: dict[str, Any]
) -> tuple[list[Example], Recipe]:
    """Return the examples, and the recipe that the preset, the settings and the file come to."""
    source = _read(source)
    # A setting comes before the recipe's own, and that before the file's.
    settings = {name: value for name, value in settings.items() if value is not None}
    if isinstance(preset, Recipe):
        held = {"descriptions": preset.descriptions, "annotations": preset.annotations}
        settings = {name: value for name, value in held.items() if value} | settings
    if isinstance(source, Reading):
        settings = {"descriptions": source.descriptions} | settings
        pairs, marks = source.examples, settings.get("annotations", source.annotations)
    else:
        pairs, marks = without_markup(source, settings.get("annotations") or NO_ANNOTATIONS)
    check_examples(pairs)
    given = [settings.get(name) or {} for name in ENTITY_SETTINGS]
    for _, pattern in with_given(NO_ANNOTATIONS, *given).patterns:
        check_pattern(pattern)
    rest = {name: value for name, value in settings.items() if name not in ENTITY_SETTINGS}
    rest["annotations"] = with_given(marks, *given)
    if isinstance(preset, Recipe):
        return pairs, with_settings(preset, **rest)
    return pairs, recipe_for(pairs, preset, **rest)


def _read(
    source: Examples | Reading, output: str | PathLike[str] | None = None, *, test_set: bool = False
) -> Iterable[tuple[str, str]] | Reading:
    """Read the source if it is a path, which the output must then not overwrite."""
    if not isinstance(source, str | PathLike):
        return source
    if output:
        check_not_input(Path(output), Path(source))
    return read_file(source, ReadOptions(test_set=test_set))


def _annotated(
    source: Iterable[tuple[str, str]] | Reading, given: Annotations
) -> tuple[list[Example], Annotations]:
    """Return the examples, with the entities that are given or else their own."""
    if isinstance(source, Reading):
        return source.examples, given or source.annotations
    return without_markup(source, given)
