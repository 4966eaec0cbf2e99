"""Match a bot's examples before and after a user's changes."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from ...examples.example import Example
from ...text.sameness import wording
from ..reading import Replies


def successors(
    before: Sequence[Example], after: Sequence[Example], renames: Mapping[str, str]
) -> tuple[dict[Example, Example | None], list[Example]]:
    """Return what each earlier example is now, or None if it was removed, and the new examples.

    Only the same words make the same example. A text that is merely alike may mean the opposite,
    so it must not inherit the other's language, entity roles or metadata.
    """
    present = set(after)
    expected = {old: Example(old.text, renames.get(old.intent, old.intent)) for old in before}
    became: dict[Example, Example | None] = {o: n for o, n in expected.items() if n in present}
    accounted = set(became.values())
    new = dict.fromkeys(example for example in after if example not in accounted)
    by_text = {example.text: example for example in reversed(new)}
    for old in expected:
        if old not in became and (moved := by_text.pop(old.text, None)):
            became[old] = moved
            del new[moved]
    by_wording = {(wording(example.text), example.intent): example for example in reversed(new)}
    for old, (text, intent) in expected.items():
        if old not in became:
            became[old] = retyped = by_wording.pop((wording(text), intent), None)
            if retyped:
                del new[retyped]
    return became, list(new)


def renamed_replies(replies: Replies, renames: Mapping[str, str]) -> dict[str, str]:
    """Return the replies under the new names. In a merge, the target's wins, or else the first."""
    moved = {new: replies[old] for old, new in reversed(list(renames.items())) if old in replies}
    return moved | {intent: text for intent, text in replies.items() if intent not in renames}


def languages_among(rows: Iterable[tuple[str, str]], texts: Collection[str]) -> set[str]:
    """Return the languages of the rows that a project took as `texts`. “OK” proves none."""
    languages = defaultdict(set)
    for text, language in rows:
        if text in texts:
            languages[text].add(language)
    proven = [found for found in languages.values() if len(found) == 1]
    return set().union(*proven or languages.values())
