"""Count the answers that change when a model reads in int8, beside float32 alone."""

from argparse import Namespace
from dataclasses import replace

import numpy as np

from core.recipe import recipe_for

from .models import CachedVectors, data_parser, on_every_core, trained
from .splits import held_out_rows, off_topic_rows, training_rows

SETS = ["banking77", "clinc150", "hwu64", "sofmattress", "chat_fastfood", "de_massive"]


def measure(options: Namespace, name: str) -> str:
    examples = training_rows(options.data, name)
    model, _ = trained(examples, recipe_for(examples, options.preset), options.keep)
    rows = held_out_rows(options.data, name, "test") + off_topic_rows(options.data, name, "test")
    texts = [row.text for row in rows]
    in_float32 = replace(model, encoder=CachedVectors(model.encoder))
    pairs = list(zip(model.predict(texts), in_float32.predict(texts), strict=True))
    moves = [abs(usual.confidence - exact.confidence) for usual, exact in pairs if exact.intent]
    changed = np.mean([usual.intent != exact.intent for usual, exact in pairs])
    cells = f"{100 * changed:.2f} | {np.quantile(moves, 0.99):.2f}"
    return f"| {name} | {len(texts):,} | {cells} |"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--preset", default="fast")
    options = parser.parse_args()
    print("| Set | Messages | Changed, % | A confidence's move, 99th percentile |")
    print("|---|---|---|---|")
    print(*on_every_core(measure, ((options, name) for name in options.sets)), sep="\n")


if __name__ == "__main__":
    main()
