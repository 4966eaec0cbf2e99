"""Work out which columns of a table hold the texts and the intents."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import TenshotError
from ..reading import AmbiguousFileError, ReadOptions
from .grid import INTENT_NAMES, LANGUAGE_NAMES, TEXT_NAMES, Row, is_worded, mean_words, plain_name

NEVER_INTENTS = {"id", "note", "comment", "date", *LANGUAGE_NAMES}
SENTENCE_WORDS = 2


class Columns(NamedTuple):
    texts: list[int]  # several when they are numbered: “example 1”, “example 2”
    intent: int | None
    language: int | None


def find_columns(
    names: Sequence[str], body: Sequence[Row], options: ReadOptions, labelled: bool
) -> Columns:
    """`names` is the header, which may be empty."""
    values: dict[int, list[str]] = defaultdict(list)
    for row in body:
        for index, cell in enumerate(row.cells):
            if cell := cell.strip():
                values[index].append(cell)
    width = max(len(names), *(index + 1 for index in values))

    def name_of(index: int) -> str:
        return names[index].strip() if index < len(names) else ""

    def settle(option: str, cause: str, candidates: list[int]) -> int:
        if len(candidates) == 1:
            return candidates[0]
        titles = [name_of(index) for index in candidates]
        choices = {
            title if title and titles.count(title) == 1 else str(n + 1): ", ".join(values[n][:2])[
                :80
            ]
            for n, title in zip(candidates[:30], titles, strict=False)
        }
        raise AmbiguousFileError(cause, option, choices)

    texts = _named(names, options.text_column, TEXT_NAMES, width)
    intents = _named(names, options.intent_column, INTENT_NAMES, width)
    unnamed = [n for n in sorted(values) if plain_name(name_of(n)) not in NEVER_INTENTS]
    if options.intent_column and not options.text_column:
        texts = [index for index in texts if index not in intents]
    if not texts:
        texts = _likely_texts([n for n in unnamed if n not in intents], values, labelled)
    elif len({plain_name(name_of(index)) for index in texts}) == 1 and len(texts) > 1:
        return Columns(
            texts,
            settle("intent_column", "The intents could be anywhere", intents or unnamed),
            None,
        )
    text = settle("text_column", "More than one column could hold the texts", texts)

    intents = [index for index in intents if index != text]
    if not intents and (labelled or not names):
        others = [index for index in unnamed if index != text]
        repeating = [n for n in others if 1 < len(set(values[n])) < len(values[n])]
        intents = repeating or [
            n for n in others if is_worded(values[n]) or len(set(values[n])) == 1
        ]
    language = next(iter(_named(names, None, LANGUAGE_NAMES, width)), None)
    if not intents:
        return Columns([text], None, language)
    intent = settle("intent_column", "More than one column could hold the intents", intents)
    return Columns([text], intent, language)


def _named(names: Sequence[str], chosen: str | None, usual: Sequence[str], width: int) -> list[int]:
    if chosen is None:
        plain = list(map(plain_name, names))
        preferred = [index for index, name in enumerate(plain) if name == usual[0]]
        return preferred or [index for index, name in enumerate(plain) if name in usual]
    folded = [name.strip().casefold() for name in names]
    if chosen.casefold() in folded:
        return [folded.index(chosen.casefold())]
    if re.fullmatch(r"\d{1,6}", chosen) and 1 <= int(chosen) <= width:
        return [int(chosen) - 1]
    raise TenshotError(
        f"There is no column “{chosen}”; give a header or a number from 1 to {width}."
    )


def _likely_texts(candidates: list[int], values: dict[int, list[str]], labelled: bool) -> list[int]:
    """Texts repeat less than intents do, and have more words."""
    worded = [index for index in candidates if is_worded(values[index])]
    if not worded:
        raise TenshotError(
            "The file has no text column; put the sentences under a header named “text”."
        )
    distinct = {index: len(set(values[index])) for index in worded}
    varied = [index for index in worded if distinct[index] > 0.8 * max(distinct.values())]
    words = {index: mean_words(values[index]) for index in varied}
    # In a chat's log the wordiest column may well hold the replies, so any with sentences could do.
    enough = (
        max(words.values()) / 1.3 if labelled else min(SENTENCE_WORDS, max(words.values()) / 1.3)
    )
    return [index for index in varied if words[index] > enough]
