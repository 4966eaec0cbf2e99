"""Imitate how people type, with typos and chat style."""

from itertools import takewhile
from random import Random

from ..text.words import Word, delete_at, in_case_of
from .guards import is_always_fixed
from .operations import Sentence, sample_up_to

MIN_TYPO_LENGTH = 4
KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
NEIGHBOURS = {
    key: "".join(
        other[max(0, column - 1) : column + 2] for other in KEY_ROWS[max(0, row - 1) : row + 2]
    ).replace(key, "")
    for row, keys in enumerate(KEY_ROWS)
    for column, key in enumerate(keys)
}
SHORT_FORMS = dict(
    pair.split(":")
    for pair in """you:u your:ur are:r please:pls thanks:thx because:cuz about:abt with:w/ and:n okay:ok
    message:msg messages:msgs information:info number:num account:acct appointment:appt address:addr
    application:app available:avail minutes:mins hours:hrs people:ppl something:smth should:shud
    would:wud could:cud have:hv picture:pic password:pwd payment:pymt received:rcvd
    reference:ref reservation:resv schedule:sched service:svc through:thru tonight:tonite
    transaction:txn week:wk year:yr really:rly know:kno this:dis""".split()
)
SMALL_WORDS = frozenset("a an the my some any just please".split())
# Left out only at a message's start: “is there a fee”, but not “a transfer I made”.
SMALL_OPENINGS = frozenset("i i'm i've is am are do does there".split())
OPENERS = ("hi", "hey", "hello", "ok so", "pls", "um")
CHAT_RATE, OPENER_RATE = 0.7, 0.25  # the probability of changing a word, and of adding an opener


def mistype(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Misspell some words, and one that tells intents apart, but never a negation or a number."""
    if not sentence.is_english:  # the guards know too few of other languages' negations and numbers
        return sentence.words
    words = list(sentence.words)
    eligible = [
        position
        for position, word in enumerate(words)
        if len(word.text) >= MIN_TYPO_LENGTH
        and word.text.isalpha()
        and not is_always_fixed(word.key)
    ]
    protected = list(filter(sentence.is_protected, eligible))
    for position in {*sample_up_to(eligible, count, random), *sample_up_to(protected, 1, random)}:
        mistyped = words[position]._replace(text=_typo(words[position].text, random))
        if sentence.is_unknown_word(mistyped.key):
            words[position] = mistyped
    return words


def chat_style(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Drop small words, shorten others, and sometimes add a greeting."""
    if not sentence.is_english:
        return sentence.words
    keys = [word.key for word in sentence.words]
    opening_words = len(list(takewhile(lambda key: key in SMALL_OPENINGS, keys)))
    dropped = {
        position
        for position, key in enumerate(keys)
        if not sentence.is_protected(position)
        and (position < opening_words or (key in SMALL_WORDS and random.random() < CHAT_RATE))
    }
    words = [
        word._replace(text=in_case_of(word.text, SHORT_FORMS[word.key]))
        if word.key in SHORT_FORMS and random.random() < CHAT_RATE
        else word
        for word in sentence.words
    ]
    opener = [Word("", random.choice(OPENERS), "")] if random.random() < OPENER_RATE else []
    first, *rest = delete_at(words, dropped)
    if first.text[1:].islower():
        first = first._replace(text=first.text.lower())
    return [*opener, first, *rest]


def _typo(word: str, random: Random) -> str:
    at = random.randrange(1, len(word))  # people rarely miss the first letter
    letter = word[at]
    near = random.choice(NEIGHBOURS.get(letter.lower(), letter))
    near = near.upper() if letter.isupper() else near
    swapped = word[: at - 1] + letter + word[at - 1] if at > 1 else word[:at]
    typos = [
        word[:at],  # the letter is left out
        word[:at] + near,  # a neighbouring key is hit instead
        word[:at] + letter * 2,
        word[:at] + letter + near,
        swapped,
    ]
    return random.choice(typos) + word[at + 1 :]
