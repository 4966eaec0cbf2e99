"""How many answers change when a model reads in int8, beside float32 alone."""

from argparse import Namespace
from dataclasses import replace

import numpy as np

from core.model.judgement import Judgement, close_calls
from core.model.prediction import is_answered
from core.progress import silent
from core.recipe import recipe_for

from .models import CachedVectors, data_parser, on_every_core, trained
from .splits import held_out_rows, off_topic_rows, training_rows

SETS = ["banking77", "clinc150", "hwu64", "sofmattress", "chat_fastfood", "de_massive"]


def measure(options: Namespace, name: str) -> str:
    examples = training_rows(options.data, name)
    model, _ = trained(examples, recipe_for(examples, options.preset), options.keep)
    rows = held_out_rows(options.data, name, "test") + off_topic_rows(options.data, name, "test")
    texts, strictness = [row.text for row in rows], model.recipe.strictness

    def answers(judged: Judgement) -> np.ndarray:
        return np.where(is_answered(judged.trust, strictness), judged.confidences.argmax(1), -1)

    exact = replace(model, encoder=CachedVectors(model.encoder)).judge_all(texts, silent, "")
    usual = model.judge_all(texts, silent, "")
    moves = np.abs(usual.confidences - exact.confidences).max(axis=1)[answers(exact) >= 0]
    close = len(close_calls(usual, strictness)) / len(texts)
    changed = np.mean(answers(usual) != answers(exact))
    cells = f"{100 * close:.1f} | {100 * changed:.2f} | {np.quantile(moves, 0.99):.2f}"
    return f"| {name} | {len(texts):,} | {cells} |"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--preset", default="fast")
    options = parser.parse_args()
    print("| Set | Messages | Close calls, % | Changed, % | A confidence's move, 99th percentile |")
    print("|---|---|---|---|---|")
    print(*on_every_core(measure, ((options, name) for name in options.sets)), sep="\n")


if __name__ == "__main__":
    main()
