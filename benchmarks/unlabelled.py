"""Measure what an unlabelled log adds to a five-shot model, and how near its student comes."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory

from core import Example, read_examples
from core.examples.log import tally
from core.model.classifier import Classifier
from core.progress import silent
from core.recipe import Recipe
from core.ship.student import train_and_compare
from core.training.self_training import learn_from_log

from .models import CachedVectors, data_parser, on_every_core, trained
from .splits import held_out_rows, log_rows, training_rows
from .trust import calibration_error

OFF_TOPIC = {
    "banking77": ["hwu64/train_full.csv", "snips/train_full.csv"],
    "hwu64": ["banking77/train_full.csv", "sofmattress/train.csv"],
}
OFF_TOPIC_SHARE = 0.3


def figures(model: Classifier, test: list[Example], far: list[Example]) -> str:
    inside, outside = (model.predict([row.text for row in rows]) for rows in (test, far))
    right = [answer.best == row.intent for answer, row in zip(inside, test, strict=True)]
    shares = (
        right,
        [answer.intent is not None for answer in inside],
        [not answer.intent for answer in outside],
    )
    error = calibration_error([answer.confidence for answer in inside], right)
    cells = " | ".join(f"{100 * fmean(share):.1f}" for share in shares)
    return f"{model.self_labelled:,} | {cells} | {error:.3f}"


def measure(options: Namespace, name: str) -> tuple[list[str], str]:
    data = options.data
    plain, _ = trained(training_rows(data, name, 5), Recipe(), options.keep)
    teacher = replace(plain, encoder=CachedVectors(plain.encoder))
    test = held_out_rows(data, name, options.split)
    far = read_examples(data / "clinc150" / f"oos_{options.split}.csv")
    on_topic = [row.text for row in log_rows(data, name)]
    pool = [row.text for file in OFF_TOPIC[name] for row in read_examples(data / file)]
    others = Random(0).sample(pool, round(len(on_topic) * OFF_TOPIC_SHARE / (1 - OFF_TOPIC_SHARE)))
    logs = {"None": [], "On topic": on_topic, "30% off topic": on_topic + others}
    models = {kind: learn_from_log(teacher, tally(texts), silent) for kind, texts in logs.items()}
    lines = [f"| {name} | {kind} | {figures(model, test, far)} |" for kind, model in models.items()]

    best = replace(models["On topic"], encoder=plain.encoder)  # whose real speed is to be measured
    with TemporaryDirectory() as scratch:
        folders = Path(scratch, "teacher"), Path(scratch, "student")
        best.save(folders[0])
        large, small, *_ = train_and_compare(best, folders, tally(on_topic), [*test, *far], silent)
    cells = [
        f"{100 * (a or 0):.1f} / {100 * (b or 0):.1f}"
        for a, b in zip(large[:3], small[:3], strict=True)
    ]
    ratio = small.texts_per_second / large.texts_per_second
    return lines, f"| {name} | {' | '.join(cells)} | {small.megabytes:.1f} MB | {ratio:.0f}× |"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=list(OFF_TOPIC))
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    options = parser.parse_args()
    results = on_every_core(measure, ((options, name) for name in options.sets))
    print("| Set | Log | Used | Accuracy | In scope answered | Far refused | ECE |")
    print("|---" * 7 + "|", *(line for lines, _ in results for line in lines), sep="\n")
    print(
        "\n| Set | Accuracy, teacher / student | In scope refused | Far refused | Student’s size | Speed |"
    )
    print("|---" * 6 + "|", *(line for _, line in results), sep="\n")


if __name__ == "__main__":
    main()
