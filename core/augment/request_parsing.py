"""Parse an English sentence into the kind of request that it makes and what it asks for."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import regex

from .questions import CONJUNCTIONS, DETERMINERS, PRONOUNS, to_indirect
from .verbs import COMMANDS, ONLY_VERBS, SHARED_ACTIONS, USER_ACTIONS, VERBS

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


class Parse(NamedTuple):
    """Holds one reading of a sentence: the kind of request, and what it asks for."""

    kind: Kind
    content: str  # “cancel my order”, “a new card” or “where my parcel is”


_WANT = r"(?:i(?: just| really)? (?:want|need|would like|wish|would love)|i'?d (?:like|love))"
_CAN_YOU = rf"(?:(?:can|could|would|will) (?:you|u)(?: please| kindly)?|{_WANT} you to)"
_CAN_I = r"(?:can|could|may) i(?: please)?"
_FIND = r"(?:find(?: me)?|(?:look|search) for)"
_NOUN = r"(?=(?:my|the|your|our|all|today's|tomorrow's) )"
_TELL_ME = (
    rf"(?:(?:{_CAN_YOU} )?(?:tell me|let me know)|{_WANT} to (?:know|find out)|do you know"
    rf"|{_CAN_I} know|i(?: am|'m| was) wondering|i wonder)"
)
# The first opening that matches gives the kind, and the rest of the sentence is the content.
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
_AUXILIARIES = frozenset("is are was were has does did will isn't hasn't not".split())


def parse_request(sentence: str) -> list[Parse]:
    """Return each way to read a sentence that has no closing punctuation. There may be none."""
    sentence = _COURTESY.sub("", sentence.replace("’", "'"))
    sentence = regex.sub(r"(?i)\b(what|where|when|who|how)(?:'| )?s\b", r"\1 is", sentence)
    if len(words := sentence.split()) < 2:
        return []
    requests = _parses(" ".join(words))
    return [request for request in requests if not _ASKS_AGAIN.search(request.content)]


def _parses(sentence: str) -> Iterator[Parse]:
    for kind, pattern in _PATTERNS:
        if found := pattern.match(sentence):
            content = sentence[found.end() :]
            if kind in ("command", "wish", "permission", "method"):
                yield from _action_parses(kind, content)
            elif kind == "question":
                if question := _already_indirect(content) or to_indirect(content):
                    yield Parse(kind, question)
            elif _is_noun_phrase(content):
                yield Parse(kind, content)
            return
    first, second, *rest = sentence.lower().split()
    is_verb = first in ONLY_VERBS or second in _OBJECT_STARTS or second[0].isdigit()
    if first in COMMANDS and is_verb and not _AUXILIARIES & {second, *rest[:2]}:
        yield from _action_parses("command", sentence)
    elif question := to_indirect(sentence):
        # “Can you …” and “are you …” are about the bot, or are a request that was not understood.
        if not regex.match(r"(?i)if you (?:are|can|could|will|would)|how you\b", question):
            yield Parse("question", question)
    elif _TROUBLE.match(sentence) and not _NO_TROUBLE.search(sentence):
        yield Parse("trouble", sentence)


def _action_parses(kind: Kind, action: str) -> Iterator[Parse]:
    """Yield the action, and its other reading where either the user or the bot may do it."""
    verb, *rest = action.lower().split()
    if not rest or verb not in (COMMANDS if kind == "command" else VERBS | {"speak", "talk"}):
        return
    if verb in ("know", "need", "want", "like"):
        return
    yield Parse(kind, action)
    if verb in SHARED_ACTIONS and not {"me", "you", "your"} & {*rest}:
        if kind == "command" and not rest[0].endswith("ing"):  # not “I want to stop talking”
            yield Parse("wish", action)
        elif kind == "wish" and verb not in USER_ACTIONS:
            yield Parse("command", action)


def _already_indirect(question: str) -> str | None:
    """Return the question unless it has a direct question's order: “where is my parcel”."""
    is_direct = regex.match(r"(?i)(?:\w+ ){1,3}(?:is|are|do|does|did|can|will) (\w+)", question)
    starts_subject = is_direct and is_direct[1].lower() in DETERMINERS | PRONOUNS
    return None if starts_subject and not question.lower().startswith("if ") else question


def _is_noun_phrase(phrase: str) -> bool:
    """Return False if a verb or another clause may follow the noun: “my card to work”."""
    keys = phrase.lower().split()
    has_verb = any(key == "to" and next_key in VERBS for key, next_key in pairwise(keys))
    is_joined = ((CONJUNCTIONS - {"and", "that"}) | _AUXILIARIES) & set(keys) or "," in phrase
    has_predicate = regex.search(r"\b(?:like|going|doing|for$)", phrase.lower())
    return not (has_verb or is_joined or has_predicate)
