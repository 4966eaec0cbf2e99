"""Compare an input with a bot's file, where no project knows what the user did.

An input that lacks an example may have dropped it, or may be only a part of the bot. The caller
has to say which.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ...errors import TenshotError
from ...examples.entities import Annotations, Marked, Span, without_roles
from ...examples.example import OUT_OF_SCOPE, Example
from ..platforms.parts import language_tag
from ..reading import Reading
from .content import Baseline, Content, Imported, renamed_example, renamed_replies
from .notes import Notes, quote, quote_all

Rows = Sequence[tuple[Example, str]]  # a file's examples, each with its language


class Comparison(NamedTuple):
    baseline: Baseline
    content: Content  # with the new names of intents, and the file's codes for languages
    languages: Collection[str]  # those that may change
    warnings: list[str]


def compare(
    reading: Reading,
    content: Content,
    *,
    add_only: bool = False,
    replace: bool = False,
    passed_over: Collection[Example] = (),
) -> Comparison:
    """Return what to write. What the input has among `passed_over` is never removed."""
    if add_only and replace:
        raise TenshotError("--add-only and --replace exclude each other; choose one.")
    rows = [pair for pair in zip(reading.rows, reading.languages, strict=True) if pair[0].intent]
    intents = [intent for _, intent in [*reading.examples, *reading.descriptions]]
    _check_renames(content.renames, intents)
    languages = list(dict.fromkeys(tag for _, tag in rows))
    content = _with_new_names(content._replace(languages=_in_codes_of(languages, content)))
    given = set(content.examples)
    shared = {row for row, _ in rows if renamed_example(row, content.renames) in given}
    texts = {text for text, _ in given}
    spared = {text for text, _ in passed_over} - texts
    covered = languages if add_only else _covered_languages(rows, content)
    lacking = [(row, tag) for row, tag in rows if row not in shared and row.text not in spared]
    removed = [row for row, tag in lacking if not add_only and (tag in covered or not covered)]

    # An input that has none of the file's marks, such as a plain table, says nothing about them.
    spans = dict(content.annotations.marked)
    marks = reading.spans if spans.keys() & reading.spans.keys() else {}
    # Nor does a mark without a role say anything about the role.
    for text, in_file in marks.items():
        if without_roles(Marked(text, in_file)).spans == spans.get(text):
            spans[text] = in_file
    unmarked = [t for t in marks if t in texts and not set(marks[t]) <= set(spans.get(t, ()))]
    if (removed or unmarked) and not (add_only or replace):
        raise _missing_flag_error(removed, unmarked, content)
    if removed and not covered:
        raise TenshotError(
            f"The bot has examples in {quote_all(languages)}, and it is not clear which the input "
            "replaces; pass --language CODE, or give the input a “language” column."
        )

    notes = Notes()
    if add_only:
        notes.add("These keep the entity marks that they had", *(t for t in unmarked if t in spans))
        spans |= {text: marks[text] for text in unmarked}
        relabelled = texts - {row.text for row in shared}
        twice = [row.text for row, _ in lacking if row.text in relabelled]
        notes.add("These stay under their old intent too", *twice)
    elif others := [tag for _, tag in lacking if covered and tag not in covered]:
        notes.add(f"The examples in {quote_all(others)} stay, as the input has few or none.")
    content = content._replace(annotations=_with_spans(content.annotations, spans))
    compared = shared.union(removed)
    examples = [row for row, _ in rows if row in compared]
    before = Imported(examples, _with_spans(Annotations(), marks), {}, reading.descriptions)
    baseline = Baseline(before, {intent: intent for intent in intents})
    return Comparison(baseline, content, covered or languages, notes.sentences)


def stated_languages(
    examples: Sequence[Example], reading: Reading, chosen: str | None
) -> dict[Example, list[str]]:
    """Return each example's languages: the chosen one, or else those that its file names."""
    if chosen:
        return {example: [chosen] for example in examples}
    languages = defaultdict(list)
    for row, language in zip(reading.rows, reading.languages, strict=True):
        if language:
            languages[row].append(language)
    return dict(languages)


