"""Define the edits that every platform's file supports."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from ...examples.entities import Annotations, ListedValue, Marked, pieces_of, split_role
from ...examples.limits import MAX_TEXT_LENGTH
from ..bundle import Bundle
from ..platforms.rules import Rules, one_line
from ..reading import Reading, tidy
from .notes import Notes


@dataclass(eq=False)
class BotExample:
    """One example as it stands in the file."""

    text: str
    intent: str
    language: str
    place: Any  # what the platform's class needs to find it again
    is_editable: bool = True  # False for a template, or for what no import takes


class Bot(ABC):
    """A platform's files, opened for editing.

    Intents go by the names that the reader gives them, and an example is edited at most once.
    """

    rules: Rules

    def __init__(self, files: Bundle, reading: Reading, notes: Notes) -> None:
        self.files, self.reading, self.notes = dict(files), reading, notes
        self.examples: list[BotExample] = []
        self.entities = {span.entity for spans in reading.spans.values() for span in spans}
        self.entities |= {listed.entity for listed in reading.values}
        self.entities |= {entity for entity, _ in reading.patterns}

    @abstractmethod
    def intent_names(self) -> Collection[str]:
        """Return the name of every intent, with or without examples."""

    @abstractmethod
    def add_intent(self, intent: str) -> None: ...

    @abstractmethod
    def rename_intent(self, old: str, new: str) -> None: ...

    @abstractmethod
    def delete_intent(self, intent: str, merged_into: str | None) -> bool:
        """Delete an emptied intent and redirect its uses, or return False if it must stay."""

    @abstractmethod
    def add_example(self, marked: Marked, intent: str, language: str) -> None: ...

    @abstractmethod
    def change_example(self, example: BotExample, marked: Marked | None, intent: str) -> None:
        """Give the example this intent, and this text and spans unless they are None."""

    @abstractmethod
    def remove_example(self, example: BotExample) -> None: ...

    @abstractmethod
    def edited_files(self) -> Bundle:
        """Return all the files. Those that need no change keep their bytes."""

    def finish_edits(self) -> None:  # noqa: B027
        """Bring the rest of a live bot in line with the edits. No example is edited after this."""

    def set_reply(self, intent: str, old: str, new: str) -> bool:
        """Replace the reply that was read, which may be "", or return False if that is unsafe."""
        return False

    def add_value(self, listed: ListedValue, language: str) -> bool:
        """Add a value, or synonyms to one that is there, or return False if there is no list."""
        return False

    def add_new_values(
        self, annotations: Annotations, language_of: Callable[[str], str]
    ) -> list[tuple[str, list[str]]]:
        """Add the values and synonyms that the file lacks, and return them with their entities."""
        rules, added = self.rules, []
        fold: Callable[[str], str] = str.lower if rules.lists_ignore_case else str
        known: dict[tuple[str, str], tuple[str, set[str]]] = {}  # a value's spelling and its forms
        for (entity, value), forms in self._forms_by_value(self.reading.annotations).items():
            known.setdefault((entity, fold(value)), (value, set()))[1].update(map(fold, forms))
        for (entity, value), forms in self._forms_by_value(annotations).items():
            value, known_forms = known.setdefault((entity, fold(value)), (value, set()))
            new = []
            for form in forms:
                if fold(form) in known_forms:
                    continue
                if rules.can_list(form) and rules.can_list(value):
                    known_forms.add(fold(form))
                    new.append(form)
                else:
                    self.notes.add(rules.can_list_note, form)
            listed = ListedValue(entity, value, tuple(form for form in new if form != value))
            if new and self.add_value(listed, language_of(" ".join(forms))):
                added.append((entity, new))
            else:
                self.notes.add("The file has no list to take these values", *new)
        return added

    def _forms_by_value(self, annotations: Annotations) -> dict[tuple[str, str], list[str]]:
        """Return each entity's values, each with itself and then its synonyms."""
        values = list(annotations.values)
        if not self.rules.spans_hold_values:  # the marked words become a synonym instead
            pieces = (piece for marked in annotations.marked for piece in pieces_of(*marked))
            values += [ListedValue(name, value, (words,)) for words, name, value in pieces if value]
        forms: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name, value, synonyms in values:
            if value := one_line(value):
                forms[split_role(name)[0], value] += [value, *filter(None, map(one_line, synonyms))]
        return forms


def text_as_read(text: str) -> str:
    """Return an example's text as an import tidies it."""
    return tidy(text[:MAX_TEXT_LENGTH], "An example")
