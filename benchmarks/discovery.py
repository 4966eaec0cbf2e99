"""Whether `discover`'s queue and missing intents are any good."""

from argparse import Namespace
from collections import Counter
from random import Random
from statistics import fmean

from core import Example, discover
from core.examples.example import intents_of
from core.recipe import Recipe

from .models import accuracy_on, data_parser, on_every_core, trained
from .splits import held_out_rows, log_rows, training_rows

SETS = ("clinc150", "banking77", "hwu64")
RANDOM_DRAWS = 3
LEFT_OUT = 10


def queue(options: Namespace, name: str) -> str:
    """Every model is trained anew, on five examples per intent and the 100 labels."""
    examples, test = training_rows(options.data, name, 5), held_out_rows(options.data, name, "test")
    truth = dict(log_rows(options.data, name))
    model, _ = trained(examples, Recipe(), options.keep)
    found, before = discover(model, truth), accuracy_on(model, test)

    def gain(texts: list[str]) -> float:
        more = [*examples, *(Example(text, truth[text]) for text in texts)]
        return 100 * (accuracy_on(trained(more, Recipe(), options.keep)[0], test) - before)

    new = sorted(truth.keys() - dict(examples).keys())
    queued = gain([one.text for one in found.queue])
    drawn = fmean(gain(Random(seed).sample(new, len(found.queue))) for seed in range(RANDOM_DRAWS))
    return f"| {name} | {queued:+.1f} | {drawn:+.1f} |"


def missing(options: Namespace, name: str) -> str:
    """An intent is found if it makes up over half of a proposed group."""
    examples, truth = training_rows(options.data, name), dict(log_rows(options.data, name))
    left_out = Random(0).sample(intents_of(examples), LEFT_OUT)
    model, _ = trained([e for e in examples if e.intent not in left_out], Recipe(), options.keep)
    named: dict[str, str] = {}
    for group in discover(model, truth).missing:
        [(intent, count)] = Counter(map(truth.get, group.members)).most_common(1)
        if intent in left_out and count > len(group.members) / 2:
            named.setdefault(intent, group.name)
    names = ", ".join(f"{intent} as {proposed}" for intent, proposed in named.items())
    return f"\n{name}: {len(named)} of {LEFT_OUT} intents found: {names}"


def main() -> None:
    options = data_parser(__doc__).parse_args()
    jobs = [*((queue, name) for name in SETS), (missing, "clinc150")]
    print("| Set | Gain from the queue | At random |\n|---|---|---|")
    print(*on_every_core(lambda measure, name: measure(options, name), jobs), sep="\n")


if __name__ == "__main__":
    main()
