"""Fit names, texts and entities to a format's rules, and note what had to change."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from ...errors import TenshotError
from ...examples.entities import Annotations, EntityPattern, Marked, split_role
from ...examples.example import OUT_OF_SCOPE, Example
from ..platforms.entity_parts import moved_spans
from ..platforms.rules import FreeNames, Rules, one_line, replace_controls, truncate
from ..reading import Replies
from .notes import Notes, quote


class Export(NamedTuple):
    """All that is to go into a new file."""

    examples: Sequence[Example]
    name: str
    language: str
    replies: Replies
    annotations: Annotations


def fit_export(export: Export, rules: Rules, notes: Notes) -> Export:
    """Return the export as a platform takes it."""
    texts = {text: clean_text(text, rules, notes) for text, _ in export.examples}
    limit = f"{rules.text_length:,} characters that {rules.platform} takes"
    shortened = {old: truncate(text, rules.text_length) for old, text in texts.items()}
    notes.add(f"Texts were cut to the {limit}", *(t for t in texts if shortened[t] != texts[t]))
    examples = [Example(shortened[text], intent) for text, intent in export.examples]
    examples = _within_counts(_without_empty_or_repeated(examples, rules, notes), rules, notes)
    if not examples:
        raise TenshotError("There are no examples to export; add some first.")
    intents = dict.fromkeys(intent for _, intent in examples)
    names = fit_intent_names(intents, rules, notes)
    if OUT_OF_SCOPE in intents and not rules.fallback:
        notes.add(
            f"The {rules.platform} file cannot mark examples as out of scope, "
            f"so “{OUT_OF_SCOPE}” is an ordinary intent in it."
        )
    replies = {names[i]: replace_controls(text) for i, text in export.replies.items() if i in names}
    if not rules.has_replies:
        notes.add_left_out(rules.platform, "replies", len(replies))
    kept = {text for text, _ in examples} if rules.has_spans else set()
    kept_texts = {old: text for old, text in shortened.items() if text in kept}
    return export._replace(
        examples=[Example(text, names[intent]) for text, intent in examples],
        replies=replies if rules.has_replies else {},
        annotations=fit_annotations(export.annotations, kept_texts, rules, notes),
    )


def clean_text(text: str, rules: Rules, notes: Notes) -> str:
    if (printable := replace_controls(text)) != text:
        notes.add("Control characters became spaces, and outer spaces were removed", text)
    if (cleaned := rules.clean_text(printable)) != printable:
        notes.add(rules.clean_text_note, text)
    return cleaned


def _without_empty_or_repeated(rows: list[Example], rules: Rules, notes: Notes) -> list[Example]:
    empty = [f"one of {quote(intent)}" for text, intent in rows if not text]
    notes.add_phrases("Examples without a text were left out", empty)
    kept: dict[object, Example] = {}
    repeats = []
    for index, row in enumerate(rows):
        key = rules.repeat_key(row) if rules.repeat_key else index
        if key in kept:
            repeats.append(f"{quote(row.text)} under {quote(row.intent)}")
        elif row.text:
            kept[key] = row
    notes.add_phrases(f"Texts that {rules.platform} would count as repeats were left out", repeats)
    return list(kept.values())


def _within_counts(rows: list[Example], rules: Rules, notes: Notes) -> list[Example]:
    """Leave out the last intents, and the last examples of the largest, to meet the limits."""
    fallback = [OUT_OF_SCOPE] if rules.fallback else []  # it is written even without examples
    intents = list(dict.fromkeys([*fallback, *(intent for _, intent in rows)]))
    lead_in = f"{rules.platform} takes {rules.intents:,} intents, so the last were left out"
    notes.add(lead_in, *intents[rules.intents :])
    allowed, sizes, ranks = set(intents[: rules.intents]), Counter[str](), {}
    for index, (_, intent) in enumerate(rows):
        if intent in allowed:
            ranks[index] = sizes[intent] = sizes[intent] + 1
    candidates = [index for index, rank in ranks.items() if rank <= rules.examples_per_intent]
    kept = set(sorted(candidates, key=ranks.__getitem__)[: rules.examples])
    limit = f"{rules.examples:,} examples"
    if rules.examples_per_intent < rules.examples:
        limit += f", {rules.examples_per_intent:,} to an intent"
    lead_in = f"{rules.platform} takes {limit}, so the last of the largest intents were left out"
    notes.add(lead_in, *(rows[index].text for index in ranks if index not in kept))
    return [rows[index] for index in sorted(kept)]


def fit_intent_names(
    intents: Iterable[str], rules: Rules, notes: Notes, taken: Iterable[str] = ()
) -> dict[str, str]:
    """Return a name that the platform takes for each intent, and for out_of_scope its own."""
    taken = [*taken, *rules.reserved_names, rules.fallback or OUT_OF_SCOPE]
    names = _fit_names(
        (intent for intent in intents if intent != OUT_OF_SCOPE),
        lambda name: rules.clean_name(re.sub(r"[\n\t]+", " ", replace_controls(name))) or "intent",
        FreeNames(rules.name_length, taken, ignore_case=rules.names_ignore_case),
    )
    _note_renames("Intents", names, rules, notes)
    return names | {OUT_OF_SCOPE: OUT_OF_SCOPE}


def fit_entity_names(
    annotations: Annotations, rules: Rules, notes: Notes, in_file: Collection[str] = ()
) -> Annotations:
    """Return the annotations under names that the format takes. Those `in_file` stay as they are."""
    # Lists and patterns serve every role, so they never have one.
    listed = {name: split_role(name)[0] for name, *_ in annotations.values + annotations.patterns}
    marked = {
        name: name if rules.has_roles or name in in_file else split_role(name)[0]
        for _, spans in annotations.marked
        for name, *_ in spans
    }
    with_role = sorted(name for name, entity in marked.items() if entity != name)
    notes.add(f"{rules.platform} has no roles, so these lose theirs", *with_role)
    names = _fit_names(
        (name for name in [*marked.values(), *listed.values()] if name not in in_file),
        lambda name: rules.clean_entity_name(one_line(name)) or "entity",
        FreeNames(rules.entity_name_length, ignore_case=False),
    )
    _note_renames("Entities", names, rules, notes)
    names |= {name: name for name in in_file}
    return annotations._replace(
        marked=tuple(
            Marked(text, tuple(span._replace(entity=names[marked[span.entity]]) for span in spans))
            for text, spans in annotations.marked
        ),
        values=tuple(row._replace(entity=names[listed[row.entity]]) for row in annotations.values),
        patterns=tuple(
            EntityPattern(names[listed[entity]], replace_controls(pattern).replace("\n", r"\n"))
            for entity, pattern in annotations.patterns
        ),
    )


def _fit_names(
    names: Iterable[str], clean: Callable[[str], str], free: FreeNames
) -> dict[str, str]:
    """Return a clean and free name for each. One that fits already has first claim to itself."""
    wanted = {name: clean(name) for name in dict.fromkeys(names)}
    order = sorted(wanted, key=lambda name: truncate(wanted[name], free.length) != name)
    return wanted | {name: free.take(wanted[name]) for name in order}


def _note_renames(what: str, names: Mapping[str, str], rules: Rules, notes: Notes) -> None:
    renames = [f"{quote(old)} to {quote(new)}" for old, new in names.items() if old != new]
    notes.add_phrases(f"{what} were renamed to suit {rules.platform}", renames, shown=10)


def fit_annotations(
    annotations: Annotations, texts: Mapping[str, str], rules: Rules, notes: Notes
) -> Annotations:
    """Return the annotations that a new file can hold. `texts` has what each text became in it."""
    marked = tuple(example for example in annotations.marked if example.text in texts)
    if not rules.has_lists:
        notes.add_left_out(rules.platform, "the values in entity lists", len(annotations.values))
        notes.add_left_out(rules.platform, "entity patterns", len(annotations.patterns))
        cause = f"The {rules.platform} file cannot turn on built-in entities"
        note_lost_kinds(cause, annotations.built_in, notes)
        annotations = Annotations()
    annotations = fit_entity_names(annotations._replace(marked=marked), rules, notes)
    fitted = (fit_spans(old, texts[old.text], rules, notes) for old in annotations.marked)
    return annotations._replace(marked=tuple(example for example in fitted if example.spans))


def fit_spans(marked: Marked, text: str, rules: Rules, notes: Notes) -> Marked:
    """Return `text`, a cleaned copy of the marked one, with the spans that the format can hold."""
    spans = moved_spans(marked, text) if rules.has_spans else ()
    kept = tuple(span for span in spans if rules.can_mark(text, span))
    if len(kept) < len(marked.spans):
        lead_in = f"Entity marks that the {rules.platform} file cannot hold were left out of"
        notes.add(lead_in, marked.text)
    return Marked(text, kept)


def note_lost_kinds(cause: str, kinds: Sequence[str], notes: Notes) -> None:
    if kinds:
        notes.add(f"{cause}, so these are not looked for: {', '.join(kinds)}.")