def _check_renames(renames: Mapping[str, str], intents: Collection[str]) -> None:
    for old, new in renames.items():
        if OUT_OF_SCOPE in (old, new):
            raise TenshotError(f"“{OUT_OF_SCOPE}” takes no part in a rename; relabel the rows.")
        if old not in intents:
            raise TenshotError(
                f"The bot has no intent {quote(old)} to rename; choose among {quote_all(intents)}."
            )
        if not new.strip():
            raise TenshotError(f"The new name of {quote(old)} is empty; give one.")
        if new != old and renames.get(new, new) != new:
            raise TenshotError(
                f"{quote(new)} is both an old and a new name; rename one, and then the other."
            )


def _with_new_names(content: Content) -> Content:
    """Return the content with the new names, where its rows still have the old ones."""
    renames = content.renames
    return content._replace(
        examples=[renamed_example(row, renames) for row in content.examples],
        descriptions=[renamed_example(row, renames) for row in content.descriptions],
        replies=renamed_replies(content.replies, renames),
        languages={renamed_example(row, renames): tags for row, tags in content.languages.items()},
    )


def _in_codes_of(languages: Sequence[str], content: Content) -> dict[Example, list[str]]:
    """Return the examples' stated languages as the file writes them, such as “en-us” for “en”."""

    def code_of(given: str) -> str:
        if (tag := language_tag(given)) and tag in languages:
            return tag
        alike = [c for c in languages if c and (c.startswith(f"{tag}-") or tag.startswith(f"{c}-"))]
        if len(alike) != 1:
            raise TenshotError(
                f"The input has examples in {quote(given)}, and the bot in "
                f"{quote_all(filter(None, languages))}; use the bot’s codes, or leave those out."
            )
        return alike[0]

    stated = content.languages if any(languages) else {}
    return {row: list(map(code_of, stated[row])) for row in content.examples if row in stated}


def _covered_languages(rows: Rows, content: Content) -> set[str]:
    """Return the languages that the input names, or of which it has most of the examples.

    This only ever narrows what is removed. A text of several languages, such as “OK”, counts for
    none.
    """
    languages_of_text = defaultdict(set)
    for row, tag in rows:
        languages_of_text[row.text].add(tag)
    if len(languages := {tag for _, tag in rows}) == 1:
        return languages
    unstated = {row.text for row in content.examples if row not in content.languages}
    margin = Counter[str]()  # the texts that the input has, less those that it lacks
    for text, (tag, *others) in languages_of_text.items():
        if not others:
            margin[tag] += 1 if text in unstated else -1
    return set(+margin).union(*content.languages.values())


def _with_spans(annotations: Annotations, spans: Mapping[str, tuple[Span, ...]]) -> Annotations:
    return annotations._replace(marked=tuple(Marked(*marked) for marked in spans.items()))


def _missing_flag_error(
    removed: Sequence[Example], unmarked: Sequence[str], content: Content
) -> TenshotError:
    present = {intent for _, intent in content.examples}
    emptied = {i for _, i in removed if content.renames.get(i, i) not in present}
    losses = []
    if removed:
        losses.append(f"{_counted(removed, 'example')}, such as {quote(removed[0].text)}")
    if emptied:
        losses.append(f"all of {_counted(emptied, 'intent')} ({quote_all(sorted(emptied))})")
    if unmarked:
        losses.append(f"entity marks in {_counted(unmarked, 'example')}")
    return TenshotError(
        f"The input lacks some of the bot: {', and '.join(losses)}. Pass --add-only to keep that, "
        "or --replace to remove it (in Python, add_only=True or replace=True)."
    )


def _counted(things: Collection[object], noun: str) -> str:
    return f"{len(things):,} {noun}{'s' * (len(things) > 1)}"
