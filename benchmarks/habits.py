"""Measure what exchanging habits gains, and what it costs where the examples have none."""

from argparse import Namespace
from random import Random
from statistics import fmean

from core import evaluate
from core.augment.habits import Habit
from core.examples.example import Example, intents_of
from core.lab.noise import assign_openers, with_any_habit, with_habits
from core.recipe import OPERATIONS, Recipe

from .bots import Bot, bots
from .models import data_parser, on_every_core, trained
from .splits import held_out_rows, training_rows

CLOSERS = "thanks", "please", "asap", "Cheers, Sam", "mate", "if you can", "Many thanks."
MAX_MESSAGES = 600
SETS_WITH_HABITS = "clinc150", "hwu64"  # the English sets in which a habit is found as they are
WITHOUT_EXCHANGE = tuple(name for name in OPERATIONS if name != "exchange")


def planted(bot: Bot) -> dict[str, Bot]:
    """Return the bot under each condition. Its messages have any of the habits, at random."""
    random, intents = Random(bot.name), intents_of(bot.examples)
    traffic = random.sample(bot.traffic, min(MAX_MESSAGES, len(bot.traffic)))
    third = random.sample(intents, len(intents) // 3)
    conditions = {
        "Every intent has an opener": assign_openers(bot.examples, 0),
        "A third have a closer": {name: Habit("closer", random.choice(CLOSERS)) for name in third},
    }
    return {"No habit is planted": bot._replace(traffic=traffic)} | {
        title: Bot(bot.name, with_habits(bot.examples, habits), with_any_habit(traffic, habits, 0))
        for title, habits in conditions.items()
    }


def handled(options: Namespace, examples: list[Example], messages: list[Example]) -> list[float]:
    """Return the share handled right without the exchange, and with it."""
    recipes = Recipe(operations=WITHOUT_EXCHANGE), Recipe()
    return [evaluate(trained(examples, r, options.keep)[0], messages).handled for r in recipes]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    options = parser.parse_args()
    cases = [case for bot in bots(options.data, options.split) for case in planted(bot).items()]
    for name in SETS_WITH_HABITS:
        messages = held_out_rows(options.data, name, options.split)
        cases.append((f"{name} as it is", Bot(name, training_rows(options.data, name), messages)))
    results = on_every_core(handled, ((options, bot.examples, bot.traffic) for _, bot in cases))
    print("| Examples | Without | With | Least and most gained |\n|---|---|---|---|")
    for title in dict(cases):
        pairs = [pair for (name, _), pair in zip(cases, results, strict=True) if name == title]
        before, after = (100 * fmean(side) for side in zip(*pairs, strict=True))
        gains = [100 * (second - first) for first, second in pairs]
        print(f"| {title} | {before:.1f} | {after:.1f} | {min(gains):+.1f} to {max(gains):+.1f} |")


if __name__ == "__main__":
    main()
