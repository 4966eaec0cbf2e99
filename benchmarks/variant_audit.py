"""Draw variants at random from five sets, for a reader to label."""

from collections import Counter
from random import Random

from core import list_variants

from .models import data_parser
from .splits import training_rows

SETS = ("banking77", "clinc150", "hwu64", "sofmattress", "chat_airline")
SEED = 2
PER_SET, SYNONYMS_PER_SET = 60, 20


def main() -> None:
    options = data_parser(__doc__).parse_args()
    sample, synonyms = [], []
    for name in SETS:
        examples = training_rows(options.data, name)
        variants = list_variants(examples, seed=SEED)
        counts = dict(Counter(variant.operation for variant in variants).most_common())
        print(f"{name}: {len(variants) / len(examples):.1f} variants an example, {counts}")
        sample += Random(SEED).sample(variants, PER_SET)
        own = [variant for variant in variants if variant.operation == "synonym"]
        synonyms += Random(SEED).sample(own, SYNONYMS_PER_SET)
    for drawn in (sample, synonyms):
        for number, one in enumerate(drawn, 1):
            print(number, one.intent, one.operation, one.source, one.text, sep="\t")


if __name__ == "__main__":
    main()
