"""Measure what labelling real traffic gains, and how true the confidences and the estimate are.

Each bot's traffic is halved into a log and a scored half, in several draws.
"""

from argparse import Namespace
from dataclasses import replace
from random import Random
from statistics import fmean

import numpy as np

from core import OUT_OF_SCOPE, Example, evaluate
from core.labelling.session import LabellingSession
from core.model.classifier import Classifier
from core.progress import silent
from core.recipe import Recipe
from core.training.self_training import learn_from_log

from .bots import Bot, bots
from .models import CachedVectors, data_parser, on_every_core, trained

CHECKPOINTS = (0, 30, 100)
USERS = ("honest", "skips-off-topic", "no-off-topic")
COLUMNS = (
    "Refusing everything",
    *(f"{count} labels" for count in CHECKPOINTS),
    "Confidence less accuracy: none",
    "100 labels",
    "Estimate less truth",
    "Interval covers",
)


def overconfidence(model: Classifier, rows: list[Example]) -> float:
    """Return the answers' mean confidence, less the share of them that is right."""
    answers = zip(model.predict([row.text for row in rows]), rows, strict=True)
    gaps = [a.confidence - (a.intent == row.intent) for a, row in answers if a.intent]
    return fmean(gaps) if gaps else 0.0


def simulate(
    model: Classifier, traffic: list[Example], draw: int, options: Namespace
) -> list[float]:
    rows = Random(draw).sample(traffic, len(traffic))
    log, scored = dict(rows[::2]), rows[1::2]
    if options.user == "no-off-topic":
        log = {text: intent for text, intent in log.items() if intent != OUT_OF_SCOPE}
    if options.self_training:
        model = learn_from_log(model, dict.fromkeys(log, 1), silent)
    session, handled = LabellingSession(model, list(log), keep_details=True), []
    for count in range(CHECKPOINTS[-1] + 1):
        if count in CHECKPOINTS:
            handled.append(evaluate(session.classifier, scored).handled)
        if count < CHECKPOINTS[-1] and (text := session.next_message()):
            if options.user == "skips-off-topic" and log[text] == OUT_OF_SCOPE:
                session.skip(text)
            else:
                session.answer(text, log[text])
    estimate, (low, high), _ = session.estimate
    return [
        fmean(row.intent == OUT_OF_SCOPE for row in scored),
        *handled,
        overconfidence(model, scored),
        overconfidence(session.classifier, scored),
        estimate - handled[-1],
        low <= handled[-1] <= high,
    ]


def measure(options: Namespace, bot: Bot) -> np.ndarray:
    model = trained(bot.examples, Recipe(), options.keep)[0]
    model = replace(model, encoder=CachedVectors(model.encoder))
    runs = [simulate(model, bot.traffic, draw, options) for draw in range(options.draws)]
    return np.asarray(100 * np.mean(runs, axis=0))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--draws", type=int, default=8)
    parser.add_argument("--user", choices=USERS, default=USERS[0])
    parser.add_argument("--self-training", action="store_true", help="learn from the log first")
    options = parser.parse_args()
    chosen = list(bots(options.data, options.split))
    figures = on_every_core(measure, ((options, bot) for bot in chosen))
    print(f"| Bot | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
    names = [*(bot.name for bot in chosen), "Mean"]
    for name, row in zip(names, [*figures, np.mean(figures, axis=0)], strict=True):
        print(f"| {name} | {' | '.join(f'{figure:.1f}' for figure in row)} |")


if __name__ == "__main__":
    main()
