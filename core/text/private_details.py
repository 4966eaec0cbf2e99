"""Find e-mail addresses and phone, card and bank account numbers.

A number that may be private counts as private: a replaced order number costs a model nothing, and a
leak cannot be taken back. Every pattern is bounded or possessive, so the time is linear in the text.
"""

import re
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import phonenumbers
from stdnum import iban, luhn


class Kind(StrEnum):
    EMAIL = "e-mail address"
    PHONE = "phone number"
    CARD = "card number"
    ACCOUNT = "bank account number"
    OTHER = "long number"  # it stays, and is listed for the user to check


class Detail(NamedTuple):
    kind: Kind
    start: int
    end: int


CONTEXT = 45  # characters on either side of a number, which say what it is
MIN_PHONE_DIGITS, MAX_PHONE_DIGITS = 7, 15
# Where a number with no country code and no word such as “call” is looked up.
REGIONS_WITH_ZERO, OTHER_REGIONS = ("GB", "IN", "FR", "AU", "DE"), ("US", "IN")

_MAY_HOLD_DETAIL = re.compile(r"[@＠]|at[\])]|\d\D{0,2}\d\D{0,2}\d\D{0,2}\d| dot ", re.I)
# Chinese and Japanese put no space before an address or a number.
_LETTER = r"[^\W\u2e80-\ud7ff]"
_LABEL = rf"(?:{_LETTER}|-){{1,63}}+"
_DOT = r"(?: dot | ?[\[(]dot[\])] ?)"
_EMAIL = re.compile(
    rf"(?<!{_LETTER}){_LETTER}(?:{_LETTER}|[.+%'-]){{0,63}}+(?:"
    rf"(?:[@＠]| ?[\[(]at[\])] ?)(?:{_LABEL}(?:\.|{_DOT})){{1,4}}[a-z]{{2,24}}"
    rf"|(?: ?@ ?| at )(?:gmail|yahoo|hotmail|outlook|icloud|aol)(?:\.| |{_DOT})com"
    rf"|@(?:gmail|yahoo|hotmail|outlook|icloud))(?!{_LETTER})",
    re.I,
)
_IBAN = re.compile(rf"(?<!{_LETTER})(?=([a-z]{{2}}\d\d(?:[ -]?[a-z\d]){{11,30}}))", re.I)
_CARD = re.compile(
    r"(?<!\d)(?<!\d-)(?:\d{13,19}|\d{4}([ .-])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))(?!-?\d)"
)
_NUMBER = re.compile(
    r"(?<!\d)(?<!\d:)(?:\(?\+ ?|0\d{2,4} ?/ ?)?\(?\d++"
    r"(?:(?:[ \xa0.–-]|\) ?| ?\(|\)-| - )\d++(?![:/]\d|[ap]m\b))*+"
)
# One of several numbers in a row: a long one without spaces, or a phone number's usual groups.
_NUMBER_IN_ROW = re.compile(
    r"(?<!\S)(?:\S{10,}|(?:0\d\d? \d{4} \d{4}|0\d{3} \d{3} \d{3,4}|0\d(?: \d\d){4}"
    r"|0\d{4} \d{6}|[6-9]\d{4} \d{5}(?! \d{6})|\(?[2-9]\d\d\)? [2-9]\d\d[ -]\d{4})(?!\d))"
)
_PHONE_LAYOUT = re.compile(r"0[1-9]|\d+\s|\(|\d+\D+\d+\D")
_DATE = r"(?:\d\d?[.-]\d\d?[.-](?:19|20)\d\d|(?:19|20)\d\d[.-]\d\d?[.-]\d\d?)"
_DATE_OR_AMOUNT = re.compile(
    rf"{_DATE}(?:\D.*)?"
    r"|\d+\.\d+|[1-9]\d{0,2}(?:\.\d{3}){2}|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000"
    r"|\d{1,3}(?:\.\d{1,3}){3}|\d*00 ?[-–] ?\d*00|[1-9]\d{0,2}0{5,}|(?:19|20)\d\d ?[-–] ?(?:19|20)\d\d"
)
_MONEY = r"(?:[$€£₹¥]|\b(?:rs|inr|usd|eur|gbp|dollars?|euros?|pounds?|rupees?|yen)\b)"
_MONEY_BEFORE = re.compile(rf"{_MONEY}\.? ?$", re.I)
_MONEY_AFTER = re.compile(rf"(?:,\d\d)? ?(?:{_MONEY}|%)", re.I)
# “Order number” says what a number is. “Order” alone only says what the message is about.
_REFERENCE = (
    r"(?:(?:order|invoice|parcel|package|shipment|booking|reservation|confirmation|ticket|case|claim"
    r"|policy|item|product|model|transaction|receipt|voucher|coupon|error|tracking|serial|ref"
    r"|reference|bestell|rechnungs)[ -]?(?:number|nummer|(?:num|no|nr)\.?|id|code|#)"
    r"|ref\.?|reference|tracking|serial|awb|imei|sku|isbn|txn|pnr"
    r"|n[uú]m[eé]ro de (?:commande|pedido)|номер заказа)"
)
_REFERENCE_BEFORE = re.compile(rf"(?:\b{_REFERENCE}(?: is| was)?|订单号)[ :：#-]{{0,4}}$", re.I)
_REFERENCE_AFTER = re.compile(rf" (?:this )?is (?:my|the) {_REFERENCE}(?!\w)", re.I)
_CODE_BEFORE = re.compile(r"(?:[A-Z]-?|[#_])$")
_FILLER = r"(?:\W{1,4}(?:numbers?|num|no|nr|id|code|is|was|it|its|s|are)\b){0,4}\W{0,4}$"
_ACCOUNT_BEFORE = re.compile(
    rf"\b(?:account|acct|acc|a/c|routing|sort code|bsb|iban|checking|savings|konto\w*){_FILLER}",
    re.I,
)
_ACCOUNT_AFTER = re.compile(r" is (?:my|the) (?:bank )?account", re.I)
_CARD_BEFORE = re.compile(rf"\b(?:card|visa|mastercard|amex|\w*karte\w*){_FILLER}", re.I)
_PHONE_WORD = re.compile(
    r"\b(?:call\w*|ring|dial|text|sms|whatsapp|reach|contact|(?:t[eé]l[eé]|cell)?phone|ph|tel|mob"
    r"|mobile|cell|fax|landline|my (?:new )?(?:number|no)|tel[eé]fon\w*|handy\w*|телефон\w*)\b"
    r"|电话|手机|電話",
    re.I,
)


