"""Read slots and their types, and turn a template such as “a {size} pizza” into an example."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ...examples.entities import Marked, join_pieces
from ...examples.limits import MAX_EXAMPLES, MAX_VALUES, check_amount, check_length
from ..reading import Reading
from .entity_parts import (
    VENDOR,
    add_pattern,
    add_value,
    bare_type_name,
    built_in_kinds,
    enable_system_type,
    entity_of_type,
)
from .parts import add_intent, list_of, text_of

AMAZON_FALLBACK = "AMAZON.FallbackIntent"
MAX_SLOTS = 10 * MAX_EXAMPLES
BRACED_SLOT = re.compile(r"\{([^{}]+)\}")
# Usual values of system types, by their bare names.
_USUAL_VALUES = {
    "date": "tomorrow, next Monday, June 5",
    "datetime": "tomorrow at 3 pm, Monday morning",
    "time": "3 pm, noon, 9:30 am",
    "duration": "ten minutes, two hours, three days",
    "dayofweek": "Monday, Friday, Sunday",
    "month": "March, July, October",
    "number numberinteger cardinal": "2, 5, 12",
    "fourdigitnumber": "1234, 2580",
    "ordinal": "first, second, third",
    "percentage": "10 percent, 25 percent",
    "currency unitcurrency": "20 dollars, 50 euros",
    "firstname usfirstname gbfirstname givenname person": "Maria, Sam, Priya",
    "lastname": "Garcia, Smith, Chen",
    "city uscity geocity": "Chicago, Boston, Seattle",
    "gbcity europecity": "London, Manchester",
    "state usstate geostate": "Texas, Ohio",
    "country geocountry": "Canada, Japan, Kenya",
    "color": "red, blue, green",
    "email emailaddress": "sam@example.com",
    "phonenumber": "555 0100",
}
USUAL_VALUES = {
    name: values.split(", ") for names, values in _USUAL_VALUES.items() for name in names.split()
}


class Slot(NamedTuple):
    name: str
    type_name: str
    words: str = ""  # where the template has them

    @property
    def entity(self) -> str:
        """Return its type, as the value list is named, or its name for Amazon's broad types."""
        entity = entity_of_type(self.type_name)
        return self.name if not entity or entity.startswith("AMAZON.") else entity


class SlotFiller:
    """Fills slots with their types' values in turn, so that each template gives one example."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._values: dict[tuple[str, str], list[str]] = {}  # by language and type
        self._uses: Counter[tuple[str, str]] = Counter()
        self._slot_count = 0

    def define_type(self, name: Any, entries: Iterable[Any], language: str) -> None:
        """Add a type's entries, each a `value` with its `synonyms`, to the reading as well."""
        entity, first = entity_of_type(text_of(name)), len(self._reading.values)
        for entry in entries:
            add_value(self._reading, entity, entry.get("value"), list_of(entry.get("synonyms")))
        self._values[language, name] = [listed.value for listed in self._reading.values[first:]]

    def add_templates(
        self, intent: str, templates: Iterable[Any], types: Mapping[str, str], language: str
    ) -> None:
        """Add an Amazon intent, whose slots stand in braces. `types` has each slot's type."""

        def resolve(match: re.Match[str]) -> Slot:
            words, _, name = match[1].rpartition("|")  # Alexa's old {sample words|Slot}
            return Slot(name.strip(), types.get(name.strip(), ""), words.strip())

        for type_name in types.values():
            enable_system_type(self._reading, type_name)
        texts = (self.fill(text_of(text), BRACED_SLOT, resolve, language) for text in templates)
        add_intent(self._reading, intent, texts, language)

    def fill(
        self,
        template: str,
        pattern: re.Pattern[str],
        resolve: Callable[[re.Match[str]], Slot | str],
        language: str,
    ) -> Marked:
        """Return the filled template. `resolve` gives a match's slot, or the text to put there."""
        place = f"The example “{template[:40]}…”"
        check_length(template, place)
        pieces, text, end = [], "", 0
        for match in pattern.finditer(template):
            self._slot_count += 1
            check_amount(self._slot_count, MAX_SLOTS, "slots")
            slot = resolve(match)
            if isinstance(slot, str):
                words, entity = slot, ""
            else:
                words, entity = slot.words or self._next_value(slot, language), slot.entity
                enable_system_type(self._reading, slot.type_name)
            pieces += [(template[end : match.start()], "", ""), (words, entity, "")]
            text += template[end : match.start()] + words
            end = match.end()
            check_length(text, place)  # before one long value is repeated a thousand times
        return join_pieces([*pieces, (template[end:], "", "")])

    def _next_value(self, slot: Slot, language: str) -> str:
        key = language, slot.type_name
        has_usual_values = language.partition("-")[0] in ("", "en") and VENDOR.match(slot.type_name)
        if values := self._values.get(key):
            self._reading.note("Slots were filled with their sample values, taken in turn.")
        elif has_usual_values and (values := USUAL_VALUES.get(bare_type_name(slot.type_name))):
            self._reading.note("Slots of built-in types were filled with usual English values.")
        else:
            self._reading.note("Slots without sample values were filled with their own names.")
            words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", slot.name)
            return " ".join(words.lower().split())
        self._uses[key] += 1
        return values[(self._uses[key] - 1) % len(values)]


class SlotTypes:
    """Lists a type's values and patterns under each slot of that type, where spans name slots.

    Declare every slot first. A type that no slot uses keeps its name.
    """

    def __init__(self, reading: Reading, system_prefix: str) -> None:
        self._reading, self._system_prefix = reading, system_prefix
        self._slots: dict[str, dict[str, None]] = defaultdict(dict)  # by type
        self._size = 0

    def declare(self, slot: Any, type_name: str) -> None:
        self._slots[type_name][text_of(slot)] = None
        if type_name.startswith(self._system_prefix):
            kinds = built_in_kinds(type_name.removeprefix(self._system_prefix))
            self._reading.built_in.update(kinds)

    def add_value(self, type_name: str, value: Any, synonyms: Any) -> None:
        for entity in self._entities_of(type_name, 1 + len(list_of(synonyms))):
            add_value(self._reading, entity, value, list_of(synonyms))

    def add_pattern(self, type_name: str, pattern: Any) -> None:
        for entity in self._entities_of(type_name, 1):
            add_pattern(self._reading, entity, pattern)

    def _entities_of(self, type_name: str, size: int) -> Iterable[str]:
        """Return the names to list an entry under, counting each copy's `size` toward the limit."""
        names = self._slots.get(type_name) or {type_name: None}
        self._size += size * len(names)
        check_amount(self._size, MAX_VALUES, "values")
        return names
