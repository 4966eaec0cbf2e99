"""Read entities in the forms in which a Python caller gives them."""

from collections.abc import Iterable, Mapping

from ..errors import TenshotError
from .entities import BUILT_IN, Annotations, EntityPattern, ListedValue, from_markup
from .example import Example

Words = str | Iterable[str]
ValueLists = Mapping[str, Words | Mapping[str, Words]]  # by entity: values, or their synonyms


def without_markup(
    pairs: Iterable[tuple[str, str]], annotations: Annotations
) -> tuple[list[Example], Annotations]:
    """Return the examples as plain text, and the annotations with their marks added."""
    examples, marked = [], {known.text: known for known in annotations.marked}
    for text, intent in pairs:
        if isinstance(text, str) and text not in marked and (read := from_markup(text)).spans:
            text = marked.setdefault(read.text, read).text
        examples.append(Example(text, intent))
    return examples, annotations._replace(marked=tuple(marked.values()))


def with_given(
    annotations: Annotations,
    values: ValueLists,
    patterns: Mapping[str, Words],
    built_in: Words,
) -> Annotations:
    """Return the annotations with these value lists, patterns and built-in kinds added."""
    kinds = {*annotations.built_in, *_as_tuple(built_in)}
    for kind in kinds.difference(BUILT_IN):
        raise TenshotError(
            f"There is no built-in kind “{kind}”; choose among {', '.join(BUILT_IN)}."
        )
    if not isinstance(values, Mapping) or not isinstance(patterns, Mapping):
        raise TenshotError("Values and patterns go by entity; give a dictionary of entity names.")
    listed = [
        ListedValue(entity, value, _as_tuple(given[value]) if isinstance(given, Mapping) else ())
        for entity, given in values.items()
        for value in _as_tuple(given)
    ]
    given_patterns = [
        EntityPattern(entity, pattern)
        for entity, given in patterns.items()
        for pattern in _as_tuple(given)
    ]
    return Annotations(
        annotations.marked,
        (*annotations.values, *listed),
        (*annotations.patterns, *given_patterns),
        tuple(kind for kind in BUILT_IN if kind in kinds),
    )


def _as_tuple(words: Words) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else tuple(map(str, words))
