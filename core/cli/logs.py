"""Run the commands that take a log of unlabelled messages."""

from argparse import Namespace

from .. import api
from ..model.folder import check_destination
from .inputs import read_log, read_test_set
from .terminal import print_result, progress_bars

SHOWN = 10


def discover(options: Namespace) -> None:
    """See what a model covers and misses among unlabelled messages."""
    log = read_log(options)
    with progress_bars("Loading the model") as report:
        model = api.load(options.model, options.device)
        found = api.analyse_log(model, log, report)
    sections = {
        "The most frequent intents": [f"{s:6.1%}  {name}" for name, s in found.coverage.items()],
        "Intents that may be missing": [
            f"{group.size:6,}  {group.name}: “{'”, “'.join(group.typical[:2])}”"
            for group in found.missing
        ],
        "Worth labelling first": [message.text for message in found.queue],
    }
    lines = [
        f"Of {found.messages:,} messages ({found.distinct:,} distinct), the model would answer "
        f"{1 - found.refused:.1%} and refuse {found.refused:.1%}."
    ]
    for title, rows in sections.items():
        more = [f"… and {len(rows) - SHOWN:,} more, with --json"] * (len(rows) > SHOWN)
        lines += ["", title, *(f"  {row}" for row in [*rows[:SHOWN], *more] or ["None"])]
    print_result(options, found.to_dict(), *lines)


def student(options: Namespace) -> None:
    """Teach a model of a few MB, with no transformer, from unlabelled messages."""
    log, test = read_log(options), read_test_set(options).examples
    check_destination(options.output, "student")
    with progress_bars("Loading the model") as report:
        teacher = api.load(options.model, options.device)
        from ..ship.student import train_and_compare

        result = train_and_compare(teacher, (options.model, options.output), log, test, report)
    fields: dict[str, object] = {"agreement": result.agreement, "messages": result.messages}
    lines = []
    for name, model in {"teacher": result.teacher, "student": result.student}.items():
        fields[name] = model._asdict()
        handled = "" if model.handled is None else f"{model.handled:.1%} handled right, "
        speed = f"{model.texts_per_second:,.0f} texts/s"
        lines.append(f"The {name}: {handled}{model.megabytes:.1f} MB, {speed}.")
    agreement = f"They agree on {result.agreement:.1%} of unseen messages."
    print_result(options, fields, *lines, f"{agreement} It is in {options.output}.")
