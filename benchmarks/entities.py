"""Measure the entities' exact-span F1, averaged over each intent's slots and then over intents."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from time import process_time

from core import read_examples, train
from core.evaluation.entity_scores import score_entities
from core.examples.entities import Marked
from core.examples.example import rows_by_intent
from core.formats.files import read_file
from core.formats.reading import Reading
from core.model.classifier import Classifier
from core.model.prediction import Prediction

from .messages import written
from .models import data_parser


def slot_f1(test: Reading, answers: Sequence[Prediction]) -> float:
    rows, means = test.examples, []
    for numbers in rows_by_intent(row.intent for row in rows).values():
        scores = score_entities(
            [rows[n] for n in numbers], test.annotations, [answers[n] for n in numbers]
        )
        assert scores
        means.append(fmean(entity.f1 for entity in scores.entities.values()))
    return 100 * fmean(means)


def among_filler(test: Reading, split: str) -> Reading:
    frames = [row["text"].partition("{}") for row in written("wrappers", split)]
    wrapped = Reading("")
    for n, (text, intent) in enumerate(test.examples):
        before, _, after = frames[n % len(frames)]
        spans = tuple(
            span._replace(start=span.start + len(before), end=span.end + len(before))
            for span in test.spans.get(text, ())
        )
        wrapped.add_marked("", Marked(before + text + after, spans), intent)
    return wrapped


def figures(model: Classifier, test: Reading, split: str) -> dict[str, float]:
    texts = [row.text for row in test.examples]
    answers = model.predict(texts)
    told = [Prediction(text, [intent], [1], 1) for text, intent in test.examples]
    every = score_entities(test.examples, test.annotations, answers)
    assert every
    wrapped = among_filler(test, split)
    return {
        "end to end": slot_f1(test, answers),
        "given the intent": slot_f1(test, model.entity_finder.add_to(told)),
        "all spans together": 100 * every.overall.f1,
        "lower case": slot_f1(test, model.predict([t.replace("İ", "i").lower() for t in texts])),
        "among filler": slot_f1(wrapped, model.predict([row.text for row in wrapped.examples])),
        "without the tagger": slot_f1(test, replace(model, tagger=None).predict(texts)),
    }


def timed(examples: Path, seed: int, *, with_entities: bool) -> tuple[Classifier, float]:
    started = process_time()
    model = train(examples if with_entities else read_examples(examples), seed=seed, device="cpu")
    return model, process_time() - started


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    parser.add_argument("--seeds", type=int, default=3)
    options = parser.parse_args()
    timed(options.data / "sgd_trips" / "train_10.jsonl", 0, with_entities=False)  # loads libraries
    for data_set, size in [("sgd_trips", 10), ("snips_slots", 10), ("snips_slots", 70)]:
        test = read_file(options.data / data_set / f"{options.split}.jsonl")
        examples, runs = options.data / data_set / f"train_{size}.jsonl", []
        for seed in range(options.seeds):
            model, seconds = timed(examples, seed, with_entities=True)
            runs.append(figures(model, test, options.split) | {"CPU seconds": seconds})
        print(f"{data_set}, {size} examples per intent")
        for name in runs[0]:
            by_seed = ", ".join(f"{run[name]:.1f}" for run in runs)
            print(f"  {name}: {fmean(run[name] for run in runs):.1f} ({by_seed})")
        print(f"  CPU seconds without entities: {timed(examples, 0, with_entities=False)[1]:.1f}")


if __name__ == "__main__":
    main()
