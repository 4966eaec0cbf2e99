"""Define rules that give a value to a run of tokens, and parse a text with them.

A pattern is a sequence of items, such as `the? <day_number> of|in <month>`:

    word, a|b    one of these words
    <symbol>     whatever that symbol's rules match; its value is an argument of the rule's function
    [symbol]     the same, and it is an entity by itself, with the other items as its context
    item?        an item that may be absent; its value is then None

A rule's function returns None to refuse a match. One that has a `context` parameter is given a
`Context`. A kind's rules return a normal form, or one for each `[symbol]`, or "" to keep the words.
No symbol leads back to itself, so a match has a bounded length and parsing takes linear time.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import lru_cache
from inspect import signature
from typing import Any, NamedTuple, TypeVar

import regex

from .context import CONTEXT_SIZE, Context
from .tokens import Token, tokenise

Function = Callable[..., Any]
Decorated = TypeVar("Decorated", bound=Function)


class PatternItem(NamedTuple):
    words: frozenset[str]
    symbol: str
    is_entity: bool
    is_optional: bool


class Rule(NamedTuple):
    items: list[PatternItem]
    function: Function
    takes_context: bool


# A value, the next token, and the first and the last token of each `[symbol]`.
Match = tuple[Any, int, tuple[tuple[int, int], ...]]


_RULES: dict[str, list[Rule]] = defaultdict(list)
_TERMINALS: dict[str, Callable[[Token], Any]] = {}


def rule(symbol: str, *patterns: str) -> Callable[[Decorated], Decorated]:
    """Add the decorated function as a rule. Of two that match the same words, the first counts."""

    def add(function: Decorated) -> Decorated:
        takes_context = "context" in signature(function).parameters
        for pattern in patterns:
            _RULES[symbol].append(Rule([*map(_item, pattern.split())], function, takes_context))
        return function

    return add


def either(symbol: str, *patterns: str) -> None:
    """Add rules whose value is that of their first symbol, or else True."""
    rule(symbol, *patterns)(lambda value=None, *others: True if value is None else value)


def keep_words(kind: str, *patterns: str) -> None:
    """Add phrases that get no normal form, so that no part of them is read as if it were all."""
    rule(kind, *patterns)(lambda *values: "")


def terminal(symbol: str, read: Callable[[Token], Any]) -> None:
    _TERMINALS[symbol] = read


def lexicon(symbol: str, values: Mapping[str, Any]) -> None:
    """Add a symbol for single words. A key lists the words that have its value."""
    by_word = {word: value for words, value in values.items() for word in words.split()}
    terminal(symbol, lambda token: by_word.get(token.word))


def shape(symbol: str, pattern: str, read: Function = str) -> None:
    """Add a symbol for a token whose digits match a regular expression. `read` gets its groups."""
    matches = regex.compile(pattern).fullmatch
    terminal(symbol, lambda token: (m := matches(token.digits)) and read(*m.groups() or [m[0]]))


def _item(written: str) -> PatternItem:
    name = written.removesuffix("?")
    symbol = name[1:-1] if name[0] in "<[" else ""
    return PatternItem(frozenset(name.split("|")), symbol, name[0] == "[", name != written)


@lru_cache(maxsize=20_000)
def _rules_from(symbol: str, token: Token) -> list[Rule]:
    """Return the symbol's rules that can begin with the token, as trying all would be slow."""

    def can_begin(items: list[PatternItem]) -> bool:
        item, *rest = items
        if item.symbol in _TERMINALS:
            fits = _TERMINALS[item.symbol](token) is not None
        elif item.symbol:
            fits = bool(_rules_from(item.symbol, token))
        else:
            fits = token.word in item.words
        return fits or (item.is_optional and can_begin(rest))

    return [candidate for candidate in _RULES[symbol] if can_begin(candidate.items)]


class ValueParser:
    def __init__(self, text: str, now: datetime) -> None:
        self.tokens, self.language = tokenise(text)
        self._text, self._now = text, now
        self._unplaced = [token._replace(start=0, end=0) for token in self.tokens]  # as cache keys
        self._known: dict[tuple[str, int], list[Match]] = {}

    def matches(self, symbol: str, start: int) -> list[Match]:
        """Return each way to read the tokens from `start` as the symbol."""
        if start == len(self.tokens):
            return []
        if (found := self._known.get((symbol, start))) is None:
            if symbol in _TERMINALS:
                value = _TERMINALS[symbol](self.tokens[start])
                found = [] if value is None else [(value, start + 1, ())]
            else:
                found = self._apply_rules(symbol, start)
            self._known[symbol, start] = found
        return found

    def _apply_rules(self, symbol: str, start: int) -> list[Match]:
        found: dict[object, Match] = {}
        for items, function, takes_context in _rules_from(symbol, self._unplaced[start]):
            for values, end, entities in self._sequences(items, start):
                context = {"context": self._context(start, end)} if takes_context else {}
                if (value := function(*values, **context)) is not None:
                    found.setdefault((end, entities), (value, end, entities))
        return list(found.values())

    def _sequences(self, items: list[PatternItem], start: int) -> list[Match]:
        """Return each way to match the items in turn, with the tuple of their symbols' values."""
        sequences: list[Match] = [((), start, ())]
        for words, symbol, is_entity, is_optional in items:
            longer: list[Match] = []
            for values, at, entities in sequences:
                if symbol:
                    for value, end, _ in self.matches(symbol, at):
                        place = ((at, end - 1),) if is_entity else ()
                        longer.append(((*values, value), end, entities + place))
                elif at < len(self.tokens) and self.tokens[at].word in words:
                    longer.append((values, at + 1, entities))
                if is_optional:
                    longer.append(((*values, None) if symbol else values, at, entities))
            if not (sequences := longer):
                break
        return sequences

    def _context(self, start: int, end: int) -> Context:
        left, right = self.tokens[start].start, self.tokens[end - 1].end
        before = self._text[max(0, left - CONTEXT_SIZE) : left].lower()
        after = self._text[right : right + CONTEXT_SIZE].lower()
        return Context(self._now, self.language, before, self._text[left:right].lower(), after)
