"""Doubt a table whose intents do not look like intents, and set aside rows with two requests."""

import re
from collections.abc import Callable, Sequence

from ...examples.example import OUT_OF_SCOPE, Example, count_by_intent
from ...examples.limits import check_counts
from ..reading import Reading
from .grid import INTENT_NAMES, Row, header_key, mean_words
from .layouts import MAX_CHOICES, which_column

# A first try may well have one example for each of a few intents.
FEW_INTENTS, FEW_NAMED_INTENTS = 5, 9
SENTENCE_WORDS, PUNCTUATED_SENTENCE_WORDS = 6, 3
TWO_REQUESTS = "It holds several requests, so it belongs in a test set."


def check_intent_column(
    header: Row, body: Sequence[Row], chosen: int, examples: Sequence[Example]
) -> None:
    """Asks which column holds the intents. Naming the same one imports the table as it is."""
    counts = count_by_intent(one for one in examples if one.intent != OUT_OF_SCOPE)
    check_counts(0, len(counts))
    is_named = header_key(header.cell(chosen)) in INTENT_NAMES
    sentences = list(filter(_is_sentence, counts))
    alone = sum(count == 1 for count in counts.values())
    if len(counts) > 1 and 2 * len(sentences) > len(counts):
        found = f"The intents would be whole sentences, such as “{sentences[0][:60]}”"
    elif alone > (FEW_NAMED_INTENTS if is_named else FEW_INTENTS) and alone >= 0.9 * len(counts):
        found = f"That would make {alone:,} intents with only one example each"
    else:
        return
    indexes = dict.fromkeys([chosen, *range(MAX_CHOICES)])
    cause = f"{found}, so the column of intents is in doubt"
    raise which_column(cause, "intent_column", header, body, indexes)


def _is_sentence(name: str) -> bool:
    is_punctuated = re.search(r"[.!?。！？]$", name)
    return mean_words([name]) >= (PUNCTUATED_SENTENCE_WORDS if is_punctuated else SENTENCE_WORDS)


def leave_out_two_requests(reading: Reading) -> None:
    """`a|b` is two requests where `a` and `b` are intents too. Otherwise it is a name with a bar."""
    names = {intent for _, intent in [*reading.rows, *reading.descriptions]} - {""}

    def is_several(label: str) -> bool:
        return "|" in label and names >= {part.strip() for part in label.split("|")}

    leave_out(reading, is_several)


def leave_out(reading: Reading, is_several: Callable[[str], bool]) -> None:
    labels = set(filter(is_several, count_by_intent(reading.rows)))
    if not labels:
        return
    rows = list(zip(reading.rows, reading.languages, strict=True))
    reading.rows = [row for row, _ in rows if row.intent not in labels]
    reading.languages = [language for row, language in rows if row.intent not in labels]
    kept = {row.text for row in reading.rows}
    reading.spans = {text: spans for text, spans in reading.spans.items() if text in kept}
    reading.replies = {name: text for name, text in reading.replies.items() if name not in labels}
    reading.descriptions = [one for one in reading.descriptions if one.intent not in labels]
    for (text, label), _ in rows:
        if label in labels:
            reading.skip(f"Label “{label[:80]}”", text, TWO_REQUESTS)
    reading.note(
        f"Rows with several intents, such as “{min(labels)[:80]}”, were left out; "
        "add them to a test set instead."
    )
