"""Find e-mail addresses and phone, card and bank account numbers, and leave other numbers alone.

Every pattern is bounded or possessive, so the time is linear in the text.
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


class Detail(NamedTuple):
    kind: Kind
    start: int
    end: int


CONTEXT = 45  # characters on either side of a number, which say what it is
# Where a number with no country code and no word such as “call” is looked up.
REGIONS_WITH_ZERO, OTHER_REGIONS = ("GB", "IN", "FR", "AU", "DE"), ("US", "IN")

_SIGN = re.compile(r"[@＠]|at[\])]|\d\D{0,2}\d\D{0,2}\d\D{0,2}\d| dot ", re.I)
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
_PIECE = re.compile(r"\S{10,}")
_DATE_OR_AMOUNT = re.compile(
    r"(?:\d\d?([.-])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([.-])\d\d?\2\d\d?)(?:\D.*)?"
    r"|\d+\.\d+|[1-9]\d{0,2}(?:\.\d{3}){2}|[1-9]\d{0,2}(?:[ .]\d{3})*[ .]000"
    r"|\d{1,3}(?:\.\d{1,3}){3}|\d*00 ?[-–] ?\d*00|[1-9]\d{0,2}0{5,}|(?:19|20)\d\d ?[-–] ?(?:19|20)\d\d"
)
_OTHER = (
    r"orders?|invoice|tracking|track|parcel|package|shipment|awb|ref|reference|booking|reservation"
    r"|confirmation|ticket|case|claim|policy|serial|imei|sku|isbn|item|product|model|transaction"
    r"|txn|receipt|pnr|voucher|coupon|error|id|bestell\w*|rechnung\w*|commande|pedido|заказ\w*"
)
_MONEY = r"rs|inr|usd|eur|gbp|dollars?|euros?|pounds?|rupees?|yen"
_FILLER = r"(?:\W{1,4}(?:numbers?|num|no|nr|id|code|is|was|it|its|s|are)\b){0,4}\W{0,4}$"
_OTHER_BEFORE = re.compile(rf"(?:\b(?:{_OTHER}|{_MONEY}){_FILLER}|[$€£₹¥] ?$|订单号?\W?$)", re.I)
_OTHER_AFTER = re.compile(
    rf" ?(?:[€£₹%]|(?:{_MONEY})\b|(?:this )?is (?:my|the) (?:{_OTHER})\b)", re.I
)
_ACCOUNT_BEFORE = re.compile(
    rf"\b(?:account|acct|acc|a/c|routing|sort code|bsb|iban|checking|savings|konto\w*){_FILLER}",
    re.I,
)
_ACCOUNT_AFTER = re.compile(r" is (?:my|the) (?:bank )?account", re.I)
_CARD_BEFORE = re.compile(rf"\b(?:card|visa|mastercard|amex|\w*karte\w*){_FILLER}", re.I)
_PHONE_BEFORE = re.compile(
    r"(?:\b(?:call\w*|ring|dial|text|sms|whatsapp|reach|contact|\w*phone|ph|tel|mob|mobile|cell|fax"
    r"|landline|my (?:new )?(?:number|no)|tel[eé]fon\w*|handy\w*|телефон\w*)"
    r"(?:\W{1,4}(?:me|us|back|on|at|to|is|it|s|no|number|this|my|please|pls|now)\b){0,4}"
    r"|电话|手机号?|電話)\W{0,4}$",
    re.I,
)
_CODE_BEFORE, _CODE_AFTER = (
    re.compile(r"(?:[a-z]-?|[#=_]|[a-z]/)$", re.I),
    re.compile(r"-?[a-z]|,\d\d\b", re.I),
)


def find_details(text: str) -> list[Detail]:
    """In order, and not overlapping. Stand-ins are among them."""
    if not _SIGN.search(text):
        return []
    found: list[Detail] = []
    for find in (_emails, _ibans, _cards, _numbers):
        if details := list(find(text)):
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
    done = 0
    for match in _IBAN.finditer(text):
        # The match may run on into the next words, so each word's end is tried.
        for word in re.finditer(r"\w+", match[1] if match.start() >= done else ""):
            if word.end() >= 15 and iban.is_valid(match[1][: word.end()], check_country=False):
                done = match.start() + word.end()
                yield Detail(Kind.ACCOUNT, match.start(), done)
                break


def _cards(text: str) -> Iterator[Detail]:
    for match in _CARD.finditer(text):
        (before, after), digits = _around(text, *match.span()), digits_of(match[0])
        is_valid = digits[0] in "23456" and len(digits) >= 14 and luhn.is_valid(digits)
        if _CARD_BEFORE.search(before) or (is_valid and not _is_named_otherwise(before, after)):
            yield Detail(Kind.CARD, *match.span())


def _numbers(text: str) -> Iterator[Detail]:
    for match in _NUMBER.finditer(text):
        start, end = match.span()
        start += match[0].count("(") > match[0].count(")") and match[0][0] == "("
        pieces = [piece.span() for piece in _PIECE.finditer(text, start, end)]
        if len(pieces) < 2 and (kind := _kind_of_number(text, start, end)):
            yield Detail(kind, start, end)
        else:  # it may be several numbers in a row
            for span in pieces:
                if span != (start, end) and (kind := _kind_of_number(text, *span)):
                    yield Detail(kind, *span)


def _kind_of_number(text: str, start: int, end: int) -> Kind | None:
    number = text[start:end]
    digits = digits_of(number)
    if not 6 <= len(digits) <= 20 or _DATE_OR_AMOUNT.fullmatch(number):
        return None
    if "+" in number:
        return Kind.PHONE if phonenumbers.is_possible_number_string(f"+{digits}", "ZZ") else None
    before, after = _around(text, start, end)
    if _is_named_otherwise(before, after):
        return None
    if _ACCOUNT_BEFORE.search(before) or _ACCOUNT_AFTER.match(after):
        return Kind.ACCOUNT
    if 7 <= len(digits) <= 15 and _PHONE_BEFORE.search(before):
        return Kind.PHONE
    is_code = _CODE_BEFORE.search(before) or _CODE_AFTER.match(after)
    return Kind.PHONE if not is_code and _is_dialled(digits) else None


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]


def _is_named_otherwise(before: str, after: str) -> bool:
    return bool(_OTHER_BEFORE.search(before) or _OTHER_AFTER.match(after))


def _is_dialled(digits: str) -> bool:
    """Whether the digits alone make it a phone number. Few short ones could be told from codes."""
    if not 10 <= len(digits) <= 15:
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
