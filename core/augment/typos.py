"""How people really type: typos, and chat style."""

from itertools import takewhile
from random import Random

from ..text.words import Word, delete_at, in_case_of
from .guards import is_always_fixed
from .operations import Sentence, some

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


def mistype(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Misspell some words: those that tell intents apart too, but never a negation or a number."""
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
    telling = [position for position in eligible if position in (*sentence.fixed, sentence.keyword)]
    for position in {*some(eligible, count, random), *some(telling, 1, random)}:
        mistyped = words[position]._replace(text=_typo(words[position].text, random))
        if sentence.is_new_word(mistyped.key):
            words[position] = mistyped
    return words


def chat_style(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Small words dropped, short forms, and now and then a greeting."""
    if not sentence.is_english:
        return sentence.words
    free = {
        position
        for position in range(len(sentence.words))
        if position not in (*sentence.fixed, sentence.keyword)
    }
    keys = [word.key for word in sentence.words]
    opening = len(list(takewhile(SMALL_OPENINGS.__contains__, keys)))
    dropped = {n for n in sorted(free) if keys[n] in SMALL_WORDS and random.random() < 0.7}
    dropped |= free & set(range(opening))
    words = [
        word._replace(text=in_case_of(word.text, SHORT_FORMS[word.key]))
        if word.key in SHORT_FORMS and random.random() < 0.7
        else word
        for word in sentence.words
    ]
    opener = [Word("", random.choice(OPENERS), "")] if random.random() < 0.25 else []
    first, *rest = delete_at(words, dropped)
    return [
        *opener,
        first._replace(text=first.text.lower()) if first.text[1:].islower() else first,
        *rest,
    ]


def _typo(word: str, random: Random) -> str:
    at = random.randrange(1, len(word))  # people rarely miss the first letter
    letter = word[at]
    near = random.choice(NEIGHBOURS.get(letter.lower(), letter))
    near = near.upper() if letter.isupper() else near
    swapped = word[: at - 1] + letter + word[at - 1] if at > 1 else word[:at]
    typos = [
        word[:at],
        word[:at] + near,
        word[:at] + letter * 2,
        word[:at] + letter + near,
        swapped,
    ]
    return random.choice(typos) + word[at + 1 :]
