"""Read which intent a language model chose, and never guess at an unclear answer."""

from collections.abc import Sequence

import regex

from ..text.sameness import name_key
from .lines import THINKING, unwrapped

MAX_ANSWER_LENGTH = 5000
# “No, I cannot” must not choose an intent that is named “no”.
INTERJECTION = regex.compile(r"(?i)\A(?:yes|no|ok|okay|sure|sorry|thanks)[,!]\s+")
CLAUSE_END = regex.compile(r"[\n,;:：，。(){}\[\]—]|[.!](?!\w)|\s[-–]\s|\s(?:because|since)\s")
# A name may be an everyday word, so in prose it counts only where it is set apart.
SET_APART = regex.compile(
    r"""(?xi)
      ["“„«`] ([^"“”«»`]+) ["”“»`]           # in quotes
    | (?<!\w) ['‘] ([^'‘’]+) ['’] (?!\w)
    | \*+ ([^*]+) \*+                        # emphasised
    | (?<![\w./-]) (\w+ (?:[_./] \w+)+) (?![\w-])  # an identifier
    | (?<= \b (?:is|as|be) \s ) (.+)         # “the intent is …”
    """
)
# It is looked for in a name's clause, with NAME in the name's place.
DOUBT = regex.compile(
    r"(?i:\b(?:or|nor|not|no|none|neither|never|cannot|unless|than)\b|n['’]t\b)|\?"
    r"|NAME\W*(?:and\b|[/&|])|(?:\band|[/&|])\W*NAME"
)


def chosen_intent(answer: str, intents: Sequence[str], message: str = "") -> str:
    """Return the one intent that the answer names, or "" if it names none, several or doubts it."""

    def find(words: str) -> str:
        words = words.strip()
        for spelling in words, unwrapped(words), unwrapped(words.rstrip(".!").lstrip("-# ")):
            if spelling in intents:
                return spelling
            if len(matches := by_key.get(name_key(spelling), [])) == 1:
                return matches[0]
        return ""

    by_key: dict[str, list[str]] = {}
    for intent in dict.fromkeys(intents):
        by_key.setdefault(name_key(intent), []).append(intent)
    answer = THINKING.sub("", answer).replace("\\_", "_").strip()
    if len(answer) > MAX_ANSWER_LENGTH:
        return ""
    if name := find(answer):
        return name
    if message and not find(message):  # a name in an echo of the message is not a choice
        answer = regex.sub(rf"(?i)(?<!\w){regex.escape(message)}(?!\w)(?=[\"”'’]|$)", "", answer)
    chosen = set()
    for clause in CLAUSE_END.split(INTERJECTION.sub("", answer)):
        if name := find(clause):
            chosen.add(name)
            continue
        for match in SET_APART.finditer(clause, overlapped=True):
            if name := find(match[match.lastindex]):
                if DOUBT.search(f"{clause[: match.start()]} NAME {clause[match.end() :]}"):
                    return ""
                chosen.add(name)
    return chosen.pop() if len(chosen) == 1 else ""
