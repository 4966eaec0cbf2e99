"""Write examples for a spreadsheet or for a chatbot platform."""

from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from ..disk import disk_errors, write_whole
from ..errors import TenshotError
from ..examples.entities import NO_ANNOTATIONS, Annotations
from ..examples.example import OUT_OF_SCOPE, Example
from ..text.language import main_language
from .platforms import clu, dialogflow, rasa, watson_csv
from .reading import NO_REPLIES, Replies, Written
from .tables.delimited import write_csv
from .tables.table import cells_hold_lists
from .tables.workbook import write_workbook

DESCRIPTIONS_LEFT_OUT = "Descriptions, and intents that have no examples, are left out."


class Writer(Protocol):
    def __call__(
        self, examples: Sequence[Example], name: str, language: str, replies: Replies = ...
    ) -> Written: ...


class ExportFormat(NamedTuple):
    title: str
    suffix: str
    write: Writer
    names_language: bool = False


def _table(writer: Callable[..., bytes]) -> Writer:
    def write(
        examples: Sequence[Example], name: str, language: str, replies: Replies = NO_REPLIES
    ) -> Written:
        multiline, changes = sum("\n" in example.text for example in examples), []
        if multiline and cells_hold_lists(multiline, [example.intent for example in examples]):
            examples = [Example(" ".join(text.split()), intent) for text, intent in examples]
            changes = ["Line breaks became spaces, or each line would read back as an example."]
        return Written(writer(*_with_replies(examples, replies)), changes)

    return write


def _with_replies(
    examples: Sequence[Example], replies: Replies
) -> tuple[Sequence[str], Sequence[Sequence[str]]]:
    """The header and the rows. A reply stands in its intent's first row."""
    waiting = dict(replies)
    rows = [(text, intent, waiting.pop(intent, "")) for text, intent in examples]
    if OUT_OF_SCOPE in waiting:
        rows.append(("", OUT_OF_SCOPE, waiting[OUT_OF_SCOPE]))
    if any(reply for *_, reply in rows):
        return (*Example._fields, "reply"), rows
    return Example._fields, examples


FORMATS = {
    "csv": ExportFormat("CSV", ".csv", _table(write_csv)),
    "xlsx": ExportFormat("Excel workbook", ".xlsx", _table(write_workbook)),
    "rasa": ExportFormat("Rasa YAML", ".yml", rasa.write),
    "dialogflow": ExportFormat("Dialogflow ES", ".zip", dialogflow.write, names_language=True),
    "watson": ExportFormat("Watson CSV", ".csv", watson_csv.write),
    "clu": ExportFormat("Azure CLU", ".json", clu.write, names_language=True),
}


def write_file(
    examples: Sequence[Example],
    path: Path,
    to: str | None,
    language: str | None,
    replies: Replies = NO_REPLIES,
    annotations: Annotations = NO_ANNOTATIONS,
) -> list[str]:
    """Returns what had to change. A file already at `path` survives any failure."""
    suffix = path.suffix.lower().replace(".yaml", ".yml")
    to = to or next((key for key, one in FORMATS.items() if one.suffix == suffix), None)
    if to not in FORMATS:
        raise TenshotError(
            f"It is not clear which format “{path.name}” should have; "
            f"pass --to with one of {', '.join(FORMATS)}."
        )
    detected = (
        main_language([text for text, _ in examples])
        if FORMATS[to].names_language and not language
        else "en"
    )
    data, changes = FORMATS[to].write(examples, path.stem, language or detected, replies)
    if detected != "en":
        changes.append(f"The texts seem to be in the language “{detected}”, so the file says so.")
    with disk_errors(f"“{path}” cannot be written", "check the path"):
        # Excel wants the mark on a download, but scripts that read this file trip over it.
        write_whole(path, data.removeprefix(BOM_UTF8))
    return changes


def template() -> bytes:
    return write_csv(
        Example._fields,
        [
            ("Where is my order?", "track_order"),
            ("Has my parcel been sent yet?", "track_order"),
            ("I want my money back", "ask_refund"),
            ("How do I get a refund?", "ask_refund"),
        ],
    )
