"""Read amounts of money, as a number and a currency's sign or code."""

from decimal import Decimal

from .context import Context
from .grammar import either, lexicon, rule, shape
from .numbers import decimal_text

Amount = tuple[Decimal, str]

_CODES = "usd eur gbp inr jpy cad aud nzd hkd sgd chf cny mxn brl sek nok dkk pln zar aed"
_DOLLARS = {
    "us$ us american": "USD", "c$ ca$ canadian": "CAD", "a$ au$ australian": "AUD", "nz$": "NZD",
    "hk$": "HKD", "s$ singapore": "SGD", "r$": "BRL", "mx$": "MXN",
}  # fmt: skip

shape("sign", r"\p{Sc}")
lexicon("code_or_dollar", {f"{code} {code}$": code.upper() for code in _CODES.split()})
lexicon("country", _DOLLARS)
lexicon("rs", {"rs": "₹"})
lexicon(
    "currency_name",
    {
        "dollar dollars buck bucks": "$", "euro euros": "€", "quid": "£", "rupee rupees": "₹",
        "yen": "¥", "cent cents": "cent",
    },
)  # fmt: skip
lexicon("short_scale", {"m mm": 10**6, "b": 10**9})
either("prefix", "<sign>", "<code_or_dollar> $?", "<rs> .?")
either(
    "suffix", "<sign>", "<code_or_dollar>", "<rs>", "<currency_name>", "<country> dollar|dollars"
)


@rule("prefix", "<country>")
def _countrys_sign(code: str, context: Context) -> str | None:
    return code if context.words.endswith("$") else None


@rule("suffix", "pound|pounds sterling?")
def _pounds(context: Context) -> str | None:
    is_weight = context.follows(r"(?:weigh|los[et]|gain|heav|lift)\w*(?: \S+){1,4}")
    return None if is_weight or context.precedes("of|heavier|lighter|overweight") else "£"


either("sum", "<signed>", "<spaced>")


@rule("money", "<sum> -? <suffix>")
def _with_suffix(number: Decimal, currency: str, context: Context) -> Amount | None:
    is_prefix_of_next = context.precedes(r"\d+") and not context.words[-1].isalpha()  # “2 $5 bills”
    return None if is_prefix_of_next else (number, currency)


rule("money", "a <currency_name>")(lambda currency: (Decimal(1), currency))
rule("money", "<prefix> <sum>")(lambda currency, number: (number, currency))
rule("money", "<prefix> <sum> <suffix>")(lambda _, number, currency: (number, currency))  # $5 CAD
rule("money", "minus <prefix> <quantity>")(lambda currency, number: (-number, currency))


@rule("money", "<prefix> <figure> <short_scale>")
def _abbreviated(currency: str, number: Decimal, scale: int) -> Amount:
    return Decimal(decimal_text(number * scale)), currency


@rule("money", "<one_point> <suffix>")
def _euros_in_thousands(number: Decimal, currency: str) -> Amount | None:
    return (number, currency) if currency in ("€", "EUR") else None


rule("money", "<prefix> <one_point>")(lambda unit, number: _euros_in_thousands(number, unit))
rule("amount", "<money>")(lambda money: f"{money[0]:f} {money[1]}")


@rule("amount", "<money> and|,|und? <digit_or_two> cent|cents|pence|p")
def _with_cents(money: Amount, cents: str) -> str:
    number, currency = money
    return f"{number + (Decimal(cents) / 100).copy_sign(number):.2f} {currency}"
