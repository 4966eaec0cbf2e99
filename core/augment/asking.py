"""Take an English sentence apart into what it asks for, and the way in which it asks."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import regex

from .questions import CONJUNCTIONS, DETERMINERS, PRONOUNS, indirect
from .verbs import ASKERS_OWN, COMMANDS, ONLY_VERBS, SHARED, VERBS

Kind = Literal[
    "command",
    "wish",
    "permission",
    "method",
    "thing",
    "search",
    "view",
    "fact",
    "question",
    "trouble",
]


class Ask(NamedTuple):
    kind: Kind
    what: str  # “cancel my order”, “a new card” or “where my parcel is”


_WANT = r"(?:i(?: just| really)? (?:want|need|would like|wish|would love)|i'?d (?:like|love))"
_CAN_YOU = rf"(?:(?:can|could|would|will) (?:you|u)(?: please| kindly)?|{_WANT} you to)"
_CAN_I = r"(?:can|could|may) i(?: please)?"
_FIND = r"(?:find(?: me)?|(?:look|search) for)"
_NOUN = r"(?=(?:my|the|your|our|all|today's|tomorrow's) )"
_TELL_ME = (
    rf"(?:(?:{_CAN_YOU} )?(?:tell me|let me know)|{_WANT} to (?:know|find out)|do you know"
    rf"|{_CAN_I} know|i(?: am|'m| was) wondering|i wonder)"
)
# The first that matches decides. Each is followed by what is asked for.
_OPENINGS: list[tuple[Kind, str]] = [
    ("method", rf"(?:(?:{_TELL_ME}|show me) )?how (?:to|(?:do|can|would|could) i|i can) (?!go about)"),
    ("fact", rf"(?:{_TELL_ME}|what (?:is|are)) {_NOUN}"),
    ("question", rf"{_TELL_ME},? (?=(?:what|which|when|where|why|who|how|if|whether) )"),
    ("view", rf"(?:(?:{_CAN_YOU} )?(?:show me|let me see|pull up)|(?:{_WANT} to|{_CAN_I}) see) {_NOUN}"),
    ("search", rf"(?:(?:{_CAN_YOU} )?{_FIND}|i(?: am|'m) looking for) (?=an? |the |some )"),
    ("thing", rf"(?:{_WANT}|{_CAN_I} (?:get|have)) (?=(?:an?|some|my|another|more|two|three|\d+) )"),
    ("wish", rf"(?:{_WANT} to|i wanna|(?:want|need) to|(?:{_CAN_YOU} )?help me(?: to)?) "),
    ("permission", rf"(?:{_CAN_I}|is it possible to|is there (?:a|any) way to|am i able to) "),
    ("command", rf"{_CAN_YOU} "),
]  # fmt: skip
_PATTERNS = [(kind, regex.compile(opening, regex.IGNORECASE)) for kind, opening in _OPENINGS]
_COURTESY = regex.compile(
    r"^(?:(?:hi|hey|hello|good (?:morning|afternoon|evening)|ok(?:ay)?|so|please|pls|kindly)"
    r"(?: there| sir)?[,!]? )+|,? (?:please|pls|thanks|thank you)$",
    regex.IGNORECASE,
)
_TROUBLE = regex.compile(
    r"(?:i|i've|my|the|there|someone|this)\b.*(?:n't|\b(?:not|never|cannot|unable|broken|lost|stolen"
    r"|wrong|missing|failed|declined|stuck|damaged|forgot|forgotten|blocked|twice|stopped)\b)",
    regex.IGNORECASE,
)
# These turn a sentence with a negation into a wish or an opinion, which is no trouble.
_NO_TROUBLE = regex.compile(
    r"\b(?:want|need|like|think|know|sure|care|mind|interested|thanks?|if|what|how|why|can you)\b",
    regex.IGNORECASE,
)
# A second request in the sentence would end up inside the first one's new wording.
_ASKS_AGAIN = regex.compile(
    r", (?:or|please|which|what|where|when|how|why|is|do|does)\b|\b(?:can|could) (?:you|i)\b|\?",
    regex.IGNORECASE,
)
_OBJECT_STARTS = DETERMINERS | frozenset("me us it all some up on off out down for".split())
_FINITE = frozenset("is are was were has does did will isn't hasn't not".split())


def asks(sentence: str) -> list[Ask]:
    """The readings of a sentence without its closing punctuation. None, if its form is unknown."""
    sentence = _COURTESY.sub("", sentence.replace("’", "'"))
    sentence = regex.sub(r"(?i)\b(what|where|when|who|how)(?:'| )?s\b", r"\1 is", sentence)
    if len(words := sentence.split()) < 2:
        return []
    return [ask for ask in _readings(" ".join(words)) if not _ASKS_AGAIN.search(ask.what)]


def _readings(sentence: str) -> Iterator[Ask]:
    for kind, pattern in _PATTERNS:
        if found := pattern.match(sentence):
            what = sentence[found.end() :]
            if kind in ("command", "wish", "permission", "method"):
                yield from _actions(kind, what)
            elif kind == "question":
                if question := _already_indirect(what) or indirect(what):
                    yield Ask(kind, question)
            elif _is_noun_phrase(what):
                yield Ask(kind, what)
            return
    first, second, *rest = sentence.lower().split()
    is_verb = first in ONLY_VERBS or second in _OBJECT_STARTS or second[0].isdigit()
    if first in COMMANDS and is_verb and not _FINITE & {second, *rest[:2]}:
        yield from _actions("command", sentence)
    elif question := indirect(sentence):
        # “Can you …” and “are you …” are about the bot, or are a request that was not understood.
        if not regex.match(r"(?i)if you (?:are|can|could|will|would)|how you\b", question):
            yield Ask("question", question)
    elif _TROUBLE.match(sentence) and not _NO_TROUBLE.search(sentence):
        yield Ask("trouble", sentence)


def _actions(kind: Kind, action: str) -> Iterator[Ask]:
    verb, *rest = action.lower().split()
    if not rest or verb not in (COMMANDS if kind == "command" else VERBS | {"speak", "talk"}):
        return
    if verb in ("know", "need", "want", "like"):
        return
    yield Ask(kind, action)
    if verb in SHARED and not {"me", "you", "your"} & {*rest}:
        if kind == "command" and not rest[0].endswith("ing"):  # not “I want to stop talking”
            yield Ask("wish", action)
        elif kind == "wish" and verb not in ASKERS_OWN:
            yield Ask("command", action)


def _already_indirect(question: str) -> str | None:
    is_direct = regex.match(r"(?i)(?:\w+ ){1,3}(?:is|are|do|does|did|can|will) (\w+)", question)
    starts_subject = is_direct and is_direct[1].lower() in DETERMINERS | PRONOUNS
    return None if starts_subject and not question.lower().startswith("if ") else question


def _is_noun_phrase(words: str) -> bool:
    """False if a verb or another clause may follow the noun: “my card to work”."""
    keys = words.lower().split()
    has_verb = any(a == "to" and b in VERBS for a, b in pairwise(keys))
    is_joined = ((CONJUNCTIONS - {"and", "that"}) | _FINITE) & set(keys) or "," in words
    return not (
        has_verb or is_joined or regex.search(r"\b(?:like|going|doing|for$)", words.lower())
    )
