"""What Tenshot holds of a bot: now, and when its file was read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from ...examples.entities import NO_ANNOTATIONS, Annotations, Marked
from ...examples.example import Example
from ..reading import NO_REPLIES, Reading, Replies
from .entities import forms_in


class Content(NamedTuple):
    examples: Sequence[Example]
    annotations: Annotations = NO_ANNOTATIONS
    replies: Replies = NO_REPLIES
    descriptions: Sequence[Example] = ()
    # From an intent's name as the file has it to its name now. A shared name now is a merge.
    renames: Mapping[str, str] = MappingProxyType({})
    languages: Mapping[Example, Sequence[str]] = MappingProxyType({})  # where an input names them

    def with_rows(self, rows: Iterable[tuple[Marked, str]]) -> "Content":
        """With more texts and their intents, such as variants. A text that is here keeps its spans."""
        rows, present = list(rows), {text for text, _ in self.examples}
        marked = {one.text: one for one, _ in rows if one.spans and one.text not in present}
        return self._replace(
            examples=[*self.examples, *(Example(one.text, intent) for one, intent in rows)],
            annotations=self.annotations._replace(
                marked=(*self.annotations.marked, *marked.values())
            ),
        )


class Imported(NamedTuple):
    """The content as it was imported. These fields, in this order, are stored."""

    examples: Sequence[Example]
    annotations: Annotations
    replies: Replies
    descriptions: Sequence[Example]


class Baseline(NamedTuple):
    """The part of a file that was taken in. Only what is here can count as changed or removed."""

    content: Imported
    names: Mapping[str, str]  # from each intent's name in the file to its name in `content`

    @classmethod
    def from_stored(cls, stored: Sequence[Any]) -> "Baseline":
        """From the lists that JSON makes of one."""
        (examples, annotations, replies, descriptions), names = stored
        content = Imported(
            [Example(*row) for row in examples],
            Annotations.from_stored(annotations),
            dict(replies),
            [Example(*row) for row in descriptions],
        )
        return cls(content, dict(names))


def taken_from(reading: Reading, imported: Content, spelled: Callable[[str], str]) -> Baseline:
    """What a project has of a file just after importing it, in the project's spelling of names."""
    named = [
        *(intent for _, intent in [*reading.examples, *reading.descriptions]),
        *reading.replies,
    ]
    names = {name: spelled(name) for name in dict.fromkeys(named)}
    offered = {Example(text, names[intent]) for text, intent in reading.examples}
    examples = [example for example in imported.examples if example in offered]
    # What the project says differently from the file is a change; what it lacks is not.
    shown = {one.text for one in imported.annotations.marked}
    forms = forms_in(imported.annotations)
    annotations = Annotations(
        tuple(one for one in reading.annotations.marked if one.text in shown),
        tuple(
            one
            for one in reading.values
            if all((one.entity, f) in forms for f in (one.value, *one.synonyms))
        ),
        tuple(one for one in reading.patterns if one in imported.annotations.patterns),
    )
    replies = {
        names[i]: text for i, text in reading.replies.items() if names[i] in imported.replies
    }
    intents = set(names.values())
    descriptions = [one for one in imported.descriptions if one.intent in intents]
    return Baseline(Imported(examples, annotations, replies, descriptions), names)
