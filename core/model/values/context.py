"""Hold what a phrase's value depends on besides its words: the moment, and the words around."""

from datetime import datetime
from functools import cache
from typing import NamedTuple

import regex

CONTEXT_SIZE = 80  # characters on either side

_compiled = cache(regex.compile)  # the library's own cache is several times as slow

# Verbs of wishing, as in “I wanted to book for Monday”, are about the future in any tense.
_FUTURE = regex.compile(
    r"\b(?:will|ll|d|would|can|could|should|please|want(?:s|ed)?|need(?:s|ed)?|hop(?:ed?|ing)"
    r"|plan(?:ned|ning)?|wonder(?:ed|ing)|thinking|looking|going|decided|is|am|are|m|get|be)\b"
    r"|\b(?:for|by|until|till|before) (?:the )?$"
)
_PAST_VERB = r"(?:\w+[^\We]ed|paid|sent|bought|got|made|took|left|came|went|spent|lost|saw|met)\b"
_SURELY_PAST = regex.compile(
    rf"(?r)\b(?:since|was|were|did|(?:i|we|you|he|she|they) (?:just |already )?{_PAST_VERB})\b"
)
_NEW_CLAUSE = regex.compile(r",|\b(?:and|but|so|leaving|starting|arriving|departing)\b")
_PERHAPS_PAST = regex.compile(
    rf"(?<!\b(?:an?|the|my|one|two) )\b{_PAST_VERB} (?:$|(?:on|at|last|this|it|me|my|the)\b)"
)


class Context(NamedTuple):
    now: datetime
    language: str
    before: str  # in lower case, as are the next two
    words: str
    after: str

    def follows(self, words: str) -> bool:
        """Return whether a regular expression matches the words just before the phrase."""
        return bool(_compiled(rf"(?r)\b(?:{words}) *$").search(self.before))

    def precedes(self, words: str) -> bool:
        """Return whether a regular expression matches the words just after the phrase."""
        return bool(_compiled(rf" *(?:{words})\b").match(self.after))

    @property
    def is_past(self) -> bool | None:
        """Return whether the sentence tells of the past, or None if a new clause may have begun."""
        sentence = regex.split(r"[.!?;] ", self.before)[-1]
        if verb := _SURELY_PAST.search(sentence):
            if _FUTURE.search(sentence, verb.start()):
                return False
            return None if _NEW_CLAUSE.search(sentence, verb.end()) else True
        return bool(_PERHAPS_PAST.search(sentence)) and not _FUTURE.search(sentence)

    @property
    def is_change(self) -> bool:
        """Return whether “from A to B” is no range, as in “move it from Friday to Monday”."""
        return self.follows(r"(?:chang|mov|reschedul|switch|postpon|push|shift)\w*\b[^.!?]*")
