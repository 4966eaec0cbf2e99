"""Set an example inside what people write around a request: a greeting, a story, a sign-off."""

from functools import cache
from random import Random

from ..assets import ASSETS
from ..text.words import NEGATIONS, NUMBERS, Word, split_words
from .operations import Sentence

MAX_FILLER_WORDS = 9  # longer filler would slow training down
# The files of model-written lines that may stand before the example and after it.
FRAMES = (("openers", "closers"), ("openers", ""), ("stories", ""), ("", "closers"))


def add_context(sentence: Sentence, count: int, random: Random) -> list[Word]:
    """Put filler around a request. A greeting or a yes gets none, as it is much like filler."""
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
    """Return a file's short lines, except those whose negation or number could change a request."""
    lines = (ASSETS / "pretraining" / "messages" / f"{name}.txt").read_text("utf-8").splitlines()
    return [
        split_words(line)
        for line in lines
        if line.count(" ") < MAX_FILLER_WORDS
        and not (name == "closers" and line.endswith(","))  # it would need a signature
        and set(line).isdisjoint("{\\-0123456789")
        and not any(map(_is_negation_or_number, split_words(line)))
    ]


def _is_negation_or_number(word: Word) -> bool:
    return word.key in NEGATIONS or word.key in NUMBERS or word.key.endswith("n't")
