"""Entities as a Python caller gives them."""

from collections.abc import Iterable, Mapping

from ..errors import TenshotError
from .entities import BUILT_IN, Annotations, EntityPattern, ListedValue, from_markup
from .example import Example

Words = str | Iterable[str]
ValueLists = Mapping[str, Words | Mapping[str, Words]]  # by entity: values, or their synonyms


def without_markup(
    pairs: Iterable[tuple[str, str]], annotations: Annotations
) -> tuple[list[Example], Annotations]:
    """The examples as plain text, and the annotations with their marks added."""
    examples, marked = [], {one.text: one for one in annotations.marked}
    for text, intent in pairs:
        if isinstance(text, str) and text not in marked and (read := from_markup(text)).spans:
            examples.append(Example(marked.setdefault(read.text, read).text, intent))
        else:
            examples.append(Example(text, intent))
    return examples, annotations._replace(marked=tuple(marked.values()))


def with_given(
    annotations: Annotations,
    values: ValueLists,
    patterns: Mapping[str, Words],
    built_in: Words,
) -> Annotations:
    kinds = {*annotations.built_in, *_several(built_in)}
    for kind in kinds.difference(BUILT_IN):
        raise TenshotError(
            f"There is no built-in kind “{kind}”; choose among {', '.join(BUILT_IN)}."
        )
    if not isinstance(values, Mapping) or not isinstance(patterns, Mapping):
        raise TenshotError("Values and patterns go by entity; give a dictionary of entity names.")
    listed = [
        ListedValue(entity, value, _several(own[value]) if isinstance(own, Mapping) else ())
        for entity, own in values.items()
        for value in _several(own)
    ]
    written = [
        EntityPattern(entity, one) for entity, own in patterns.items() for one in _several(own)
    ]
    return Annotations(
        annotations.marked,
        (*annotations.values, *listed),
        (*annotations.patterns, *written),
        tuple(kind for kind in BUILT_IN if kind in kinds),
    )


def _several(words: Words) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else tuple(map(str, words))
