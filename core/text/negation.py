"""Find a negation in a text, in the languages whose negations are known, and take it out."""

import regex

_WORDS = (
    r"(?:do|does|did)(?: not|n['’]?t)|(?:is|was|are|were|has|have|had|wo|ca|could|would|should)n['’]?t"
    r"|cannot|not|no|never|nothing|nobody|none"
    r"|nicht|nichts|nie|niemals|kein(?:e[mnrs]?)?"  # German
    r"|ne|pas|jamais|rien|aucune?"  # French
    r"|nunca|nada|ning[uú]n[ao]?|não|nao|nenhuma?|non|niente"  # Spanish, Portuguese, Italian
    r"|niet|niets|geen|nooit"  # Dutch
    r"|не|нет|ничего|никогда|нельзя"  # Russian
)
# “会不会” and “有没有” ask a question.
_UNSPACED = (
    r"(?<repeated>\p{Han})[不没]\g<repeated>(*SKIP)(*FAIL)"
    r"|不[要用]?|[别別]|[没沒]有?|ないで?|ません|ไม่|อย่า|ห้าม"
)
# These ask for what follows them.
_IDIOMS = (
    r"(?:don['’]?t|do not|never) (?:hesitate|forget|fail)(?: to)?|why not|or not|no problem"
    r"|oder nicht|nicht vergessen|n['’]h[eé]site\w* pas|ou pas|no dudes?|o no|не забудь\w*"
)
# These tell what the writer lacks, does not know or cannot do, and so decline nothing.
_LACK = regex.compile(
    r"\b(?:can(?:not|['’]?t)|yet|still|enough|why"
    r"|(?<!we )(?:is|are|has|does|wo)(?: not|n['’]?t)(?! (?:be )?(?:need|want|necessary|required))"
    r"|wei(?:ß|ss)|ahnung|kann|versteh\w*|verstanden|noch|genug|warum|funktioniert"
    r"|sais|peux|compr(?:ends|is)|encore|toujours|assez|pourquoi|fonctionne|marche"
    r"|sé|sei|non so|puedo|posso|consigo|riesco|entiendo|entendi|capi(?:to|sco)|funziona|funciona"
    r"|todavía|aún|ainda|ancora|weet|kan|begrijp|nog|genoeg|waarom|werkt"
    r"|знаю|помню|мо[гж]\w*|пон[яи]\w+|ещ[её]|ли|почему|работает)\b"
    r"|不(?:知道|记得|明白|懂|能|够|了|到)|[没沒]|为什么|[吗吧]|でき|分から|わから|まだ|ไม่(?:รู้|ได้)",
    regex.IGNORECASE,
)
_NEGATION = regex.compile(
    rf"(?:\b(?:{_IDIOMS})\b|[别別]忘)(*SKIP)(*FAIL)|\b(?:{_WORDS})\b|\bn['’](?=\p{{L}})|{_UNSPACED}",
    regex.IGNORECASE,
)
_IDIOM = regex.compile(rf"\b(?:{_IDIOMS})\b", regex.IGNORECASE)
_AFFIRMATIVE = {"wo": "will", "ca": "can", "cannot": "can", "nothing": "something"}
_AUXILIARY = regex.compile(r"(is|was|are|were|has|have|had|wo|ca|could|would|should)n['’]?t")


def is_negated(text: str) -> bool:
    return bool(_NEGATION.search(text))


def tells_of_lack(text: str) -> bool:
    """Return whether a negated text reads like “I don't know” or “it isn't here yet”."""
    return bool(_LACK.search(text))


def has_only_idioms(text: str) -> bool:
    """Return whether the text only looks negated, as “don't hesitate to cancel” does."""
    return bool(_IDIOM.search(text)) and not is_negated(text)


def without_idioms(text: str) -> str:
    """Return the text without phrases that an encoder would take for a negation."""
    shorter, found = _IDIOM.subn("", text)
    return str(shorter if found and shorter.strip() else text)


def without_negation(text: str) -> str:
    """Return what the text denies: “the box is damaged” for “the box isn't damaged”."""
    return " ".join(_NEGATION.sub(_affirmative, text).split())


def _affirmative(negation: regex.Match[str]) -> str:
    word = negation[0].lower()
    auxiliary = match[1] if (match := _AUXILIARY.fullmatch(word)) else ""
    return _AFFIRMATIVE.get(auxiliary or word, auxiliary)
