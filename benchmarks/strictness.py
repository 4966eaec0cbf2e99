"""What the recommended strictness gains in `handled`, on rows that did not choose it."""

from argparse import Namespace
from random import Random
from statistics import fmean

from core import Example
from core.evaluation.scores import is_handled
from core.evaluation.strictness import recommend
from core.model.prediction import Prediction
from core.recipe import DEFAULT_STRICTNESS, Recipe

from .episodes import CHAT_SETS
from .models import data_parser, on_every_core, trained
from .splits import held_out_rows, off_topic_rows, training_rows

SETS = ("sofmattress", *CHAT_SETS)
STARTS = (DEFAULT_STRICTNESS, 0.1, 0.9)
HALVINGS = 50

Answered = list[tuple[Example, Prediction]]


def handled(answered: Answered, strictness: float) -> float:
    return 100 * fmean(is_handled(row.intent, one.at(strictness)) for row, one in answered)


def chosen_on(answered: Answered, start: float) -> float:
    found = recommend([row for row, _ in answered], [one for _, one in answered], start)
    return found.strictness if found else start


def measure(options: Namespace, name: str) -> str:
    model, _ = trained(training_rows(options.data, name), Recipe(), options.keep)

    def answered(split: str) -> Answered:
        rows = held_out_rows(options.data, name, split) + off_topic_rows(options.data, name, split)
        return list(zip(rows, model.predict([row.text for row in rows]), strict=True))

    valid, test = answered("valid"), answered("test")
    cells = []
    for start in STARTS:
        level = chosen_on(valid, start)
        change = "kept" if level == start else f"{handled(test, level):.1f} at {level:.0%}"
        cells.append(f"{handled(test, start):.1f}, {change}")
    gains = []
    for seed in range(HALVINGS):
        rows = Random(seed).sample(test, len(test))
        level = chosen_on(rows[::2], DEFAULT_STRICTNESS)
        gains.append(handled(rows[1::2], level) - handled(rows[1::2], DEFAULT_STRICTNESS))
    return f"| {name} | {' | '.join(cells)} | {fmean(gains):+.1f} (worst {min(gains):+.1f}) |"


def main() -> None:
    options = data_parser(__doc__).parse_args()
    print(f"| Set | {' | '.join(f'From {start:.0%}' for start in STARTS)} | Half against half |")
    print("|---" * (len(STARTS) + 2) + "|")
    print(*on_every_core(measure, ((options, name) for name in SETS)), sep="\n")


if __name__ == "__main__":
    main()
