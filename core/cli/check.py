"""The `check` command."""

from argparse import Namespace
from dataclasses import asdict

from .. import api
from ..errors import TenshotError
from .inputs import read_project
from .terminal import print_json, printable, progress_bars


def check(options: Namespace) -> None:
    """Estimate how good a file's examples are, and list what to fix."""
    from ..evaluation.check import TOO_FEW

    least = options.min_accuracy
    if least is not None and not (0 <= least <= 1 and options.estimate):
        raise TenshotError(
            "--min-accuracy takes a share such as 0.9, and needs the estimate; fix the flags."
        )
    examples, recipe = read_project(options)
    with progress_bars("Starting") as report:
        quality = api.check(
            examples, recipe, estimate=options.estimate, device=options.device, report=report
        )
    scores = quality.scores
    conflicts = sum(item.kind == "conflict" for item in quality.todo)
    if options.json:
        print_json(
            {
                "handled": scores and scores.handled,
                "handled_interval": quality.handled_interval,
                "accuracy": scores and scores.accuracy,
                "interval": quality.interval,
                "macro_f1": scores and scores.macro_f1,
                "intents": scores and asdict(scores)["intents"],
                "conflicts": conflicts,
                "todo": [
                    {
                        "kind": one.kind,
                        "message": one.message,
                        "intents": one.intents,
                        "text": one.text,
                    }
                    for one in quality.todo
                ],
                "suspects": [
                    row.example._asdict() | {"answer": row.answer} for row in quality.suspects
                ],
            }
        )
    else:
        if scores and quality.handled_interval:
            low, high = quality.handled_interval
            print(
                f"Handled right: an estimated {scores.handled:.1%}, probably {low:.0%} to {high:.0%}."
            )
            print(*(f"{name}: {share:.1%}." for name, share in scores.mistakes.items()))
            print(f"Top-ranked accuracy, which ignores refusals: {scores.accuracy:.1%}.")
            print("Real traffic is usually harder.")
        elif options.estimate:
            print(TOO_FEW)
        for number, item in enumerate(quality.todo, 1):
            print(f"{number}. {printable(item.message)}")
        if not quality.todo:
            print("Nothing to fix.")

    if options.fail_on_conflicts and conflicts:
        raise TenshotError(f"Texts under several intents: {conflicts}; keep each under one.")
    if least is not None and scores is None:
        raise TenshotError(TOO_FEW)
    if least is not None and scores and (scores.accuracy or 0) < least:
        raise TenshotError(
            f"The estimated top-ranked accuracy, {scores.accuracy:.1%}, is below {least:.1%}; "
            "work through the list and check again."
        )
