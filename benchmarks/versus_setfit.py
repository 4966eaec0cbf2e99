"""Time Tenshot and then SetFit's defaults, with the same encoder and the same rows."""

import argparse
import json
import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from core import Example, export, load
from core.encoder.encoder import encoder_for
from core.examples.example import intents_of
from core.recipe import Recipe
from core.training.pipeline import fit

from .models import accuracy_on
from .splits import held_out_rows, log_rows, training_rows
from .timing import tenshot, write_lines

# A set, and how many of its intents are drawn at random.
PROJECTS = {"clinc_banking": 10, "hwu64": 10, "clinc150": 10, "banking77": 77}
BATCH, SINGLES = 4000, 100
CUT_SHORT = 30  # steps; on 77 intents SetFit's defaults take over 36,000


class Project(NamedTuple):
    examples: list[Example]
    test: list[Example]
    batch: list[str]


class Outcome(NamedTuple):
    training: float | None  # seconds from a loaded encoder to a finished model
    rate: float
    single: float
    accuracy: float | None


def draw(data: Path, name: str, intents: int) -> Project:
    examples, random = training_rows(data, name), Random(8)
    kept = random.sample(intents_of(examples), intents)
    texts = [row.text for row in log_rows(data, name.replace("_banking", "150"))]
    return Project(
        [row for row in examples if row.intent in kept],
        [row for row in held_out_rows(data, name, "test") if row.intent in kept],
        random.sample(texts, BATCH),
    )


def run_tenshot(project: Project, folder: Path, bfloat16: bool) -> dict[str, Outcome]:
    encoder = encoder_for(Recipe(), "cpu")
    encoder.device = replace(encoder.device, bfloat16=encoder.device.bfloat16 and bfloat16)
    started = perf_counter()
    classifier = fit(encoder, project.examples, Recipe()).classifier
    training = perf_counter() - started
    classifier.save(folder / "Tenshot")
    export(classifier, folder / "exported")
    file = write_lines(folder / "batch.txt", project.batch)
    outcomes = {}
    for name in ("Tenshot", "exported"):
        # SetFit is timed once it is loaded, so the time that one text takes is left out.
        whole, start = (tenshot("predict", folder / name, *a) for a in (["--file", file], ["hi"]))
        model, singles = load(folder / name), []
        for text in project.batch[:SINGLES]:
            asked = perf_counter()
            model.predict(text)
            singles.append(perf_counter() - asked)
        outcomes[name] = Outcome(
            training if name == "Tenshot" else None,
            BATCH / (whole.seconds - start.seconds),
            median(singles),
            accuracy_on(model, project.test),
        )
    return outcomes


def run_setfit(python: Path, project: Project, folder: Path) -> Outcome:
    is_whole = len(intents_of(project.examples)) <= 10
    job = {
        "encoder": Recipe.encoder,
        "texts": [row.text for row in project.examples],
        "intents": [row.intent for row in project.examples],
        "max_steps": -1 if is_whole else CUT_SHORT,
        "batch": project.batch,
        "singles": project.batch[:SINGLES],
        "test": [row.text for row in project.test] if is_whole else ["hi"],
    }
    command = [str(python.absolute()), "-P", str(Path(__file__).with_name("setfit_side.py"))]
    # SetFit leaves checkpoints where it runs.
    output = subprocess.check_output(command, input=json.dumps(job), cwd=folder, text=True)
    training, rate, single, answers = json.loads(output.splitlines()[-1])
    if not is_whole:
        return Outcome(None, rate, single, None)
    right = fmean(answer == row.intent for answer, row in zip(answers, project.test, strict=True))
    return Outcome(training, rate, single, right)


def cells(outcome: Outcome, rival: Outcome) -> list[str]:
    def times(slow: float | None, fast: float) -> str:
        return f" ({slow / fast:.1f}×)" if slow and outcome is not rival else ""

    return [
        f"{outcome.training:.1f} s{times(rival.training, outcome.training)}"
        if outcome.training
        else "",
        f"{outcome.rate:.0f}{times(outcome.rate, rival.rate)}",
        f"{1000 * outcome.single:.1f} ms{times(rival.single, outcome.single)}",
        f"{100 * outcome.accuracy:.1f}" if outcome.accuracy else "",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("setfit_python", type=Path, help="the Python of SetFit's environment")
    parser.add_argument("--no-bf16", dest="bfloat16", action="store_false")
    parser.add_argument("--sets", nargs="+", choices=PROJECTS, default=list(PROJECTS))
    options = parser.parse_args()
    print(
        "| Project | Model | Training | Texts a second | One text | Accuracy |\n" + "|---" * 6 + "|"
    )
    for name in options.sets:
        project = draw(options.data, name, intents := PROJECTS[name])
        with TemporaryDirectory() as scratch:
            ours = run_tenshot(project, Path(scratch), options.bfloat16)
            theirs = run_setfit(options.setfit_python, project, Path(scratch))
        for model, outcome in {"SetFit": theirs, **ours}.items():
            title = f"{name}, {intents} intents" * (outcome is theirs)
            print(f"| {title} | {model} | {' | '.join(cells(outcome, theirs))} |", flush=True)


if __name__ == "__main__":
    main()
