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
    r"(?P<wh_phrase>(?:what|which|how)(?: (?!about|come|if)[\w-]+){1,4}?|what|when|where|why|who|how)?"
    r"(?:^| )(?P<auxiliary>am|is|are|was|were|do|does|did|have|has|can|could|will|would|should)"
    r" (?P<rest>\S.*)",
    regex.IGNORECASE,
)


def to_indirect(question: str) -> str | None:
    """Return the indirect form, or None if it is no question or its subject cannot be found."""
    if not (match := _QUESTION.fullmatch(question)):
        return None
    wh_phrase, auxiliary = match["wh_phrase"], match["auxiliary"].lower()
    words = match["rest"].split()
    keys = [word.lower() for word in words]
    if PRONOUNS & set((wh_phrase or "").lower().split()):  # indirect already: “what I can do”
        return None
    if not (size := _subject_size(keys, auxiliary, is_wh=bool(wh_phrase))):
        return None
    subject, predicate = words[:size], words[size:]
    if auxiliary not in ("do", "does", "did"):
        predicate = [auxiliary, *predicate]
    elif not predicate or keys[size] not in VERBS:
        return None
    elif auxiliary != "do":
        predicate[0] = (past if auxiliary == "did" else third_person)(keys[size])
    return " ".join([wh_phrase or "if", *subject, *predicate])


def _subject_size(keys: list[str], auxiliary: str, *, is_wh: bool) -> int:
    """Return how many of the words after the auxiliary are the subject, or 0 if that is unclear."""
    if keys[0] in PRONOUNS:
        is_command = auxiliary in ("do", "have") and keys[0] in ("it", "there")
        return 0 if is_command or (len(keys) == 1 and not is_wh) else 1
    if keys[0] not in DETERMINERS:
        return 0
    verb_positions: list[int] = []
    for position, key in enumerate(keys[2 : MAX_SUBJECT_WORDS + 1], 2):
        if key in PREPOSITIONS | DETERMINERS | CONJUNCTIONS or not keys[position - 1].isalpha():
            break
        if auxiliary in MODALS or auxiliary.startswith("d"):
            if key in ONLY_VERBS and not verb_positions:
                return position
            if key in VERBS:
                verb_positions.append(position)
        elif key in PARTICIPLES or regex.search(r"\w{3}(ed|ing)$", key):
            verb_positions.append(position)
    if verb_positions:
        # “my card order arrive” has two words that could be its verb.
        first = verb_positions[0]
        return first if len(verb_positions) == 1 or keys[first] in PARTICIPLES else 0
    is_plain = all(key.replace("'", "").isalpha() and key not in CONJUNCTIONS for key in keys)
    is_all_subject = auxiliary in BE and is_wh and is_plain and 1 < len(keys) <= MAX_SUBJECT_WORDS
    return len(keys) if is_all_subject and keys[-1] not in PREPOSITIONS else 0
