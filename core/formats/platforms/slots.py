"""Turn a template such as “a {size} pizza” into one example."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ...examples.limits import MAX_EXAMPLES, check_amount, check_length
from ..reading import Reading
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


class SlotFiller:
    """Each type gives its values in turn, so that all appear and no template multiplies."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._values: dict[tuple[str, str], list[str]] = {}
        self._turns: Counter[tuple[str, str]] = Counter()
        self._filled = 0

    def define(self, kind: str, values: Iterable[Any], language: str) -> None:
        self._values[language, kind] = [text for v in values if (text := text_of(v).strip())]

    def fill(
        self,
        template: str,
        pattern: re.Pattern[str],
        resolve: Callable[[re.Match[str]], Slot | str],
        language: str,
    ) -> str:
        """`resolve` gives the slot that a match stands for, or the text to put there."""
        place = f"The example “{template[:40]}…”"
        check_length(template, place)
        text, end = "", 0
        for match in pattern.finditer(template):
            self._filled += 1
            check_amount(self._filled, MAX_SLOTS, "slots")
            slot = resolve(match)
            text += template[end : match.start()]
            text += slot if isinstance(slot, str) else self._next_value(slot, language)
            end = match.end()
            check_length(text, place)  # before one long value is repeated a thousand times
        return text + template[end:]

    def fill_braces(self, template: Any, kinds: Mapping[str, str], language: str) -> str:
        def resolve(match: re.Match[str]) -> Slot | str:
            name, is_literal, _ = match[1].partition("|")  # Alexa's old {sample words|Slot}
            name = name.strip()
            return name if is_literal else Slot(name, kinds.get(name, ""))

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
    vendor, _, name = kind[:50].lower().partition(".")
    return STAND_INS.get(re.sub("[_-]", "", name)) if vendor in ("amazon", "sys") else None
