"""Score messages as people write them: wrapped, long, joined, negated, short, and typed in chat.

The wrappers, negations and short messages in `written/` are model-written, apart from all training text.
"""

import csv
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import fmean
from time import perf_counter

from core import OUT_OF_SCOPE, Example, read_examples
from core.examples.example import intents_of, rows_by_intent
from core.examples.samples import SAMPLES
from core.model.classifier import Classifier
from core.recipe import recipe_for

from .models import data_parser, on_every_core, trained
from .splits import held_out_rows, off_topic_rows, training_rows

WRITTEN = Path(__file__).parent / "written"
MAX_ROWS = 240
JOINS = (" and ", " and ", " and then ", " and also ", ", ", ". ", ". Also, ")
NEGATION_KINDS = {
    "negated": "negated, and do not get the intent",
    "denied": "deny a problem, and do not get its intent",
    "negated_abroad": "negated in other languages, and do not get the intent",
    "kept": "are a negation, and right",
    "complaint": "complain with a negation, and right",
    "kept_abroad": "hold a negation in other languages, and right",
    "instead": "ask for one thing instead of another, and right",
    "instead_abroad": "do so in other languages, and right",
}
DECLINING = ("negated", "denied", "negated_abroad")
Figures = Iterator[tuple[str, float]]  # shares, each with its name


