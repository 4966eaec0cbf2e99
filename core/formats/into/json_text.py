"""Write an edited JSON document in the layout and escapes of the text that it came from."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

_DECODER = json.JSONDecoder(strict=False)
_GAP = re.compile(r"[\s,:]*")
_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"')
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|.)")
_OPTIONALLY_ESCAPED = "'<>&=+/"  # by writers whose output may go into HTML


class Member(NamedTuple):
    """A value in the original text, with what stands before it in its array or object."""

    value: Any
    start: int
    end: int
    indent: str = ""  # of the line on which the value starts
    gap: str = ""  # the comma and the spaces after the previous member or the bracket
    key: str = ""
    label: str = ""  # the key as it is written, with its colon


class JsonText:
    """Keeps the text of unchanged values, and lays out a new array item like its neighbour."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._indent = next(iter(re.findall(r"\n([ \t]+)\S", text)), "")
        self._colon = next(iter(re.findall(r'(?<!\\)"( ?: ?)["\[{]', text)), ": ")
        self._comma = "," if self._colon == ":" else ", "
        escaped = [literal for literal in _STRING.findall(text) if "\\" in literal]
        self._literals = {_DECODER.decode(literal): literal for literal in escaped}
        escapes = {_DECODER.decode(f'"{e}"'): e for e in set(_ESCAPE.findall("".join(escaped)))}
        self._escapes = {ord(c): escapes[c] for c in _OPTIONALLY_ESCAPED if c in escapes}
        self._escapes_unicode = text.isascii() and not "".join(escapes).isascii()
        self._members = cache(self._find_members)
        self._indexes = cache(self._index_members)

    def edited(self, document: Any) -> str:
        """Return the text with its document replaced by this one."""
        start = len(self.text) - len(self.text.lstrip())
        value, end = _DECODER.raw_decode(self.text, start)
        return (
            self.text[:start] + self._rewrite(Member(value, start, end), document) + self.text[end:]
        )

    def _rewrite(self, old: Member, new: Any, *, is_multiline: bool = True) -> str:
        """Return the text of `new`, reusing as much as possible of the text of `old`."""
        if old.value == new and repr(old.value) == repr(new):  # in Python, True equals 1
            return self.text[old.start : old.end]
        if not (
            isinstance(new, dict | list) and type(old.value) is type(new) and old.value and new
        ):
            return self._dump(new, old.indent if is_multiline else None)
        members = self._members(old.start, old.indent)
        is_multiline = self.text.find("\n", old.start, old.end) >= 0
        first_gap = members[0].gap
        usual_gap = "," + first_gap if "\n" in first_gap else self._comma
        usual_gap = members[-1].gap if members[1:] else usual_gap
        parts = []
        for number, (place, key, value) in enumerate(self._match_members(old, new)):
            if place is None:
                indent = members[-1].indent if "\n" in usual_gap else None
                written = self._dump(key, None) + self._colon + self._dump(value, indent)
            else:
                member = members[place]
                written = member.label + self._rewrite(member, value, is_multiline=is_multiline)
            gap = members[place].gap if place else usual_gap
            parts += [gap if number else first_gap, written]
        return self.text[old.start] + "".join(parts) + self.text[members[-1].end : old.end]

    def _match_members(self, old: Member, new: Any) -> Iterator[tuple[int | None, str, Any]]:
        """Yield each member of `new` after the place of the old member to write it like."""
        places = self._indexes(old.start, old.indent)
        if isinstance(new, dict):
            yield from ((places.get(key), key, value) for key, value in new.items())
            return
        place = -1
        for item in new:
            following = min(place + 1, len(old.value) - 1)
            place = next((places[key] for key in _identifiers(item) if key in places), following)
            yield place, "", item

    def _index_members(self, start: int, indent: str) -> dict[str, int]:
        """Return each member's place, by its key or by whatever sets it apart in its array."""
        members = list(enumerate(self._members(start, indent)))
        if self.text[start] == "{":
            return {member.key: place for place, member in members}
        keys = [(key, place) for place, member in members for key in _identifiers(member.value)]
        counts = Counter(key for key, _ in keys)
        return {key: place for key, place in keys if counts[key] == 1}

    def _find_members(self, start: int, indent: str) -> list[Member]:
        members, end = [], start + 1
        while self.text[(position := self._after_gap(end))] not in "]}":
            gap, key, label_start = self.text[end:position], "", position
            if "\n" in gap:
                indent = gap.rpartition("\n")[2].replace(",", " ")
            if self.text[start] == "{":
                key, position = _DECODER.raw_decode(self.text, position)
                position = self._after_gap(position)
            value, end = _DECODER.raw_decode(self.text, position)
            label = self.text[label_start:position]
            members.append(Member(value, position, end, indent, gap, key, label))
        return members

    def _after_gap(self, position: int) -> int:
        found = _GAP.match(self.text, position)
        return found.end() if found else position

    def _dump(self, value: Any, indent: str | None) -> str:
        """Return the text of a value with no old one to follow, on one line if `indent` is None."""
        is_indented = indent is not None and bool(self._indent)
        text = json.dumps(
            value,
            ensure_ascii=self._escapes_unicode,
            indent=self._indent if is_indented else None,
            separators=("," if is_indented else self._comma, self._colon),
        ).replace("\n", self._newline + (indent or ""))
        if not self._literals:  # the file has no escapes to follow
            return text
        return _STRING.sub(lambda found: self._as_in_file(found[0]), text)

    def _as_in_file(self, literal: str) -> str:
        return self._literals.get(json.loads(literal)) or literal.translate(self._escapes)


def _identifiers(item: Any) -> Iterator[str]:
    """Yield the whole item and then each of its texts, such as an id, which outlast an edit."""
    yield repr(item)
    if isinstance(item, dict):
        yield from (f"{key}={value}" for key, value in item.items() if isinstance(value, str))
