"""Fit spans, value lists and patterns to a format, and say what it cannot carry."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from ...examples.entities import (
    Annotations,
    EntityPattern,
    ListedValue,
    Marked,
    Span,
    split_role,
    without_roles,
)
from ...examples.limits import MAX_TEXT_LENGTH
from .entity_parts import moved_spans
from .fitting import left_out, plain, quote, report, unique

Lists = dict[str, dict[str, list[str]]]  # entity -> value -> its wordings, itself first


@dataclass(frozen=True)
class EntityRules:
    platform: str
    clean_name: Callable[[str], str] = str
    name_length: int = MAX_TEXT_LENGTH
    can_mark: Callable[[str, Span], bool] = lambda text, span: True
    has_lists: bool = True  # and patterns
    can_list: Callable[[str], bool] = lambda form: True  # of a value or a synonym
    listing: str = ""  # what `can_list` requires, and why
    lists_ignore_case: bool = False
    has_roles: bool = False


def fit_entities(
    annotations: Annotations, texts: Mapping[str, str], rules: EntityRules, changes: list[str]
) -> Annotations:
    """`texts` has what each example's text became in the file, which the result's spans are of."""
    if not rules.has_lists:
        changes += lost_lists(annotations, rules.platform)
        annotations = Annotations(annotations.marked)
    marked = [one for one in annotations.marked if one.text in texts]
    annotations = annotations._replace(  # lists and patterns serve every role
        values=tuple(row._replace(entity=split_role(row.entity)[0]) for row in annotations.values),
        patterns=tuple(EntityPattern(split_role(name)[0], p) for name, p in annotations.patterns),
    )
    if not rules.has_roles:
        roles = {span.entity for _, spans in marked for span in spans if split_role(span.entity)[1]}
        report(
            changes,
            f"{rules.platform} has no roles, so these lose theirs",
            [*map(quote, sorted(roles))],
        )
        marked = list(map(without_roles, marked))
    named: list[Span | ListedValue | EntityPattern] = [
        *(span for one in marked for span in one.spans),
        *annotations.values,
        *annotations.patterns,
    ]
    names = _fit_names((one.entity for one in named), rules, changes)
    fitted: dict[str, tuple[Span, ...]] = {}
    lost = []
    for one in marked:
        text = texts[one.text]
        moved = (span._replace(entity=names[span.entity]) for span in moved_spans(one, text))
        kept = tuple(span for span in moved if rules.can_mark(text, span))
        lost += [quote(one.text)] * (len(one.spans) - len(kept))
        if kept:
            fitted.setdefault(text, kept)
    sentence = (
        f"Entity marks that the {rules.platform} file cannot hold ({len(lost):,}) were left out of"
    )
    report(changes, sentence, list(dict.fromkeys(lost)))
    return Annotations(
        tuple(Marked(*one) for one in fitted.items()),
        tuple(
            ListedValue(names[entity], one_line(value), tuple(filter(None, map(one_line, others))))
            for entity, value, others in annotations.values
            if one_line(value)
        ),
        tuple(
            EntityPattern(names[entity], plain(pattern).replace("\n", r"\n"))
            for entity, pattern in annotations.patterns
        ),
        annotations.built_in,
    )


def lost_lists(annotations: Annotations, platform: str) -> list[str]:
    return [
        *left_out(platform, "the values in entity lists", len(annotations.values)),
        *left_out(platform, "entity patterns", len(annotations.patterns)),
        *lost_kinds(annotations.built_in, f"The {platform} file cannot turn on built-in entities"),
    ]


def lost_kinds(kinds: Iterable[str], cause: str) -> list[str]:
    listed = ", ".join(kinds)
    return [f"{cause}, so these are not looked for: {listed}."] if listed else []


def value_lists(annotations: Annotations, *, with_all_marks: bool = False) -> Lists:
    """For formats whose marks hold no value: such words join their value's synonyms."""
    lists: dict[str, dict[str, dict[str, None]]] = defaultdict(dict)
    listed: set[tuple[str, str]] = set()

    def add(entity: str, value: str, others: Iterable[str]) -> None:
        entity, wordings = split_role(entity)[0], dict.fromkeys([value, *others])
        lists[entity].setdefault(value, {}).update(wordings)
        listed.update((entity, wording.lower()) for wording in wordings)

    for value in annotations.values:
        add(*value)
    marks = [
        (split_role(span.entity)[0], one_line(span.value), one_line(text[span.start : span.end]))
        for text, spans in annotations.marked
        for span in spans
    ]
    for entity, meaning, words in sorted(marks, key=lambda mark: not mark[1]):
        if meaning or (with_all_marks and (entity, words.lower()) not in listed):
            add(entity, meaning or words, [words])
    return {
        entity: {value: list(wordings) for value, wordings in values.items()}
        for entity, values in lists.items()
    }


def patterns_by_entity(patterns: Iterable[EntityPattern]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for entity, pattern in patterns:
        groups.setdefault(entity, []).append(pattern)
    return groups


def one_line(text: str) -> str:
    return " ".join(plain(text).split())


def _fit_names(entities: Iterable[str], rules: EntityRules, changes: list[str]) -> dict[str, str]:
    wanted = {
        name: rules.clean_name(one_line(name)) or "entity" for name in dict.fromkeys(entities)
    }
    taken: set[str] = set()
    names = {
        name: unique(wanted[name], rules.name_length, taken, str)
        for name in sorted(wanted, key=lambda name: wanted[name] != name)
    }
    renamed = [f"{quote(old)} to {quote(new)}" for old, new in names.items() if old != new]
    report(changes, f"Entities were renamed to suit {rules.platform}", renamed, shown=10)
    return names
