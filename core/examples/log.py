"""Count, filter and sample a log of messages that nobody has labelled."""

from collections import Counter
from collections.abc import Iterable, Mapping
from zlib import crc32

from ..text.sameness import normalise, wording
from ..text.stand_ins import replace_details

Log = dict[str, int]  # each distinct message, and how often it came


def tally(texts: Iterable[str]) -> Log:
    """Count each message, spelled as it first came."""
    first: dict[str, str] = {}
    messages = filter(None, map(str.strip, texts))
    return dict(Counter(first.setdefault(wording(text), text) for text in messages))


def without_details(log: Mapping[str, int]) -> Log:
    """Return the log with stand-ins for private details. Messages that become equal are merged."""
    replaced: Counter[str] = Counter()
    for text, count in log.items():
        replaced[replace_details(text)] += count
    return dict(replaced)


def wordings_of(texts: Iterable[str]) -> set[str]:
    """Return the keys under which a log may hold these texts: as they are, and with stand-ins."""
    return {wording(form) for text in texts for form in {text, replace_details(text)}}


def without_texts(log: Mapping[str, int], texts: Iterable[str]) -> Log:
    """Return the log without these texts, in any case or punctuation."""
    known = wordings_of(texts)
    return {text: count for text, count in log.items() if wording(text) not in known}


def shuffled(texts: Iterable[str], seed: int = 0) -> list[str]:
    """Return the texts in a random order that does not depend on the one they came in."""
    return sorted(
        texts, key=lambda text: (crc32(normalise(text).encode(errors="replace"), seed), text)
    )


def most_frequent(log: Mapping[str, int], count: int, seed: int = 0) -> list[str]:
    """Return the `count` most frequent messages in random order, breaking ties at random."""
    return shuffled(sorted(shuffled(log, seed), key=lambda text: -log[text])[:count], seed)


def log_outcome(used: int, messages: int) -> str:
    """Return a sentence on how many of a log's messages a model learned from."""
    if not used:
        return (
            f"None of the {messages:,} unlabelled messages was used: too few clearly belong to the "
            "intents, or they did not help on the labelled ones. The model is the same as without them."
        )
    return (
        f"The model labelled {used:,} of the {messages:,} messages itself, and learned from them."
    )