def find_details(text: str) -> list[Detail]:
    """Return the details and other long numbers in order, stand-ins included. None overlap."""
    if not _MAY_HOLD_DETAIL.search(text):
        return []
    found: list[Detail] = []
    for find in (_emails, _ibans, _cards, _numbers, _other_numbers):
        if details := list(find(text)):  # they are blanked, so that no later pattern finds them
            found += details
            letters = list(text)
            for _, start, end in details:
                letters[start:end] = "\0" * (end - start)
            text = "".join(letters)
    return sorted(found, key=lambda detail: detail.start)


def digits_of(text: str) -> str:
    return "".join(str(int(letter)) for letter in text if letter.isdecimal())


def _emails(text: str) -> Iterator[Detail]:
    return (Detail(Kind.EMAIL, *match.span()) for match in _EMAIL.finditer(text))


def _ibans(text: str) -> Iterator[Detail]:
    end = 0
    for match in _IBAN.finditer(text):
        # The match may run on into the next words, so each word's end is tried.
        for word in re.finditer(r"\w+", match[1] if match.start() >= end else ""):
            if word.end() >= 15 and iban.is_valid(match[1][: word.end()], check_country=False):
                end = match.start() + word.end()
                yield Detail(Kind.ACCOUNT, match.start(), end)
                break


def _cards(text: str) -> Iterator[Detail]:
    for match in _CARD.finditer(text):
        (before, after), digits = _around(text, *match.span()), digits_of(match[0])
        is_valid = digits[0] in "23456" and len(digits) >= 14 and luhn.is_valid(digits)
        is_reference = match[0].isdecimal() and _is_named_as_reference(before, after)
        if _CARD_BEFORE.search(before) or (is_valid and not is_reference):
            yield Detail(Kind.CARD, *match.span())


def _numbers(text: str) -> Iterator[Detail]:
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        start += match[0].count("(") > match[0].count(")") and match[0][0] == "("
        pieces = [piece.span() for piece in _NUMBER_IN_ROW.finditer(text, start, end)]
        if len(pieces) < 2 and (kind := _kind_of_number(text, start, end)):
            yield Detail(kind, start, end)
        else:  # it may be several numbers in a row
            for span in pieces:
                if span != (start, end) and (kind := _kind_of_number(text, *span)):
                    yield Detail(kind, *span)


def _other_numbers(text: str) -> Iterator[Detail]:
    for match in _NUMBER.finditer(text):
        if len(digits_of(re.sub(_DATE, "", match[0]))) >= MIN_PHONE_DIGITS:
            yield Detail(Kind.OTHER, *match.span())


def _kind_of_number(text: str, start: int, end: int) -> Kind | None:
    number = text[start:end]
    digits = digits_of(number)
    if not 6 <= len(digits) <= 20 or _DATE_OR_AMOUNT.fullmatch(number):
        return None
    if "+" in number:
        return Kind.PHONE if len(digits) > MIN_PHONE_DIGITS else None
    before, after = _around(text, start, end)
    if (_MONEY_BEFORE.search(before) or _MONEY_AFTER.match(after)) and not _is_valid_phone(digits):
        return None
    if _ACCOUNT_BEFORE.search(before) or _ACCOUNT_AFTER.match(after):
        return Kind.ACCOUNT
    return Kind.PHONE if _may_be_phone(number, before, after) else None


def _may_be_phone(number: str, before: str, after: str) -> bool:
    """Return whether its wording, layout or digits suggest a phone. A reference needs two signs."""
    digits = digits_of(number)
    if not MIN_PHONE_DIGITS <= len(digits) <= MAX_PHONE_DIGITS:
        return False
    has_phone_word = bool(_PHONE_WORD.search(f"{before} {after}"))
    has_phone_layout = 9 <= len(digits) <= 12 and bool(_PHONE_LAYOUT.match(number))
    if _is_named_as_reference(before, after):
        return (has_phone_word or has_phone_layout) and _is_valid_phone(digits)
    if _CODE_BEFORE.search(before):
        return has_phone_word or (has_phone_layout and _is_valid_phone(digits))
    return has_phone_word or has_phone_layout or _is_valid_phone(digits)


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]


def _is_named_as_reference(before: str, after: str) -> bool:
    return bool(_REFERENCE_BEFORE.search(before) or _REFERENCE_AFTER.match(after))


def _is_valid_phone(digits: str) -> bool:
    """Return whether the digits alone make it a phone number. Short ones cannot be told from codes."""
    if not 10 <= len(digits) <= MAX_PHONE_DIGITS:
        return False
    for region in REGIONS_WITH_ZERO if digits[0] == "0" else OTHER_REGIONS:
        try:
            number = phonenumbers.parse(digits, region)
        except phonenumbers.NumberParseException:
            continue
        # India's landlines are dialled with a zero, and without it would cover most numbers.
        is_landline = region == "IN" and digits[0] != "0" and digits[-10] < "6"
        if phonenumbers.is_valid_number(number) and not is_landline:
            return True
    return False
