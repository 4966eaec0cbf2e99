"""Hold what Tenshot has of a bot: today, and as it was when its file was read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from ...examples.entities import NO_ANNOTATIONS, Annotations, Marked
from ...examples.example import Example
from ..reading import NO_REPLIES, Reading, Replies


class Content(NamedTuple):
    examples: Sequence[Example]
    annotations: Annotations = NO_ANNOTATIONS
    replies: Replies = NO_REPLIES
    descriptions: Sequence[Example] = ()
    # From an intent's name as the file has it to its name now. A shared name now is a merge.
    renames: Mapping[str, str] = MappingProxyType({})
    languages: Mapping[Example, Sequence[str]] = MappingProxyType({})  # where an input names them

    def with_rows(self, rows: Iterable[tuple[Marked, str]]) -> "Content":
        """Return it with more examples, such as variants. A text that is here keeps its spans."""
        rows, present = list(rows), {text for text, _ in self.examples}
        marked = {row.text: row for row, _ in rows if row.spans and row.text not in present}
        return self._replace(
            examples=[*self.examples, *(Example(row.text, intent) for row, intent in rows)],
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
        """Rebuild a baseline from the lists that JSON makes of one."""
        (examples, annotations, replies, descriptions), names = stored
        content = Imported(
            [Example(*row) for row in examples],
            Annotations.from_stored(annotations),
            dict(replies),
            [Example(*row) for row in descriptions],
        )
        return cls(content, dict(names))


def taken_from(reading: Reading, imported: Content, spelled: Callable[[str], str]) -> Baseline:
    """Return what a project has of a file just after importing it, in its spelling of names."""
    intents = [intent for _, intent in [*reading.examples, *reading.descriptions]]
    names = {name: spelled(name) for name in dict.fromkeys([*intents, *reading.replies])}
    offered = {Example(text, names[intent]) for text, intent in reading.examples}
    examples = [example for example in imported.examples if example in offered]
    # What the project says differently from the file is a change; what it lacks is not.
    marked_texts, forms = dict(imported.annotations.marked), listed_forms(imported.annotations)
    annotations = Annotations(
        tuple(marked for marked in reading.annotations.marked if marked.text in marked_texts),
        tuple(row for row in reading.values if listed_forms(Annotations(values=(row,))) <= forms),
        tuple(pattern for pattern in reading.patterns if pattern in imported.annotations.patterns),
    )
    replies = {
        names[i]: text for i, text in reading.replies.items() if names[i] in imported.replies
    }
    in_file = set(names.values())
    descriptions = [row for row in imported.descriptions if row.intent in in_file]
    return Baseline(Imported(examples, annotations, replies, descriptions), names)


def listed_forms(annotations: Annotations) -> set[tuple[str, str]]:
    """Return each listed value and synonym, after its entity."""
    values = annotations.values
    return {(entity, form) for entity, value, synonyms in values for form in (value, *synonyms)}


def renamed_example(example: Example, renames: Mapping[str, str]) -> Example:
    return Example(example.text, renames.get(example.intent, example.intent))


def renamed_replies(replies: Replies, renames: Mapping[str, str]) -> dict[str, str]:
    """Return the replies under the new names. In a merge, the target's wins, or else the first."""
    moved = {new: replies[old] for old, new in reversed(list(renames.items())) if old in replies}
    return moved | {intent: text for intent, text in replies.items() if intent not in renames}
