"""What reading a message in parts costs, beside encoding it whole, as ratios in one run."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from unittest.mock import patch

from core.model.classifier import Classifier
from core.recipe import Recipe
from core.text.segments import Segmenter, shipped_segmenter

from .models import data_parser, trained
from .splits import held_out_rows, training_rows

ROUNDS = 7


def ratio(work: Callable[[], object]) -> float:
    def seconds() -> float:
        started = perf_counter()
        work()
        return perf_counter() - started

    def one_round() -> float:
        in_parts = seconds()
        with patch.object(Segmenter, "split", lambda _, texts: [[] for _ in texts]):
            return in_parts / seconds()

    return median(one_round() for _ in range(ROUNDS))


def row(model: Classifier, texts: list[str]) -> str:
    batch, alone = (
        ratio(lambda: model.predict(texts)),
        ratio(lambda: list(map(model.predict, texts[::5]))),
    )
    return f"{batch:.2f} | {alone:.2f}"


def main() -> None:
    options = data_parser(__doc__).parse_args()
    print("| Set | Messages | A batch | One text |\n|---|---|---|---|")
    for name in ("clinc_banking", "chat_airline"):
        model, _ = trained(training_rows(options.data, name), Recipe(), options.keep)
        texts = [one.text for one in held_out_rows(options.data, name, "test")][::2]
        segments = shipped_segmenter().split(texts)
        plain = [text for text, own in zip(texts, segments, strict=True) if len(own) == 1]
        print(f"| {name} | The {len(plain) / len(texts):.0%} in one part | {row(model, plain)} |")
        print(f"| {name} | All | {row(model, texts)} |")


if __name__ == "__main__":
    main()
