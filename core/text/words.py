"""Split a text into words without losing a character of it."""

from collections.abc import Container, Sequence
from functools import cache
from typing import Any, NamedTuple

import regex

_WORD = regex.compile(r"(\p{P}*)(.*[^\p{P}])?(\p{P}*)")
MAX_UNSPLIT = 3  # characters; so few are one word, though BudouX may cut them
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"  # the scripts that are written without spaces
_LANGUAGE_BY_SCRIPT = {
    r"[\p{Hiragana}\p{Katakana}]": "japanese",
    r"\p{Han}": "simplified_chinese",
    r"\p{Thai}": "thai",
}

FUNCTION_WORDS = frozenset(
    """a about am an and any are as at be been being but by can could did do does for get got had
    has have he her here hers him his i i'd i'll i'm i've if im is it it's its just let like may me
    might mine must my of or our please shall she should so some than that that's the their them
    then there there's these they this those us was we were will with would you your yours""".split()
)
NEGATIONS = frozenset(
    """no not never none nothing nobody nowhere neither nor without cannot hardly barely except
    unless unable aint arent cant couldnt didnt doesnt dont hadnt hasnt havent isnt mustnt shouldnt
    wasnt werent wont wouldnt nope nicht nichts nie kein keine keinen keinem keiner nein ohne ne pas
    non jamais sans rien aucun aucune nunca nada sin não sem senza mai niet geen
    не нет ни без никогда нельзя""".split()
)
# The languages whose negations are listed above, or in `augment.guards.UNSPACED_FIXED`.
NEGATION_LANGUAGES = frozenset("en de fr es pt it nl ru zh ja th".split())
NUMBERS = frozenset(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred
    thousand million billion dozen half quarter once twice single double triple first second third
    fourth fifth sixth seventh eighth ninth tenth
    null eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf zwanzig dreißig hundert tausend
    deux trois quatre cinq sept huit neuf dix douze vingt trente cent mille uno dos tres cuatro cinco
    seis siete ocho nueve diez doce veinte treinta cien mil dois duas três quatro sete oito nove dez
    tre quattro cinque sette otto dieci cento twee drie vijf zes zeven negen tien honderd
    ноль один одна два две три четыре пять шесть семь восемь девять десять двадцать тридцать сто""".split()
)
# These flip or redirect a request, whether or not the opposite intent exists yet.
PIVOTS = frozenset(
    """on off up down in out to from more less before after next last previous too yes now today tomorrow
    what what's whats when where where's which who whom whose why how many much""".split()
)


class Word(NamedTuple):
    opening: str  # punctuation before the word, such as ¿ or (
    text: str
    closing: str
    gap: str = " "  # before the word; none in scripts that are written without spaces

    @property
    def key(self) -> str:
        """Return the form in which words are compared, and looked up in the lists above."""
        return self.text.replace("İ", "i").casefold().replace("’", "'")

    def __str__(self) -> str:
        return self.opening + self.text + self.closing


def split_words(text: str) -> list[Word]:
    """Cut at spaces, which keeps apostrophes and accents intact, and between unspaced words."""
    return [
        Word._make([*_WORD.match(piece).groups(""), "" if number else " "])
        for chunk in text.split()
        for number, piece in enumerate(_split_unspaced(chunk))
    ]


def _split_unspaced(chunk: str) -> list[str]:
    if not chunk.isascii() and len(chunk) > MAX_UNSPLIT:
        for script, language in _LANGUAGE_BY_SCRIPT.items():
            if regex.search(script, chunk):
                return list(_budoux_parser(language).parse(chunk))
    return [chunk]


@cache
def _budoux_parser(language: str) -> Any:
    import budoux

    return getattr(budoux, f"load_default_{language}_parser")()


def join_words(words: Sequence[Word]) -> str:
    return "".join(word.gap + str(word) for word in words).lstrip(" ")


def delete_at(words: Sequence[Word], positions: Container[int]) -> list[Word]:
    kept: list[Word] = []
    for position, word in enumerate(words):
        if position not in positions:
            kept.append(word)
        elif kept and word.closing and kept[-1].closing in ("", ","):  # a question stays a question
            kept[-1] = kept[-1]._replace(closing=word.closing)
    return kept


def without_word(text: str, key: str) -> str:
    words = split_words(text)
    return join_words(delete_at(words, {n for n, word in enumerate(words) if word.key == key}))


def in_case_of(original: str, word: str) -> str:
    """Return the word with the capitals of the one that it replaces."""
    if original.isupper() and len(original) > 1:
        return word.upper()
    return word.capitalize() if original[:1].isupper() else word
