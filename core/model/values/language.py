"""Tell a message's language from its frequent words, which is quick and works on a few of them."""

import regex

_ENGLISH = regex.compile(
    r"the|i|my|is|it|to|for|at|on|of|and|you|from|please|with|that|this|be|next|last|pm|dollars"
    r"|\w{2,6}day|tomorrow|tonight|(?:night|day|week|month|hour)s?|morning|evening|people"
    r"|\w+uary|march|may|june|july|october|december|one|two|three|four|five|seven|eight|nine"
)
# text2num reads the numbers of these languages. All of them write a decimal comma.
_OTHERS = {
    "de": "ich der das den dem und ist um uhr Uhr nicht ein eine wir bitte bis zum vom im es für sind "
    "millionen milliarden",
    "es": "el la los las de del que y en por para un una es con quiero al se son millones",
    "fr": "le les je des du et est une pour à au pas vous",
    "it": "il di che per alle sono della vorrei è",
    "pt": "os da às um uma não quero com eu",
    "nl": "ik het een van voor niet uur wil op",
}
_OTHER_WORDS = {language: set(words.split()) for language, words in _OTHERS.items()}


def language_of(text: str) -> str:
    """Return the language's code, or "" for one that is not listed. In doubt it is English."""
    # Other capitals stay, so that the name in “to Las Vegas” is no Spanish.
    words = regex.findall(r"\p{L}+", text[:1].lower() + text[1:])
    counts = {"en": sum(bool(_ENGLISH.fullmatch(word.lower())) for word in words)}
    counts |= {name: sum(word in known for word in words) for name, known in _OTHER_WORDS.items()}
    language = max(counts, key=counts.__getitem__)
    is_mostly_ascii = 2 * sum(word.isascii() for word in words) > len(words) or not words
    return language if counts[language] or is_mostly_ascii else ""
