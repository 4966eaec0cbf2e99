"""Split a message into tokens, with each number in words as one token that has its digits."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import regex

from .language import language_of

_TOKEN = regex.compile(
    r"""(?P<minus>(?<!\S)[-−](?=\p{Sc}?\.?\d))
    | [0-9]{1,2}(?:st|nd|rd|th)\b
    | [0-9]{1,4}-[0-9]{1,2}-[0-9]{1,4}
    | (?:(?<![\w.,])[.,])?[0-9]+(?:[.,:/][0-9]+)*
    | [ap]\ ?\.\ ?m\b\.? | o['’"]?\ ?clock\b | [a-z]{1,3}\$
    | (?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)-\p{L}+
    | \p{L}+ | \S""",
    regex.IGNORECASE | regex.VERBOSE,
)
_ARTICLES = {"ein", "un", "una", "une", "um", "uma", "een"}  # text2num reads them as 1


class Token(NamedTuple):
    word: str  # in lower case
    digits: str  # “21st” for “twenty-first”; the word itself if it is no number
    start: int
    end: int

    @property
    def is_spelled_out(self) -> bool:
        return self.word != self.digits

    # text2num asks these three of a token.
    def text(self) -> str:
        return self.word

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return not self.word[0].isalpha() or self.word in _ARTICLES or self.word == "o"


def tokenise(text: str) -> tuple[list[Token], str]:
    """Return the tokens, closed by a full stop, and the language, which is "" if it is unknown."""
    tokens = []
    for found in _TOKEN.finditer(text):
        word = "minus" if found["minus"] else found[0].lower().encode(errors="replace").decode()
        word = regex.sub(r"[.'’\" ]", "", word) if word[0].isalpha() else word  # p.m., o'clock
        tokens.append(Token(word, word, *found.span()))
    if language := language_of(text):
        tokens = list(_with_digits_joined(_with_numbers_read(tokens, language)))
    return [*tokens, Token(".", ".", len(text), len(text))], language


def _with_numbers_read(tokens: list[Token], language: str) -> list[Token]:
    from text_to_num import find_numbers

    read, done = [], 0
    for found in find_numbers(tokens, language, 0):
        parts = tokens[found.start : found.end]
        if language != "en" and parts[0].word.startswith(("mil", "bil")):
            continue  # the count before it, as in “2 Millionen”, would be lost
        words = " ".join(token.word for token in parts)
        number = Token(words, found.text, parts[0].start, parts[-1].end)
        read += [*tokens[done : found.start], number]
        done = found.end
    return read + tokens[done:]


def _with_digits_joined(tokens: list[Token]) -> Iterator[Token]:
    """Join three or more digits that are spoken one by one, as in “four oh eight”."""

    def digits_of(token: Token) -> str:
        is_digit = token.is_spelled_out and regex.fullmatch(r"0*\d", token.digits)
        return token.digits if is_digit else "0" * (token.word == "oh")

    for are_digits, group in groupby(tokens, lambda token: bool(digits_of(token))):
        run = list(group)
        digits = "".join(map(digits_of, run))
        if are_digits and len(digits) >= 3 and any(token.is_spelled_out for token in run):
            yield Token(" ".join(token.word for token in run), digits, run[0].start, run[-1].end)
        else:
            yield from run
