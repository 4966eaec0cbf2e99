"""Replace private details with realistic ones that belong to nobody.

A stand-in is picked by a hash of its detail from a few thousand at most. So a detail always gets the
same one, which it shares with countless others and so cannot be worked back from.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from stdnum import iban, luhn

from .private_details import Detail, Kind, digits_of, find_details

NAMES = "alex ana chris dana jo kim lee maria max noor pat priya robin sam wei yuki".split()
AREA_CODES = "202 206 212 303 305 312 404 415 512 617".split()
QUOTED_NUMBERS = 5
# Domains and phone numbers reserved for fiction; payment services' test cards; no real bank.
_RESERVED = {
    Kind.EMAIL: re.compile(r".*[@.](example\.(com|org|net)|example|test|invalid)"),
    Kind.PHONE: re.compile(r"1?(\d{3})?55501\d\d|(44|0)7700900\d{3}"),
    Kind.CARD: re.compile(r"400000000000\d{4}"),
    Kind.ACCOUNT: re.compile(r"gb\d\dtest0{11}\d{3}|0{4,}\d\d"),
}


class Replacement(NamedTuple):
    kind: Kind
    start: int
    original: str
    stand_in: str


class Scan(NamedTuple):
    replacements: list[Replacement]  # one for each distinct detail
    left_alone: list[str]  # the distinct long numbers that were not taken for details


def replacements_in(text: str) -> list[Replacement]:
    """Return a replacement for each private detail that is not a stand-in already."""
    return list(_replacements(text, find_details(text)))


def replace_details(text: str) -> str:
    parts: list[str] = []
    done = 0
    for _, start, original, stand_in in replacements_in(text):
        parts += text[done:start], stand_in
        done = start + len(original)
    return "".join([*parts, text[done:]])


def scan_texts(texts: Iterable[str]) -> Scan:
    replacements: dict[str, Replacement] = {}
    left_alone: list[str] = []
    for text in texts:
        details = find_details(text)
        replacements |= {found.original: found for found in _replacements(text, details)}
        left_alone += (text[start:end] for kind, start, end in details if kind == Kind.OTHER)
    return Scan(list(replacements.values()), list(dict.fromkeys(left_alone)))


def scan_notes(scan: Scan) -> Iterator[str]:
    """Yield what a command says of a log: what it replaced, and which numbers it left alone."""
    if scan.replacements:
        counts = count_in_words(scan.replacements)
        yield f"Replaced {counts} with stand-ins; --keep-details keeps them."
    if numbers := scan.left_alone:
        shown = ", ".join(f"“{number[:40]}”" for number in numbers[:QUOTED_NUMBERS])
        more = f" and {len(numbers) - QUOTED_NUMBERS:,} more" * (len(numbers) > QUOTED_NUMBERS)
        yield f"Long numbers left alone: {shown}{more}. Check that none is private."


def count_in_words(found: Iterable[Replacement]) -> str:
    """Return a phrase such as “2 e-mail addresses and 1 phone number”."""
    counts = Counter(replacement.kind for replacement in found)
    *others, last = (
        f"{count:,} {kind}{'' if count == 1 else 'es' if kind == Kind.EMAIL else 's'}"
        for kind in Kind
        if (count := counts[kind])
    )
    return f"{', '.join(others)} and {last}" if others else last


def details_warning(texts: Iterable[str]) -> str | None:
    """Return a warning for someone who is about to share these examples, if they hold private details."""
    if not (found := scan_texts(texts).replacements):
        return None
    return (
        f"The examples hold {count_in_words(found)}, such as “{found[0].original}”, and so does "
        "what is made from them; replace such details before you share it."
    )


def _replacements(text: str, details: list[Detail]) -> Iterator[Replacement]:
    for kind, start, end in details:
        original = text[start:end]
        key = original.lower()
        if kind != Kind.EMAIL:
            key = "".join(digits_of(letter) or letter for letter in key if letter.isalnum())
        if kind != Kind.OTHER and not _RESERVED[kind].fullmatch(key):
            yield Replacement(kind, start, original, _stand_in(kind, original, key))


def _stand_in(kind: Kind, original: str, key: str) -> str:
    # A phone number's last digits are the same with and without its country code.
    hashed = key[-9:] if kind == Kind.PHONE else key
    choice, number = divmod(int.from_bytes(sha256(hashed.encode(errors="replace")).digest()), 1000)
    if kind == Kind.EMAIL:
        return f"{NAMES[choice % len(NAMES)]}{number % 100}@example.com"
    if kind == Kind.PHONE:
        area, line = AREA_CODES[number // 100], f"01{number % 100:02}"
        written = f"+1 {area} 555 {line}" if "+" in original else f"{area}-555-{line}"
        written = f"07700 900{number:03}" if key[0] == "0" else written
    elif kind == Kind.CARD:
        digits = f"400000000000{number:03}"
        written = f"4000 0000 0000 {number:03}{luhn.calc_check_digit(digits)}"
    elif key.isdecimal():
        written = f"{number % 100:0{len(key)}}"
    else:
        account = f"TEST{number:014}"
        written = iban.format(f"GB{iban.calc_check_digits(f'GB00{account}')}{account}")
    return re.sub("[ -]", "", written) if original.lstrip("+").isalnum() else written
