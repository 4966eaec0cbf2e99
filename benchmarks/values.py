"""Count the built-in values that are read, and those that are read wrongly.

python -m benchmarks.values ../shared [--held-out] [--show]
"""

import json
import re
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from math import isclose
from pathlib import Path
from random import Random
from typing import Any

from core.examples.entities import BUILT_IN, Span
from core.model.built_in import find_built_in

SGD_NOW = datetime(2019, 3, 1, 12)
MODELS = {"Number": ["number"], "Currency": ["amount"], "DateTime": ["date", "time", "duration"]}
SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}
SECONDS = (365 * 86_400, 30 * 86_400, 7 * 86_400, 86_400, 3600, 60, 1)
DURATION = r"P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?"
NUMBER = r"-?\d+(\.\d+)?"
FORMS = {"number": NUMBER, "amount": rf"{NUMBER} (\W|[A-Z]{{3}})", "time": r"\d\d:\d\d"}


def values_in(text: str, kinds: list[str], now: datetime) -> Iterator[Span]:
    """Yield what a user would take for a value, including kept words that look like one."""
    for kind, start, end, value in find_built_in(text, BUILT_IN, now):
        if kind in kinds and (value or re.fullmatch(FORMS.get(kind, ""), text[start:end])):
            yield Span(kind, start, end, value or text[start:end])


def score_sgd(path: Path, show: bool) -> None:
    counts = Counter[tuple[str, str]]()
    for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        for marked in row["entities"]:
            kind = marked["entity"]
            spans = values_in(row["text"], [kind], SGD_NOW)
            given = {s.value for s in spans if s.start < marked["end"] and marked["start"] < s.end}
            is_right = given == {marked["value"]}
            counts.update(
                {(kind, "all"): 1, (kind, "given"): bool(given), (kind, "right"): is_right}
            )
            if show and not is_right:
                print("  ", row["text"], marked["value"], given)
    for kind in ("date", "time", "amount"):
        total, given_count, right = (counts[kind, key] for key in ("all", "given", "right"))
        print(f"sgd {kind}: {right / total:.1%} of {total} read, {right / given_count:.1%} right")


def agrees(span: Span, result: dict[str, Any], text: str) -> bool:
    """Return whether the value is one of the reference's readings, or an end of its range."""
    resolution = result.get("Resolution") or {}
    if span.entity in ("number", "amount"):
        number, _, unit = span.value.partition(" ")
        code, is_whole = resolution.get("isoCurrency", ""), result["Text"] in text.lower()
        expected = float((resolution.get("value") or "nan").replace(",", "."))
        return isclose(float(number), expected) and (
            is_whole or unit in (code, SIGNS.get(code)) or not code
        )
    return any(agrees_in_time(span, reading) for reading in resolution.get("values", []))


def seconds_of(duration: str) -> str:
    counts = [
        pair
        for found in re.findall(DURATION, duration)
        for pair in zip(found, SECONDS, strict=True)
    ]
    return f"{sum(float(count or 0) * unit for count, unit in counts):.10g}"


def agrees_in_time(span: Span, reading: dict[str, str]) -> bool:
    ends = [reading.get(key, "") for key in ("value", "start", "end")]
    if span.entity == "duration":
        return seconds_of(span.value) in (ends[0], seconds_of(reading["timex"]))
    if span.entity == "time":
        return any(f"{span.value}:00" in end for end in ends) or (
            reading["type"] == "set" and f"T{span.value.removesuffix(':00')}" in reading["timex"]
        )
    if "/" in span.value:  # the reference's periods end on the day after
        first, last = span.value.split("/")
        after = str(date.fromisoformat(last) + timedelta(1))
        return ends[1:] in ([first, after], [first, ""], ["", after], [after, ""], ["", first])
    return any(end.startswith(span.value) for end in ends)


def score_microsoft(path: Path, kinds: list[str], held_out: bool, show: bool) -> Counter[str]:
    cases = json.loads(path.read_text(encoding="utf-8-sig"))
    texts = sorted({case["Input"] for case in cases})
    development = set(Random(0).sample(texts, len(texts) // 2))
    counts = Counter[str]()
    for case in (case for case in cases if (case["Input"] in development) != held_out):
        text, results = case["Input"], case["Results"]
        now = case.get("Context", {}).get("ReferenceDateTime", "2016-11-07")[:19]
        read, wrong = set(), []
        for span in values_in(text, kinds, datetime.fromisoformat(now)):
            right = {
                number
                for number, result in enumerate(results)
                if span.start <= result["End"] and result["Start"] < span.end
                if agrees(span, result, text[span.start : span.end])
            }
            read |= right
            wrong += [] if right else [(text[span.start : span.end], span.value)]
            counts["values"] += 1
        counts.update(cases=1, phrases=len(results), read=len(read))
        counts.update(wrong_cases=bool(wrong), wrong_values=len(wrong))
        if show and wrong:
            print("  ", text[:150], wrong, [result["Text"] for result in results])
    return counts


def summary(counts: Counter[str]) -> str:
    return (
        f"{counts['read'] / counts['phrases']:.1%} of {counts['phrases']} phrases read; wrong in "
        f"{counts['wrong_cases'] / counts['cases']:.1%} of {counts['cases']} cases, "
        f"{counts['wrong_values']} of {counts['values']} values"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--held-out", action="store_true", help="score the rows kept for reporting")
    choice.add_argument("--show", action="store_true", help="list the development rows that fail")
    options = parser.parse_args()
    split = "test" if options.held_out else "valid"
    score_sgd(options.shared / f"datasets/sgd_values/{split}.jsonl", options.show)
    for language in ("english", "german", "spanish"):
        total = Counter[str]()
        for model, kinds in MODELS.items():
            path = options.shared / f"values/{language}_{model}Model.json"
            total += (counts := score_microsoft(path, kinds, options.held_out, options.show))
            print(f"{language} {model}: {summary(counts)}")
        print(f"{language}, all: {summary(total)}")


if __name__ == "__main__":
    main()
