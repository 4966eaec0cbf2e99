"""Fit examples to a platform's rules, and say what had to change."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...errors import TenshotError
from ...examples.example import OUT_OF_SCOPE, Example
from ...examples.limits import MAX_EXAMPLES, MAX_INTENTS, MAX_TEXT_LENGTH
from ..reading import Reading
from .parts import language_tag

QUOTED = 3  # how many cases a sentence shows
# YAML forbids these or ends a line at them, and no platform has a use for them.
CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]+")


@dataclass(frozen=True)
class Rules:
    platform: str
    clean_name: Callable[[str], str] = str
    name_length: int = MAX_TEXT_LENGTH
    names_ignore_case: bool = True
    fallback: str | None = None  # the platform's own name for out_of_scope
    reserved: tuple[str, ...] = ()
    clean_text: Callable[[str], str] = str
    cleaning: str = ""  # what `clean_text` does, and why
    text_length: int = MAX_TEXT_LENGTH
    repeat_key: Callable[[Example], object] | None = None  # equal for examples that count as one
    intents: int = MAX_INTENTS
    examples: int = MAX_EXAMPLES
    examples_per_intent: int = MAX_EXAMPLES
    has_replies: bool = False


def fit(
    examples: Sequence[Example], rules: Rules, replies: Mapping[str, str]
) -> tuple[list[Example], dict[str, str], list[str]]:
    """The examples and replies as the platform takes them, and a sentence per kind of change."""
    changes: list[str] = []
    fitted = _fit_texts(examples, rules, changes)
    fitted = _fit_counts(_drop_unusable(fitted, rules, changes), rules, changes)
    if not fitted:
        raise TenshotError("There are no examples to export; add some first.")
    names = _fit_names([*dict.fromkeys(intent for _, intent in fitted)], rules, changes)
    if OUT_OF_SCOPE in names and not rules.fallback:
        changes.append(
            f"The {rules.platform} file cannot mark examples as out of scope, "
            f"so “{OUT_OF_SCOPE}” is an ordinary intent in it."
        )
    names.setdefault(OUT_OF_SCOPE, rules.fallback or OUT_OF_SCOPE)
    kept = {names[intent]: plain(text) for intent, text in replies.items() if intent in names}
    if not rules.has_replies:
        changes += left_out(rules.platform, "replies", len(kept))
    return [Example(text, names[intent]) for text, intent in fitted], kept, changes


def fitted_texts(
    examples: Iterable[Example], fitted: Iterable[Example], rules: Rules
) -> dict[str, str]:
    """What `fit` made of each text that it kept."""
    kept = {text for text, _ in fitted}
    became = {text: text for text, _ in examples}
    for step in _text_steps(rules).values():
        became = {text: step(now) for text, now in became.items()}
    return {text: now for text, now in became.items() if now in kept}


def left_out(platform: str, what: str, count: int) -> list[str]:
    how_many = f"{count:,} {'is' if count == 1 else 'are'}"
    return [f"The {platform} file has no place for {what}, so {how_many} left out."] * bool(count)


def fit_language(language: str, changes: list[str]) -> str:
    tag = language_tag(language)
    if re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", tag):
        return tag
    changes.append(f"{quote(language)} is not a language code, so the file says English.")
    return "en"


def check_upload_size(size: int, megabytes: int, rules: Rules, changes: list[str]) -> None:
    if size > megabytes * 1_000_000:
        changes.append(
            f"The export is over the {megabytes} MB that {rules.platform} takes in one upload, "
            "so it has to go in parts."
        )


def texts_by_intent(examples: Iterable[Example]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for text, intent in examples:
        groups.setdefault(intent, []).append(text)
    return groups


def unique(name: str, length: int, taken: set[str], fold: Callable[[str], str]) -> str:
    """`name`, numbered if need be. It joins `taken`."""
    candidate, number = _cut(name, length), 1
    while fold(candidate) in taken or _reads_as_out_of_scope(candidate):
        number += 1
        candidate = f"{_cut(name, length - len(str(number)) - 1)}_{number}"
    taken.add(fold(candidate))
    return candidate


def _text_steps(rules: Rules) -> dict[str, Callable[[str], str]]:
    return {
        "Control characters became spaces, and outer spaces were removed": plain,
        rules.cleaning: rules.clean_text,
        f"Texts were cut to the {rules.text_length:,} characters that {rules.platform} takes": (
            lambda text: _cut(text, rules.text_length)
        ),
    }


def _fit_texts(examples: Sequence[Example], rules: Rules, changes: list[str]) -> list[Example]:
    fitted = list(examples)
    for sentence, step in _text_steps(rules).items():
        before, fitted = fitted, [Example(step(text), intent) for text, intent in fitted]
        changed = [quote(old.text) for old, new in zip(before, fitted, strict=True) if old != new]
        report(changes, sentence, changed)
    return fitted


def _drop_unusable(examples: list[Example], rules: Rules, changes: list[str]) -> list[Example]:
    empty = [f"one of {quote(intent)}" for text, intent in examples if not text]
    report(changes, "Examples without a text were left out", empty)
    kept: dict[object, Example] = {}
    repeats = []
    for index, example in enumerate(examples):
        key = rules.repeat_key(example) if rules.repeat_key else index
        if key in kept:
            repeats.append(f"{quote(example.text)} under {quote(example.intent)}")
        elif example.text:
            kept[key] = example
    report(changes, f"Texts that {rules.platform} would count as repeats were left out", repeats)
    return list(kept.values())


def _fit_counts(examples: list[Example], rules: Rules, changes: list[str]) -> list[Example]:
    intents = [*dict.fromkeys(intent for _, intent in examples)]
    if rules.fallback:  # it is written even without examples
        intents = [*dict.fromkeys([OUT_OF_SCOPE, *intents])]
    sentence = f"{rules.platform} takes {rules.intents:,} intents, so the last were left out"
    report(changes, sentence, list(map(quote, intents[rules.intents :])))
    allowed = set(intents[: rules.intents])
    counts: Counter[str] = Counter()
    ranked = []
    for index, (_, intent) in enumerate(examples):
        if intent in allowed:
            counts[intent] += 1
            ranked.append((counts[intent], index))
    # The largest intents give way first, so that none is lost.
    fitting = sorted(entry for entry in ranked if entry[0] <= rules.examples_per_intent)
    kept = {index for _, index in fitting[: rules.examples]}
    limit = f"{rules.examples:,} examples"
    if rules.examples_per_intent < rules.examples:
        limit += f", {rules.examples_per_intent:,} to an intent"
    sentence = f"{rules.platform} takes {limit}, so the last of the largest intents were left out"
    report(changes, sentence, [quote(examples[n].text) for _, n in ranked if n not in kept])
    return [examples[index] for index in sorted(kept)]


def _fit_names(intents: list[str], rules: Rules, changes: list[str]) -> dict[str, str]:
    fold = str.casefold if rules.names_ignore_case else str
    fallback = rules.fallback or OUT_OF_SCOPE
    taken = set(map(fold, (fallback, *rules.reserved)))
    wanted = {
        intent: rules.clean_name(re.sub(r"[\n\t]+", " ", plain(intent))) or "intent"
        for intent in intents
        if intent != OUT_OF_SCOPE
    }
    names = {OUT_OF_SCOPE: fallback} if OUT_OF_SCOPE in intents else {}
    # A name that is already right has the first claim to itself.
    for intent in sorted(wanted, key=lambda name: _cut(wanted[name], rules.name_length) != name):
        names[intent] = unique(wanted[intent], rules.name_length, taken, fold)
    renamed = [f"{quote(old)} to {quote(names[old])}" for old in wanted if names[old] != old]
    report(changes, f"Intents were renamed to suit {rules.platform}", renamed, shown=10)
    return names


def _reads_as_out_of_scope(name: str) -> bool:
    probe = Reading("")
    probe.add("An intent", "text", name)
    return probe.rows[0].intent == OUT_OF_SCOPE


def plain(text: str) -> str:
    return CONTROLS.sub(" ", text).strip()


def _cut(text: str, length: int) -> str:
    """Counts in UTF-16, where an emoji is two, as the stricter reading of “characters”."""
    return text.encode("utf-16-le")[: 2 * length].decode("utf-16-le", "ignore").rstrip()


def quote(text: str) -> str:
    line = " ".join(plain(text[:200]).split())
    return f"“{line}”" if len(line) <= 60 else f"“{line[:59]}…”"


def report(changes: list[str], sentence: str, cases: list[str], shown: int = QUOTED) -> None:
    if cases:
        more = f" and {len(cases) - shown:,} more" if len(cases) > shown else ""
        changes.append(f"{sentence}: {', '.join(cases[:shown])}{more}.")
