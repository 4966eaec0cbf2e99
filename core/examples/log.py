"""Messages that nobody has labelled."""

from collections.abc import Iterable, Mapping
from zlib import crc32

from ..text.sameness import normalise, wording
from ..text.stand_ins import replace_details

Log = dict[str, int]  # each distinct message, and how often it came


def tally(texts: Iterable[str]) -> Log:
    """Count each message, spelled as it first came."""
    first: dict[str, str] = {}
    log: Log = {}
    for text in filter(None, map(str.strip, texts)):
        message = first.setdefault(wording(text), text)
        log[message] = log.get(message, 0) + 1
    return log


def without_details(log: Mapping[str, int]) -> Log:
    """With stand-ins for its private details. Messages that become the same are counted together."""
    replaced: Log = {}
    for text, count in log.items():
        message = replace_details(text)
        replaced[message] = replaced.get(message, 0) + count
    return replaced


def wordings_of(texts: Iterable[str]) -> set[str]:
    """The keys under which a log may hold these texts: as they are, and with stand-ins."""
    return {wording(form) for text in texts for form in {text, replace_details(text)}}


def without_texts(log: Mapping[str, int], texts: Iterable[str]) -> Log:
    """Leave out these texts, in any case or punctuation."""
    known = wordings_of(texts)
    return {text: count for text, count in log.items() if wording(text) not in known}


def shuffled(texts: Iterable[str], seed: int = 0) -> list[str]:
    """In an order that does not depend on the one they came in."""
    return sorted(
        texts, key=lambda text: (crc32(normalise(text).encode(errors="replace"), seed), text)
    )


def most_frequent(log: Mapping[str, int], count: int, seed: int = 0) -> list[str]:
    """Ties are broken at random, and the result is in random order."""
    return shuffled(sorted(shuffled(log, seed), key=lambda text: -log[text])[:count], seed)


def log_outcome(used: int, messages: int) -> str:
    if not used:
        return (
            f"None of the {messages:,} unlabelled messages was used: too few clearly belong to the "
            "intents, or they did not help on the labelled ones. The model is the same as without them."
        )
    return (
        f"The model labelled {used:,} of the {messages:,} messages itself, and learned from them."
    )
