"""Run the `check` command."""

from argparse import Namespace
from dataclasses import asdict

from ..errors import TenshotError
from .inputs import read_project
from .terminal import print_result, progress_bars

ITEM_FIELDS = "kind", "message", "intents", "text"


def check(options: Namespace) -> None:
    """Estimate how good a file's examples are, and list what to fix."""
    from ..evaluation.check import TOO_FEW
    from ..evaluation.quality import assess

    least = options.min_accuracy
    if least is not None and not (0 <= least <= 1 and options.estimate):
        raise TenshotError(
            "--min-accuracy takes a share such as 0.9, and needs the estimate; fix the flags."
        )
    examples, recipe = read_project(options)
    with progress_bars("Starting") as report:
        quality = assess(examples, recipe, options.estimate, options.device, report)
    scores, lines = quality.scores, [TOO_FEW] if options.estimate else []
    conflicts = sum(item.kind == "conflict" for item in quality.todo)
    fields = {
        "handled": scores and scores.handled,
        "handled_interval": quality.handled_interval,
        "accuracy": scores and scores.accuracy,
        "interval": quality.interval,
        "macro_f1": scores and scores.macro_f1,
        "intents": scores and asdict(scores)["intents"],
        "conflicts": conflicts,
        "todo": [{name: getattr(item, name) for name in ITEM_FIELDS} for item in quality.todo],
        "suspects": [row.example._asdict() | {"answer": row.answer} for row in quality.suspects],
    }
    if scores and quality.handled_interval:
        low, high = quality.handled_interval
        lines = [
            f"Handled right: an estimated {scores.handled:.1%}, probably {low:.0%} to {high:.0%}.",
            " ".join(f"{name}: {share:.1%}." for name, share in scores.mistakes.items()),
            f"Top-ranked accuracy, which ignores refusals: {scores.accuracy:.1%}.",
            "Real traffic is usually harder.",
        ]
    todo = [f"{number}. {item.message}" for number, item in enumerate(quality.todo, 1)]
    print_result(options, fields, *lines, *todo or ["Nothing to fix."])

    if options.fail_on_conflicts and conflicts:
        raise TenshotError(f"Texts under several intents: {conflicts}; keep each under one.")
    if least is not None and scores is None:
        raise TenshotError(TOO_FEW)
    if least is not None and scores and (scores.accuracy or 0) < least:
        raise TenshotError(
            f"The estimated top-ranked accuracy, {scores.accuracy:.1%}, is below {least:.1%}; "
            "work through the list and check again."
        )
