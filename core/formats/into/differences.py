"""Work out what a user did, from the examples before and after."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches

from ...examples.example import OUT_OF_SCOPE, Example
from ...text.sameness import wording

ALIKE = 0.7  # the share of characters that a rewording has in common with its source
MAX_COMPARISONS = 2_000  # in one intent; past it, a rewording is a removal and an addition


def heirs_of(before: Sequence[Example], after: Sequence[Example]) -> dict[str, str | None]:
    """For each intent that is gone: the one that it became or joined, or None if it was deleted."""
    known, present = set(before), {intent for _, intent in after} | {OUT_OF_SCOPE}
    sizes, arrivals = Counter(intent for _, intent in known), defaultdict(list)
    for example in dict.fromkeys(after):
        if example not in known:
            arrivals[example.text].append(example.intent)
    went: dict[str, Counter[str]] = {i: Counter() for _, i in before if i not in present}
    for text, intent in dict.fromkeys(before):
        if intent in went:
            went[intent].update(arrivals[text])

    def heir(intent: str) -> str | None:
        for name, count in went[intent].most_common(1):
            # Saving an example or two from an intent before deleting it is no merge.
            of = sizes[intent] if name in sizes else went[intent].total()
            if name != OUT_OF_SCOPE and 2 * count > of:
                return name
        return None

    return {intent: heir(intent) for intent in went}


def successors(
    before: Sequence[Example], after: Sequence[Example], heirs: Mapping[str, str | None]
) -> tuple[dict[Example, Example | None], list[Example]]:
    """What each earlier example is now, or None if it was removed; and the examples that are new."""
    present = set(after)
    expected = {old: Example(old.text, heirs.get(old.intent) or old.intent) for old in before}
    became: dict[Example, Example | None] = {o: n for o, n in expected.items() if n in present}
    accounted = set(became.values())
    new = dict.fromkeys(example for example in after if example not in accounted)
    by_text = {example.text: example for example in reversed(new)}
    missing = defaultdict(list)
    for old in expected:
        if old in became:
            continue
        if moved := by_text.pop(old.text, None):
            became[old] = moved
            del new[moved]
        else:
            missing[expected[old].intent].append(old)
    texts: dict[str, dict[str, Example]] = defaultdict(dict)
    for example in new:
        texts[example.intent].setdefault(wording(example.text), example)
    for intent, olds in missing.items():
        candidates = texts[intent]
        can_compare = len(olds) * len(candidates) <= MAX_COMPARISONS
        for old in olds:
            keys = [wording(old.text)]
            if can_compare and keys[0] not in candidates:
                keys += get_close_matches(keys[0], candidates, 1, ALIKE)
            became[old] = reworded = candidates.pop(keys[-1], None)
            if reworded:
                del new[reworded]
    return became, list(new)


def languages_among(rows: Iterable[tuple[str, str]], texts: Collection[str]) -> set[str]:
    """Of a file's texts and their languages, those that `texts` draws on. “OK” proves none."""
    languages = defaultdict(set)
    for text, language in rows:
        if text in texts:
            languages[text].add(language)
    proven = [found for found in languages.values() if len(found) == 1]
    return set().union(*proven or languages.values())
