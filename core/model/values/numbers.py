"""Read numbers and ordinals, and define the symbols that the other kinds share."""

from decimal import Decimal

from .context import Context
from .grammar import either, lexicon, rule, shape

HALF = Decimal("0.5")
_DETERMINER = r"(?:the|this|that|which|no|any|each|another|an?|my|your)(?: \p{L}+)?"
# Beside these, a number is only part of a decimal or a power.
_LEFT_PART = r"point|coma|komma|\S+\^[+-]*|\S*\de[+-]"
_RIGHT_PART = r"point \d+|coma|komma|y un"
_VAGUE = ("hundreds", "thousands", "millions", "billions")


def _decimal(whole: str, fraction: str | None = None) -> Decimal:
    return Decimal(f"{whole.replace(',', '').replace('.', '') or 0}.{fraction or ''}")


def decimal_text(number: Decimal) -> str:
    """Return the number with no exponent and no trailing zeros."""
    return f"{number.normalize():f}"


# What can follow a number that counts nothing, as in “the 3rd at noon” but not “the 3rd floor”.
shape(
    "no_noun",
    r"[^\w%\p{Sc}-]|\d.*|an?|the|and|or|but|if|as|so|then|at|in|on|to|for|from|with|by|until|till"
    r"|around|about|please|thanks|instead|too|is|was|works|would|will|i|we|it|this|next|today|tomorrow"
    r"|tonight|\w{3,6}day",
)
either("to", "to|till|til|until|through|thru|-|–|—|~")
either("and", "and|or")

shape("integer", r"[0-9]{1,15}")
shape("code", r"0[0-9]+|[0-9]{16,}")  # 007 keeps its zeros
shape("nth", r"([0-9]{1,9})(?:st|nd|rd|th)", int)
shape("digit_or_two", r"\d\d?")
shape("three_digits", r"\d{3}(?:[.,]\d\d?)?")
shape("one_point", r"[1-9]\d{0,2}\.\d{3}", _decimal)  # 1.500 may be one and a half
shape("one_comma", r"[1-9]\d{0,2},\d{3}", _decimal)
shape("ungrouped", r"(?![1-9]\d{0,2}[.,]\d{3}$)(\d{1,15}|(?=[.,]))(?:[.,](\d{1,9}))?", _decimal)
shape("grouped", r"(?!\d+,\d+$)([1-9]\d{0,2}(?:,\d{2,3}){0,3},\d{3})(?:\.(\d{1,9}))?", _decimal)
shape("grouped_by_points", r"(?!\d+\.\d+$)([1-9]\d{0,2}(?:\.\d{3}){1,4})(?:,(\d{1,9}))?", _decimal)
either("figure", "<ungrouped>", "<grouped>", "<grouped_by_points>")
lexicon(
    "scale",
    {
        "dozen dozens doz dz": 12, "hundred": 100, "thousand k grand": 10**3, "lakh lakhs": 10**5,
        "million mil mn": 10**6, "crore crores": 10**7, "billion bn": 10**9, "trillion": 10**12,
    },
)  # fmt: skip


@rule("figure", "<one_comma>")
def _thousands_by_comma(number: Decimal, context: Context) -> Decimal | None:
    return number if context.language in ("en", "") else None


@rule("figure", "<one_point>")
def _thousands_by_point(number: Decimal, context: Context) -> Decimal | None:
    return None if context.language in ("en", "") else number


# A figure is one token, a count may add a half, and a quantity may add a scale.
either("count", "<figure>")
rule("count", "half a|an?", "a|one half", "½")(lambda: HALF)


@rule("count", "<figure> and a|one half", "<figure> ½")
def _and_a_half(number: Decimal) -> Decimal | None:
    return number + HALF if number % 100 else None  # “a million and a half” is more


@rule("quantity", "<count> <scale>?")
def _scaled(count: Decimal, scale: int | None, context: Context) -> Decimal | None:
    if scale is None:
        return None if context.words.startswith("half") else count  # “half a pizza”
    is_clear = context.language == "en" and count < 1000 and not context.words.endswith("dozens")
    return Decimal(decimal_text(count * scale)) if is_clear else None


rule("quantity", "a <scale>")(lambda scale: Decimal(scale))
either("signed", "<quantity>")
rule("signed", "minus|negative <quantity>")(lambda number: -number)


either("number", "<code>")


@rule("number", "<signed>")
def _number(number: Decimal, context: Context) -> str | None:
    is_pronoun = context.words == "one" and context.follows(_DETERMINER)  # “the blue one”
    is_cut_off = context.follows(_LEFT_PART) or context.precedes(_RIGHT_PART)
    return None if is_pronoun or is_cut_off or context.words in _VAGUE else f"{number:f}"


@rule("ordinal", "<nth>")
def _ordinal(position: int, context: Context) -> str | None:
    is_idiom = context.follows("a|per|split") or context.precedes("thing|of all")  # “wait a second”
    return None if is_idiom else str(position)


@rule("spaced", "<integer> <three_digits> <three_digits>? <three_digits>?")
def _spaced(first: str, *groups: str | None) -> Decimal | None:
    """Read “1 500”, which is one number beside a currency and may be two elsewhere."""
    *whole, last = (first, *filter(None, groups))
    is_grouped = len(first) <= 3 and "".join(whole).isdigit()
    return Decimal("".join([*whole, last]).replace(",", ".")) if is_grouped else None
