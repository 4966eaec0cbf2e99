"""Find where a Rasa project names an intent: in its domain, rules, stories and buttons."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .yaml_file import YamlFile, all_pairs, child, items, pairs, text_in, to_scalar

PAYLOAD = re.compile(r"(?s)/([^{@]+)(.*)")  # /intent{"entity": "value"}


class Mention(NamedTuple):
    file: YamlFile
    node: Any
    before: str = ""  # the text around the name
    after: str = ""
    entry: Any = None  # its item in the domain's list of intents
    is_example: bool = False  # it heads a block of test examples

    @property
    def is_response(self) -> bool:
        return self.before == "utter_"

    def rename(self, name: str) -> None:
        self.file.replace(self.node, to_scalar(self.before + name + self.after))


def mentions_in(file: YamlFile, *, with_examples: bool) -> Iterator[tuple[str, Mention]]:
    """Yield each mention in the file, after the intent that it names."""
    for document in file.documents:
        for listed in items(child(document, "intents")):
            node = pairs(listed)[0][0] if pairs(listed) else listed
            yield text_in(node), Mention(file, node, entry=listed)
        for key, _ in pairs(child(document, "responses")):
            if "/" in (name := text_in(key)):  # Rasa finds a retrieval intent's response by name
                yield name.removeprefix("utter_"), Mention(file, key, "utter_")
        for section, content in pairs(document):
            if not (is_example := section.value == "nlu") or with_examples:
                for name, mention in _mentions_under(file, content):
                    yield name, mention._replace(is_example=is_example)


def group_of(intent: str) -> str:
    """Return the name by which the domain and rules know an intent: `faq` for `faq/help`."""
    return intent.partition("/")[0]


def _mentions_under(file: YamlFile, content: Any) -> Iterator[tuple[str, Mention]]:
    for key, value in all_pairs(content):
        if key in ("intent", "not_intent", "ignored_intents"):
            for node in items(value) or [child(value, "name") or value]:
                yield text_in(node), Mention(file, node)
        elif key in ("payload", "user") and (found := PAYLOAD.fullmatch(text_in(value))):
            yield found[1], Mention(file, value, "/", found[2])
