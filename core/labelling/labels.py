"""Check and tidy labels before a model learns from them."""

from collections.abc import Collection, Iterable, Sequence

from ..errors import TenshotError
from ..examples.example import OUT_OF_SCOPE
from ..examples.limits import check_length
from ..model.traffic import SOURCES, Label, check_label_count
from ..text.sameness import name_key, wording
from ..text.stand_ins import replace_details


def checked_labels(
    rows: Iterable[Sequence[str]], intents: Collection[str], keep_details: bool
) -> list[Label]:
    """Return a label for each distinct message, with its intent spelled as the model does.

    A row is a `Label`, or the text and intent of a message that was drawn at random.
    """
    spellings = {name_key(name): name for name in [OUT_OF_SCOPE, *intents]}
    exact, labels = set(intents), {}
    for number, row in enumerate(rows, 1):
        is_valid = not isinstance(row, str) and len(row) in (2, 3)
        if not (is_valid and all(isinstance(cell, str) for cell in row) and row[0].strip()):
            raise TenshotError(f"Labelled message {number} lacks a text or an intent; give both.")
        text, intent, source = Label(*map(str.strip, row))
        check_length(text, f"Labelled message {number}")
        if source not in SOURCES:
            raise TenshotError(f"A label's source is “{source}”; use one of {', '.join(SOURCES)}.")
        if intent and intent not in exact:
            if "|" in intent:
                raise TenshotError(f"“{intent}” names several intents; give the main one.")
            intent = spellings.setdefault(name_key(intent), intent)
        text = text if keep_details else replace_details(text)
        labels[wording(text)] = Label(text, intent, source)
        check_label_count(len(labels))
    return list(labels.values())
