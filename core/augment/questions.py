"""Turn a direct question into an indirect one: “where is my parcel”, “where my parcel is”."""

import regex

from .verbs import ONLY_VERBS, PARTICIPLES, VERBS, past, third_person

BE = frozenset("am is are was were".split())
MODALS = frozenset("can could will would should must may".split())
PRONOUNS = frozenset("i you we they it there he she".split())
DETERMINERS = frozenset("my the your our this that these those a an his her their".split())
PREPOSITIONS = frozenset("at by for from in into of on to with near about".split())
# After one of these, the words may belong to another clause.
CONJUNCTIONS = frozenset("and but or so because since if when that which as i".split())
MAX_SUBJECT_WORDS = 6

_QUESTION = regex.compile(
    r"(?P<asking>(?:what|which|how)(?: (?!about|come|if)[\w-]+){1,4}?|what|when|where|why|who|how)?"
    r"(?:^| )(?P<helper>am|is|are|was|were|do|does|did|have|has|can|could|will|would|should)"
    r" (?P<rest>\S.*)",
    regex.IGNORECASE,
)


def indirect(question: str) -> str | None:
    """None if it is no question, or if it is not plain where its subject ends."""
    if not (found := _QUESTION.fullmatch(question)):
        return None
    asking, helper, words = found["asking"], found["helper"].lower(), found["rest"].split()
    keys = [word.lower() for word in words]
    if PRONOUNS & set((asking or "").lower().split()):  # indirect already: “what I can do”
        return None
    if not (size := _subject_size(keys, helper, is_open=bool(asking))):
        return None
    subject, predicate = words[:size], words[size:]
    if helper not in ("do", "does", "did"):
        predicate = [helper, *predicate]
    elif not predicate or keys[size] not in VERBS:
        return None
    elif helper != "do":
        predicate[0] = (past if helper == "did" else third_person)(keys[size])
    return " ".join([asking or "if", *subject, *predicate])


def _subject_size(keys: list[str], helper: str, *, is_open: bool) -> int:
    """How many words the subject has, or 0 if that is not known."""
    if keys[0] in PRONOUNS:
        is_command = helper in ("do", "have") and keys[0] in ("it", "there")
        return 0 if is_command or (len(keys) == 1 and not is_open) else 1
    if keys[0] not in DETERMINERS:
        return 0
    starts: list[int] = []
    for position, key in enumerate(keys[2 : MAX_SUBJECT_WORDS + 1], 2):
        if key in PREPOSITIONS | DETERMINERS | CONJUNCTIONS or not keys[position - 1].isalpha():
            break
        if helper in MODALS or helper.startswith("d"):
            if key in ONLY_VERBS and not starts:
                return position
            starts += [position] * (key in VERBS)
        elif key in PARTICIPLES or regex.search(r"\w{3}(ed|ing)$", key):
            starts.append(position)
    if starts:
        # “my card order arrive” has two words that could be its verb.
        return starts[0] if len(starts) == 1 or keys[starts[0]] in PARTICIPLES else 0
    is_plain = all(key.replace("'", "").isalpha() and key not in CONJUNCTIONS for key in keys)
    is_whole = helper in BE and is_open and is_plain and 1 < len(keys) <= MAX_SUBJECT_WORDS
    return len(keys) if is_whole and keys[-1] not in PREPOSITIONS else 0
