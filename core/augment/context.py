"""Set an example inside what people write around a request: a greeting, a story, a sign-off."""

from functools import cache
from random import Random

from ..assets import ASSETS
from ..text.words import NEGATIONS, NUMBERS, Word, split_words
from .operations import Sentence

MAX_FILLER_WORDS = 9  # longer filler would slow training down
# What may stand before the example and after it. The lines are model-written.
FRAMES = (
    ("openers", "closers"),
    ("openers", ""),
    ("stories", ""),
    ("", "closers"),
)


def add_context(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Only a request gets filler: around a greeting or a yes, it would be just more of the same."""
    if not (sentence.is_english and sentence.is_request):
        return sentence.words
    before, after = (random.choice(filler(name)) if name else [] for name in random.choice(FRAMES))
    words = list(sentence.words)
    if after and not words[-1].closing:
        words[-1] = words[-1]._replace(closing="." if after[0].text.istitle() else ",")
    if before and not before[-1].closing:
        before = [*before[:-1], before[-1]._replace(closing=",")]
    if before and before[-1].closing == "," and words[0].text.istitle() and words[0].key[0] != "i":
        words[0] = words[0]._replace(text=words[0].key)
    return [*before, *words, *after]


@cache
def filler(name: str) -> list[list[Word]]:
    """The short lines, without any that could change a request by a negation or a number."""
    lines = (ASSETS / "pretraining" / "messages" / f"{name}.txt").read_text("utf-8").splitlines()
    plain = (
        line
        for line in lines
        if line.count(" ") < MAX_FILLER_WORDS
        and not (name == "closers" and line.endswith(","))  # it would need a signature
        and not {*"{\\-0123456789"} & {*line}
    )
    return [
        words
        for words in map(split_words, plain)
        if not any(
            word.key in NEGATIONS or word.key in NUMBERS or word.key.endswith("n't")
            for word in words
        )
    ]
