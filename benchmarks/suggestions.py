"""How many of Discover's suggestions are right, and what accepting them all does to `handled`."""

from argparse import Namespace
from pathlib import Path
from random import Random

from core import Example, discover, evaluate
from core.recipe import Recipe

from .models import data_parser, trained
from .splits import held_out_rows, log_rows, off_topic_rows, training_rows

SETS = ("sofmattress", "chat_airline", "chat_fastfood", "chat_software", "hwu64")
SPLITS = ("valid", "test")
MORE_MESSAGES = 1000


def log_and_scored(data: Path, name: str, split: str) -> tuple[list[Example], list[Example]]:
    """Half of the split is in the log, with spare training rows, and the other half is scored."""
    rows = held_out_rows(data, name, split)
    if (data / name / f"oos_{split}.csv").exists():
        rows += off_topic_rows(data, name, split)
    Random(0).shuffle(rows)
    spare = log_rows(data, name) if (data / name / "train_full.csv").exists() else []
    Random(0).shuffle(spare)
    scored, more = rows[1::2], spare[SPLITS.index(split) :: 2][:MORE_MESSAGES]
    unseen = {row.text for row in scored}
    return [row for row in [*rows[::2], *more] if row.text not in unseen], scored


def measure(options: Namespace, name: str) -> str:
    examples = training_rows(options.data, name)
    log, scored = log_and_scored(options.data, name, options.split)
    model, _ = trained(examples, Recipe(), options.keep)
    offered = [
        Example(one.text, one.intent) for one in discover(model, dict(log).keys()).suggestions
    ]
    after, _ = trained([*examples, *offered], Recipe(), options.keep)
    old, new = (100 * evaluate(one, scored).handled for one in (model, after))
    right = len(set(offered) & set(log))
    return (
        f"| {name} | {len(log):,} | {right} of {len(offered)} | {len(scored):,} "
        f"| {old:.1f} | {new - old:+.1f} |"
    )


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--split", choices=SPLITS, default="test")
    parser.add_argument("--sets", nargs="+", default=SETS)
    options = parser.parse_args()
    print("| Set | Log | Suggestions right | Scored | Handled, % | After accepting all |")
    print("|---" * 6 + "|")
    for name in options.sets:
        print(measure(options, name), flush=True)


if __name__ == "__main__":
    main()
