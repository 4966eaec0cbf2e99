"""Watson Assistant's intents CSV, written. It is read like any other table."""

import csv
import io
import re
from collections.abc import Sequence

from ...errors import TenshotError
from ...examples.entities import NO_ANNOTATIONS, Annotations
from ...examples.example import Example
from ..cell_markup import from_cell
from ..files import read_bytes
from ..reading import NO_REPLIES, ReadOptions, Replies, Written
from .entity_fitting import lost_lists
from .fitting import Rules, check_upload_size, fit, left_out, quote, report

UPLOAD_MEGABYTES = 10


def _clean_name(name: str) -> str:
    name = "_".join(re.findall(r"[\w.-]+", name))
    return re.sub(r"(?i)^(sys)-", r"\1_", name) if name[:128].strip(".") else ""


RULES = Rules(
    "Watson",
    clean_name=_clean_name,
    name_length=128,
    clean_text=lambda text: re.sub(r"[\n\t]+", " ", text),
    cleaning="Line breaks and tabs became spaces, as Watson takes neither",
    text_length=1_024,
    repeat_key=lambda example: (example.text.lower(), example.intent),
    intents=2_000,
    examples=25_000,
)


def write(
    examples: Sequence[Example],
    name: str,
    language: str,
    replies: Replies = NO_REPLIES,
    annotations: Annotations = NO_ANNOTATIONS,
) -> Written:
    fitted, _, changes = fit(examples, RULES, replies)
    spans = dict(annotations.marked)
    marks = sum(len(spans.get(text, ())) for text, _ in examples)
    changes += left_out(RULES.platform, "entity marks", marks) + lost_lists(
        annotations, RULES.platform
    )
    reread = [Example(from_cell(text).text, intent) for text, intent in fitted]
    doubtful = [quote(old.text) for old, new in zip(fitted, reread, strict=True) if old != new]
    report(changes, "If imported here again, brackets would be read as entity marks in", doubtful)
    # With no header to go by, a reader has to guess; quotes settle at least the separator.
    files = [_csv(fitted, quote_all) for quote_all in (False, True)]
    data = next((data for data in files if _reads_back(data, reread)), None)
    if data is None:
        data = files[-1]
        changes.append(
            "Watson allows no header, and Tenshot cannot tell this file's columns apart without "
            "one; to import it here again, add a first line “text,intent”."
        )
    check_upload_size(len(data), UPLOAD_MEGABYTES, RULES, changes)
    return Written(data, changes)


def _csv(examples: list[Example], quote_all: bool) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(
        examples
    )
    return buffer.getvalue().encode()


def _reads_back(data: bytes, examples: list[Example]) -> bool:
    try:
        return read_bytes(data, "intents.csv", ReadOptions(test_set=True)).examples == examples
    except TenshotError:
        return False
