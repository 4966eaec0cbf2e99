"""What Tenshot holds of a bot: now, and when its file was read."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ...examples.entities import NO_ANNOTATIONS, Annotations
from ...examples.example import Example
from ..reading import NO_REPLIES, Reading, Replies


class Content(NamedTuple):
    examples: Sequence[Example]
    annotations: Annotations = NO_ANNOTATIONS
    replies: Replies = NO_REPLIES
    descriptions: Sequence[Example] = ()


class Baseline(NamedTuple):
    """The part of a file that was taken in. Only what is here can count as changed or removed."""

    content: Content
    names: Mapping[str, str]  # from each intent's name in the file to its name in `content`

    @classmethod
    def from_stored(cls, stored: Sequence[Any]) -> "Baseline":
        """From the lists that JSON makes of one."""
        (examples, annotations, replies, descriptions), names = stored
        content = Content(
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
    texts, intents = {text for text, _ in examples}, set(names.values())
    replied = {names[intent] for intent in reading.replies}
    listed = {(one.entity, one.value) for one in reading.values}
    annotations = imported.annotations._replace(
        marked=tuple(one for one in imported.annotations.marked if one.text in texts),
        values=tuple(one for one in imported.annotations.values if one[:2] in listed),
    )
    replies = {intent: text for intent, text in imported.replies.items() if intent in replied}
    descriptions = [one for one in imported.descriptions if one.intent in intents]
    return Baseline(Content(examples, annotations, replies, descriptions), names)
