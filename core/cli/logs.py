"""The commands that take a log of unlabelled messages."""

from argparse import Namespace

from .. import api
from ..model.folder import check_destination
from .inputs import read_log
from .terminal import print_json, printable, progress_bars

SHOWN = 10


def discover(options: Namespace) -> None:
    """See what a model covers and misses among unlabelled messages."""
    log = read_log(options)
    with progress_bars("Loading the model") as report:
        model = api.load(options.model, options.device)
        found = api.analyse_log(model, log, report)
    if options.json:
        print_json(found.to_dict())
        return
    sections = {
        "The most frequent intents": [f"{s:6.1%}  {name}" for name, s in found.coverage.items()],
        "Intents that may be missing": [
            f"{one.size:6,}  {one.name}: “{'”, “'.join(one.typical[:2])}”" for one in found.missing
        ],
        "Worth labelling first": [one.text for one in found.queue],
    }
    print(
        f"Of {found.messages:,} messages ({found.distinct:,} distinct), the model would answer "
        f"{1 - found.refused:.1%} and refuse {found.refused:.1%}."
    )
    for title, lines in sections.items():
        more = [f"… and {len(lines) - SHOWN:,} more, with --json"] * (len(lines) > SHOWN)
        shown = map(printable, [*lines[:SHOWN], *more] or ["None"])
        print(f"\n{title}", *shown, sep="\n  ")


def student(options: Namespace) -> None:
    """Teach a model of a few MB, with no transformer, from unlabelled messages."""
    log, test = (
        read_log(options),
        api.read_examples(options.test, test_set=True) if options.test else [],
    )
    check_destination(options.output, "student")
    with progress_bars("Loading the model") as report:
        teacher = api.load(options.model, options.device)
        from ..ship.student import train_and_compare

        result = train_and_compare(teacher, (options.model, options.output), log, test, report)
    both = {"teacher": result.teacher, "student": result.student}
    if options.json:
        shared = {"agreement": result.agreement, "messages": result.messages}
        print_json(shared | {name: one._asdict() for name, one in both.items()})
        return
    for name, one in both.items():
        handled = "" if one.handled is None else f"{one.handled:.1%} handled right, "
        print(f"The {name}: {handled}{one.megabytes:.1f} MB, {one.texts_per_second:,.0f} texts/s.")
    print(f"They agree on {result.agreement:.1%} of unseen messages. It is in {options.output}.")
