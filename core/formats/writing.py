"""Write examples for a spreadsheet or for a chatbot platform."""

from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..disk import disk_errors, write_whole
from ..errors import TenshotError
from ..examples.example import Example
from ..text.language import main_language
from .platforms import clu, dialogflow, rasa, watson_csv
from .reading import Written
from .tables.delimited import write_csv
from .tables.table import cells_hold_lists
from .tables.workbook import write_workbook

DESCRIPTIONS_LEFT_OUT = "Descriptions, and intents that have no examples, are left out."


class ExportFormat(NamedTuple):
    title: str
    suffix: str
    write: Callable[[Sequence[Example], str, str], Written]  # examples, project name, language
    names_language: bool = False


def _table(writer: Callable[..., bytes]) -> Callable[[Sequence[Example], str, str], Written]:
    def write(examples: Sequence[Example], name: str, language: str) -> Written:
        multiline = sum("\n" in example.text for example in examples)
        if multiline and cells_hold_lists(multiline, [example.intent for example in examples]):
            flat = [Example(" ".join(text.split()), intent) for text, intent in examples]
            change = "Line breaks became spaces, or each line would read back as an example."
            return Written(writer(Example._fields, flat), [change])
        return Written(writer(Example._fields, examples), [])

    return write


FORMATS = {
    "csv": ExportFormat("CSV", ".csv", _table(write_csv)),
    "xlsx": ExportFormat("Excel workbook", ".xlsx", _table(write_workbook)),
    "rasa": ExportFormat("Rasa YAML", ".yml", rasa.write),
    "dialogflow": ExportFormat("Dialogflow ES", ".zip", dialogflow.write, names_language=True),
    "watson": ExportFormat("Watson CSV", ".csv", watson_csv.write),
    "clu": ExportFormat("Azure CLU", ".json", clu.write, names_language=True),
}


def write_file(
    examples: Sequence[Example], path: Path, to: str | None, language: str | None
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
    data, changes = FORMATS[to].write(examples, path.stem, language or detected)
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
