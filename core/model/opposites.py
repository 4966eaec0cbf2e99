"""Keep a text from an intent whose examples say the opposite.

An encoder puts “no” beside “yes” and “unlock” beside “lock”. Where a project has both intents its
head tells them apart, but where it has only one, nothing else would.
"""

from collections import defaultdict
from collections.abc import Sequence

import regex

from ..examples.example import OUT_OF_SCOPE, Example, name_as_words, rows_by_intent
from ..text.negation import is_negated, without_negation
from ..text.sameness import normalise, wording

_YES = (
    "yes|yeah|yep|yup|yea|y|sure|ok|okay|correct|right|true|exactly|agreed?|confirm|absolutely"
    "|ja|richtig|genau|oui|sí|si|sim|claro|да|верно|是|是的|对|好|好的|はい|ใช่"
)
_NO = (
    "no|nope|nah|n|wrong|incorrect|false|never|disagree"
    "|nein|falsch|non|não|nee|нет|неверно|不|不是|不对|いいえ|ไม่"
)
_NOT = "not|isn't|isnt|don't|dont|nicht|pas|не"
_FILLER = "please|thanks|thank|you|that|that's|thats|it|it's|its|this|is|i|really|quite|way|at|all"
# An answer of yes or no starts with its word, or consists of such words alone.
_ANSWER = regex.compile(rf"(?:(?:{_YES}|{_NO}|{_NOT}|{_FILLER})(?:\W+|$))+")
_SAYS_YES, _SAYS_NO, _SAYS_NOT = (regex.compile(rf"\b(?:{w})\b") for w in (_YES, _NO, _NOT))
_OPENS_YES = regex.compile(r"(?:yes|yeah|yep|yup|ja|oui|да)\b")
_OPENS_NO = regex.compile(r"(?:no|nope|nah|nein|нет)\b(?! (?:problem|worries|doubt))")
_SWITCH = r"(?:turn|switch)\w*(?: \w+){0,4}"
_OWNED = r" (?:an?|my|the) (?:\w+ )?(?:account|door|window|blind)"
_PREFIXED = {
    "un": "lock block freeze subscribe install mute link pair follow hide pause",
    "de": "activat register select",
    "dis": "connect arm allow",
}
PAIRS = [
    tuple(regex.compile(rf"\b(?:{side})") for side in pair)
    for pair in [
        *((verb, prefix + verb) for prefix, verbs in _PREFIXED.items() for verb in verbs.split()),
        ("enabl", "disabl"),
        ("increas|raise", "decreas|lower|reduc"),
        ("upgrad", "downgrad"),
        ("deposit", "withdraw"),
        (rf"{_SWITCH} on\b", rf"{_SWITCH} off\b"),
        (rf"{_SWITCH} up\b", rf"{_SWITCH} down\b"),
        (r"(?:log|sign) ?in\b", r"(?:log|sign) ?(?:out|off)\b"),
        (r"opt ?in\b", r"opt ?out\b"),
        (f"open{_OWNED}", f"close{_OWNED}"),
    ]
]
_PROBLEMS = (
    "damaged?|broken?|cracked|scratched|chipped|crushed|dented|torn|leak(?:ed|ing)|faulty|defective"
    "|late|delayed|overdue|missing|lost|stolen?|wrong|incorrect|blocked|locked|frozen|declined"
    "|refused|rejected|failed|expired|pending|stuck|down|slow|crash(?:ed|ing)|hacked|compromised"
    "|forgot(?:ten)?|swallowed|duplicated?|twice|overcharged"
)
_PROBLEM = regex.compile(rf"\b(?:{_PROBLEMS})\b")
_DENIED_PROBLEM = regex.compile(
    r"(?:\b(?:not|no|never|nothing|nobody|isnt|wasnt|arent|werent)|n't) "
    r"(?:(?:is|was|been|an?|any|the|at all|really|actually|running|charged|items?) ){0,2}"
    rf"(?:{_PROBLEMS})\b"
)
PROBLEM_SHARE = 0.25  # of an intent's examples, for it to be about a problem
TYPICAL_SHARE = 0.4  # of an intent's examples, for it to stand for one side of a pair
MAX_EXAMPLES = 50  # of each intent


class Opposites:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._by_answer: dict[bool, set[str]] = {True: set(), False: set()}
        self._by_side: dict[tuple[int, int], set[str]] = defaultdict(set)
        self._problems: set[str] = set()
        self._by_wording: dict[str, set[str]] = defaultdict(set)
        for intent, rows in rows_by_intent(example.intent for example in examples).items():
            if intent != OUT_OF_SCOPE:
                self._add(intent, [normalise(examples[row].text) for row in rows[:MAX_EXAMPLES]])

    def ruled_out(self, text: str) -> set[str]:
        """Return the intents whose examples say the opposite of this lower-case text."""
        intents = set(self._by_wording.get(wording(text), ()) if self._by_wording else ())
        if any(self._by_answer.values()) and (answer := _yes_or_no(text)) is not None:
            intents |= self._by_answer[not answer]
        if self._problems and _DENIED_PROBLEM.search(text) and not _has_problem(text):
            intents |= self._problems
        for (pair, side), same in self._by_side.items():
            has_opposite = PAIRS[pair][1 - side].search(text)
            if has_opposite and not PAIRS[pair][side].search(text) and not is_negated(text):
                intents |= same
        return intents

    def _add(self, intent: str, texts: list[str]) -> None:
        least = TYPICAL_SHARE * len(texts)
        answers = list(map(_yes_or_no, texts))
        for answer in (True, False):
            if answers.count(answer) >= least and (not answer) not in answers:
                self._by_answer[answer].add(intent)
        joined, name = "\n".join(texts), name_as_words(intent)
        problems = sum(map(_has_problem, texts))
        is_problem = _has_problem(name) or problems >= PROBLEM_SHARE * len(texts)
        if is_problem and not _DENIED_PROBLEM.search(joined):
            self._problems.add(intent)
        for pair, sides in enumerate(PAIRS):
            present = [side for side in (0, 1) if sides[side].search(f"{name}\n{joined}")]
            if len(present) == 1 and sum(bool(sides[present[0]].search(t)) for t in texts) >= least:
                self._by_side[pair, present[0]].add(intent)
        for text in filter(is_negated, texts):
            if _yes_or_no(text) is None:
                self._by_wording[wording(without_negation(text))].add(intent)


def _has_problem(text: str) -> bool:
    """Return whether the text names a problem or says that something does not happen."""
    rest = _DENIED_PROBLEM.sub("", text)
    return bool(_PROBLEM.search(rest)) or is_negated(rest)


def _yes_or_no(text: str) -> bool | None:
    """Return what a text answers, or None if it is no plain answer."""
    if _OPENS_YES.match(text) or _OPENS_NO.match(text):
        return bool(_OPENS_YES.match(text))
    if len(text) > 60 or not _ANSWER.fullmatch(text):
        return None
    if _SAYS_NOT.search(text):
        return None if _SAYS_NO.search(text) else False
    return False if _SAYS_NO.search(text) else True if _SAYS_YES.search(text) else None
