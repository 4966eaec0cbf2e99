"""Turn a template such as “a {size} pizza” into one example, with a span for each slot."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ...examples.entities import Marked, join_pieces
from ...examples.limits import MAX_EXAMPLES, check_amount, check_length
from ..reading import Reading
from .entity_parts import VENDOR, add_value, entity_of_type, plain_type, use_type
from .parts import text_of

MAX_SLOTS = 10 * MAX_EXAMPLES
BRACED_SLOT = re.compile(r"\{([^{}]+)\}")
# Built-in types, without their “AMAZON.” or “sys.”, case and punctuation.
_STAND_INS = {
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
STAND_INS = {
    kind: values.split(", ") for kinds, values in _STAND_INS.items() for kind in kinds.split()
}


class Slot(NamedTuple):
    name: str
    kind: str  # the name of its type
    words: str = ""  # where the template has them

    @property
    def entity(self) -> str:
        """Its type, as the value list is named. Amazon's own types are too broad for that."""
        entity = entity_of_type(self.kind)
        return self.name if not entity or entity.startswith("AMAZON.") else entity


class SlotFiller:
    """Each type gives its values in turn, so that all appear and no template multiplies."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._values: dict[tuple[str, str], list[str]] = {}
        self._turns: Counter[tuple[str, str]] = Counter()
        self._filled = 0

    def define(self, kind: str, values: Iterable[Any], language: str) -> None:
        self.define_list(kind, ((value, ()) for value in values), language)

    def define_list(
        self, kind: str, values: Iterable[tuple[Any, Iterable[Any]]], language: str
    ) -> None:
        """Each value comes with its synonyms. They become the reading's value list too."""
        known = len(self._reading.values)
        for value, synonyms in values:
            add_value(self._reading, entity_of_type(kind), value, synonyms)
        self._values[language, kind] = [listed.value for listed in self._reading.values[known:]]

    def fill(
        self,
        template: str,
        pattern: re.Pattern[str],
        resolve: Callable[[re.Match[str]], Slot | str],
        language: str,
    ) -> Marked:
        """`resolve` gives the slot that a match stands for, or the plain text to put there."""
        place = f"The example “{template[:40]}…”"
        check_length(template, place)
        pieces, text, end = [], "", 0
        for match in pattern.finditer(template):
            self._filled += 1
            check_amount(self._filled, MAX_SLOTS, "slots")
            slot = resolve(match)
            if isinstance(slot, str):
                words, entity = slot, ""
            else:
                words, entity = slot.words or self._next_value(slot, language), slot.entity
                use_type(self._reading, slot.kind)
            pieces += [(template[end : match.start()], "", ""), (words, entity, "")]
            text += template[end : match.start()] + words
            end = match.end()
            check_length(text, place)  # before one long value is repeated a thousand times
        return join_pieces([*pieces, (template[end:], "", "")])

    def fill_braces(self, template: Any, kinds: Mapping[str, str], language: str) -> Marked:
        def resolve(match: re.Match[str]) -> Slot:
            words, _, name = match[1].rpartition("|")  # Alexa's old {sample words|Slot}
            return Slot(name.strip(), kinds.get(name.strip(), ""), words.strip())

        return self.fill(text_of(template), BRACED_SLOT, resolve, language)

    def _next_value(self, slot: Slot, language: str) -> str:
        key = language, slot.kind
        if values := self._values.get(key):
            self._reading.note("Slots were filled with their sample values, taken in turn.")
        elif language.partition("-")[0] in ("", "en") and (values := _stand_ins(slot.kind)):
            self._reading.note("Slots of built-in types were filled with usual English values.")
        else:
            self._reading.note("Slots without sample values were filled with their own names.")
            words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", slot.name)
            return " ".join(words.lower().split())
        self._turns[key] += 1
        return values[(self._turns[key] - 1) % len(values)]


def _stand_ins(kind: str) -> list[str] | None:
    return STAND_INS.get(plain_type(kind)) if VENDOR.match(kind) else None