def written(name: str, split: str) -> list[dict[str, str]]:
    with (WRITTEN / f"{name}_{split}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def model_for(options: Namespace, name: str) -> Classifier:
    if name in SAMPLES:
        examples = SAMPLES[name].examples()
    elif name == "shop":
        examples = read_examples(options.data.parent / "cases" / "shop.csv")
    else:
        examples = training_rows(options.data, name)
    return trained(examples, recipe_for(examples), options.keep)[0]


def some(rows: list[Example]) -> list[Example]:
    return Random(0).sample(rows, min(MAX_ROWS, len(rows)))


def in_wrappers(rows: Sequence[Example], wrappers: Sequence[dict[str, str]]) -> list[Example]:
    return [
        Example(wrappers[n % len(wrappers)]["text"].replace("{}", text), intent)
        for n, (text, intent) in enumerate(rows)
    ]


def handled(model: Classifier, rows: Sequence[Example]) -> float:
    answers = model.predict([row.text for row in rows])
    return fmean(
        (answer.intent or OUT_OF_SCOPE) == row.intent
        for answer, row in zip(answers, rows, strict=True)
    )


def exact_sets(model: Classifier, rows: Sequence[Example]) -> float:
    answers = model.predict([row.text for row in rows])
    found = ({answer.intent, *(more.intent for more in answer.also)} for answer in answers)
    return fmean(
        intents == set(row.intent.split("|")) for intents, row in zip(found, rows, strict=True)
    )


def wrapped(options: Namespace, name: str) -> Figures:
    model, wrappers = model_for(options, name), written("wrappers", options.split)
    usual, long = ([w for w in wrappers if (w["kind"] == "long") == flag] for flag in (False, True))
    for title, rows in [
        ("right", some(held_out_rows(options.data, name, options.split))),
        ("off topic refused", some(off_topic_rows(options.data, name, options.split))),
    ]:
        yield f"{title}, bare", handled(model, rows)
        yield f"{title}, wrapped", handled(model, in_wrappers(rows, usual))
        yield f"{title}, at the end of 200 words", handled(model, in_wrappers(rows, long))


def length(options: Namespace, name: str) -> Figures:
    model, wrappers = model_for(options, name), written("wrappers", options.split)
    story = " ".join(
        wrapper["text"].replace("{}", "") for wrapper in wrappers if wrapper["kind"] == "long"
    )
    seconds = []
    for size in (1000, 1000, 10_000):  # the first warms up
        started = perf_counter()
        model.predict([story[start : start + size] for start in range(0, 10_000, 500)])
        seconds.append(perf_counter() - started)
    yield "time a character in 10,000, beside that in 1,000", seconds[2] / seconds[1] / 10


def joined_requests(rows: Sequence[Example], count: int, random: Random) -> list[Example]:
    """Return messages of two or three requests each, labelled `a|b`."""
    groups, messages = rows_by_intent(row.intent for row in rows), []
    for _ in range(count):
        intents = random.sample(intents_of(rows), random.choice([2, 2, 3]))
        first, *others = (rows[random.choice(groups[intent])].text for intent in intents)
        text = first + "".join(random.choice(JOINS) + other for other in others)
        messages.append(Example(text, "|".join(intents)))
    return messages


def mixed(options: Namespace, name: str) -> Figures:
    messages = joined_requests(held_out_rows(options.data, name, options.split), 400, Random(0))
    yield "exact set of two or three", exact_sets(model_for(options, name), messages)


def several(options: Namespace, name: str) -> Figures:
    rows = read_examples(options.data / name / f"several_{options.split}.csv", test_set=True)
    yield "exact set of several", exact_sets(model_for(options, name), rows)


def single(options: Namespace, name: str) -> Figures:
    texts = [row.text for row in held_out_rows(options.data, name, options.split)]
    yield (
        "gain a second request",
        fmean(bool(answer.also) for answer in model_for(options, name).predict(texts)),
    )


def negations(options: Namespace, _: str) -> Figures:
    rows = written("negations", options.split)
    met: dict[str, list[bool]] = {kind: [] for kind in NEGATION_KINDS}
    for name, numbers in rows_by_intent(row["set"] for row in rows).items():
        answers = model_for(options, name).predict([rows[n]["text"] for n in numbers])
        for row, answer in zip((rows[n] for n in numbers), answers, strict=True):
            met[row["kind"]].append((answer.intent == row["intent"]) != (row["kind"] in DECLINING))
    for kind, title in NEGATION_KINDS.items():
        yield f"{len(met[kind])} {title}", fmean(met[kind])


def short(options: Namespace, name: str) -> Figures:
    rows = written("short", options.split)
    answers = model_for(options, name).predict([row["text"] for row in rows])
    met = [
        expected[4:] != answer.intent
        if expected.startswith("not ")
        else expected == (answer.intent or "none")
        for expected, answer in zip((row["expected"] for row in rows), answers, strict=True)
    ]
    for kind, numbers in rows_by_intent(row["kind"] for row in rows).items():
        yield f"{kind}, as expected", fmean(met[n] for n in numbers)


def real(options: Namespace, name: str) -> Figures:
    model, rows = model_for(options, name), held_out_rows(options.data, name, options.split)
    outside = off_topic_rows(options.data, name, options.split)
    answers = model.predict([row.text for row in rows])
    yield (
        "top intent right",
        fmean(a.best == row.intent for a, row in zip(answers, rows, strict=True)),
    )
    yield "answered right", handled(model, rows)
    yield "off topic refused", handled(model, outside)
    yield "handled right", handled(model, [*rows, *outside])


MEASURES: list[tuple[Callable[[Namespace, str], Figures], str]] = [
    *((wrapped, name) for name in ("clinc_banking", "snips", "sofmattress")),
    *((real, name) for name in ("sofmattress", "chat_airline", "chat_fastfood", "chat_software")),
    (mixed, "snips"),
    (several, "chat_fastfood"),
    (single, "banking77"),
    (negations, "ten sets"),
    (short, "shop"),
    (length, "snips"),
]


def lines_of(options: Namespace, measure: Callable[[Namespace, str], Figures], name: str) -> str:
    return "\n".join(
        f"| {measure.__name__} | {name} | {title} | {100 * share:.1f} |"
        for title, share in measure(options, name)
    )


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--split", choices=["valid", "test"], default="test")
    options = parser.parse_args()
    print("| Kind | Set | Measure | % |\n|---|---|---|---|")
    print(*on_every_core(lines_of, ((options, *job) for job in MEASURES)), sep="\n")


if __name__ == "__main__":
    main()
