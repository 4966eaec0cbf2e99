"""Leave ten of clinc150's intents out, and count how many of them `discover` proposes."""

from collections import Counter
from random import Random

from core import discover
from core.examples.example import intents_of
from core.recipe import Recipe

from .models import data_parser, trained
from .splits import log_rows, training_rows

SET, LEFT_OUT = "clinc150", 10


def main() -> None:
    options = data_parser(__doc__).parse_args()
    examples, truth = training_rows(options.data, SET), dict(log_rows(options.data, SET))
    left_out = Random(0).sample(intents_of(examples), LEFT_OUT)
    kept = [example for example in examples if example.intent not in left_out]
    model, _ = trained(kept, Recipe(), options.keep)
    proposed_names: dict[str, str] = {}
    for group in discover(model, list(truth)).missing:
        [(intent, count)] = Counter(map(truth.get, group.members)).most_common(1)
        if intent in left_out and count > len(group.members) / 2:
            proposed_names.setdefault(intent, group.name)
    print(f"{len(proposed_names)} of {LEFT_OUT} intents make up over half of a proposed group:")
    for intent, name in proposed_names.items():
        print(f"  {intent}, as {name}")


if __name__ == "__main__":
    main()
