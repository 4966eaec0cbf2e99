"""Run the commands that train and use a model. A command's docstring is its help."""

import sys
from argparse import Namespace
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import asdict
from itertools import groupby
from typing import Any

from .. import api
from ..assets import ROOT
from ..errors import TenshotError
from ..examples.example import OUT_OF_SCOPE, check_trainable, intents_of
from ..examples.log import log_outcome
from ..model.folder import check_destination
from ..progress import silent
from ..recipe import EVERYDAY_PRESETS, MULTILINGUAL, PRESETS
from .inputs import chosen_recipe, read, read_examples, read_project, read_traffic, read_unlabelled
from .terminal import note, print_json, print_result, printable, progress_bars


def app(flags: list[str]) -> None:
    from streamlit.web.cli import main

    main(["run", str(ROOT / "app.py"), *flags], prog_name="tenshot app")


def train(options: Namespace) -> None:
    """Train a classifier and save it."""
    examples, reading = read_examples(options)
    check_trainable(examples, reading.descriptions)
    check_destination(options.output)
    log = read_unlabelled(options)
    labels = read_traffic(options, intents_of(examples, reading.descriptions))
    with progress_bars("Starting") as report, ThreadPoolExecutor(1) as thread:
        # The language detector unpacks while torch loads.
        choosing = thread.submit(chosen_recipe, examples, reading, options)
        from ..encoder.device import choose_device

        recipe = choosing.result()
        if (device := choose_device(options.device)).advice:
            note(device.advice)
        classifier, _, seconds, *_ = api.run_training(
            examples, recipe, device.name, report, log=log, labels=labels
        )
    classifier.with_replies(reading.replies).save(options.output)
    from ..evaluation.check import TOO_FEW, can_estimate
    from ..labelling.estimate import traffic_outcome

    if not can_estimate(examples):
        note(TOO_FEW)
    if options.unlabelled:
        note(log_outcome(classifier.self_labelled, len(log)))
    if labels:
        note(traffic_outcome(classifier))
    summary = {
        "model": str(options.output),
        "intents": len(classifier.intents),
        "examples": len(set(examples)),
        "encoder": recipe.encoder,
        "seed": recipe.seed,
        "device": device.name,
        "labels": len(labels),
        "self_labelled": classifier.self_labelled,
        "seconds": seconds,
    }
    learned = f"Learned {summary['intents']} intents from {summary['examples']} examples"
    time = f"in {seconds:.1f} s on {device.label}"
    print_result(options, summary, f"{learned} {time}. The model is in {options.output}.")


def predict(options: Namespace) -> None:
    """Classify texts with a trained model."""
    from ..model.values.moment import parse_moment

    now = None if options.now is None else parse_moment(options.now)
    # An argument may hold bytes that are not text, which no tokenizer accepts.
    texts = [text.encode(errors="replace").decode() for text in options.texts]
    if options.file:
        texts += [row.text for row in read(options, labelled=False).rows]
    elif not texts:
        raise TenshotError("There is nothing to classify; give some texts, or --file FILE.")
    with progress_bars("Loading the model"):
        classifier = api.load(options.model, options.device)
        from ..model.prediction import CUT_NOTE
    among = options.among and [
        name.strip()
        for given in options.among
        for name in ([given] if given in classifier.intents else given.split(","))
    ]
    # On a terminal the answers themselves show the progress.
    with nullcontext(silent) if sys.stdout.isatty() else progress_bars("Predicting") as report:
        for answer in classifier.predict_lazily(texts, report, among=among, now=now):
            if options.json:
                print_json(answer.to_dict())
                continue
            confidence = f"{answer.confidence:.0%}" if answer.intent else "-"
            cells = answer.intent or OUT_OF_SCOPE, confidence, answer.text
            print(*map(printable, cells), sep="\t", flush=sys.stdout.isatty())
            if answer.choices:
                note(f"Ask which was meant: {', '.join(answer.choices)}")
            for found in answer.entities:
                role = f" ({found.role})" if found.role else ""
                note(f"{found.entity}{role}: {found.value}")
            for more in answer.also:
                note(f"Also {more.intent}, {more.confidence:.0%}: {more.text}")
            if answer.truncated:
                note(CUT_NOTE)


def evaluate(options: Namespace) -> None:
    """Score a trained model on labelled texts."""
    examples, reading = read_examples(options, test_set=True)
    with progress_bars("Loading the model") as report:
        model = api.load(options.model, options.device)
        scores = api.evaluate(model, examples, report, annotations=reading.annotations)
    if scores.learned:
        outcome = "so the score flatters" if scores.learned == len(examples) else "and not scored"
        note(f"Among the model's examples and labels, {outcome}: {scores.learned:,} rows.")
    if scores.unknown_intents:
        note(f"Not in the model, so counted as wrong: {', '.join(scores.unknown_intents)}")
    if options.json:
        print_json(asdict(scores))
        return
    if scores.intents:
        _print_scores("intent", "examples", scores.intents)
        print(f"These count the top-ranked intent. Macro F1: {scores.macro_f1:.1%}.\n")
    if scores.entities:
        _print_scores("entity", "marked", scores.entities.entities)
        print("A value counts only if both of its edges are right.\n")
    print(scores.sentences())


def _print_scores(kind: str, counted: str, scores: Mapping[str, Any]) -> None:
    width = max(len(kind), *map(len, scores))
    print(f"{kind:{width}}  precision  recall      F1  {counted:>8}")
    for name, score in scores.items():
        figures = f"{score.precision:9.1%}  {score.recall:6.1%}  {score.f1:6.1%}"
        print(f"{printable(name):{width}}  {figures}  {getattr(score, counted):8}")


def augment(options: Namespace) -> None:
    """List the variants that training would use."""
    examples, recipe = read_project(options)
    with progress_bars("Starting") as report:
        variants = api.variants_of(examples, recipe, options.device, report)
    for (source, intent), group in groupby(variants, lambda row: (row.source, row.intent)):
        if not options.json:
            print(printable(f"{source}  [{intent}]"))
        for variant in group:
            fields = variant._asdict()
            if spans := fields.pop("spans"):
                fields["entities"] = [{"entity": n, "start": a, "end": b} for n, a, b, _ in spans]
            print_result(options, fields, f"  {variant.operation:10} {variant.text}")


def download(options: Namespace) -> None:
    """Fetch the encoders now, to work offline later."""
    from ..encoder.download import fetch_encoder

    presets = [options.preset] if options.preset else EVERYDAY_PRESETS
    names = [PRESETS[preset].encoder for preset in presets]
    names += [MULTILINGUAL[name] for name in names if options.multilingual]
    for name in [options.encoder] if options.encoder else names:
        with progress_bars("Connecting") as report:
            folder = fetch_encoder(name, report)
        fields = {"encoder": name, "folder": str(folder)}
        print_result(options, fields, f"{name} is ready in {folder}")
