"""Write examples for a spreadsheet or for a chatbot platform."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .example import Example
from .platforms import clu, dialogflow, rasa, watson_csv
from .tables.delimited import write_csv
from .tables.table import cells_hold_lists
from .tables.workbook import write_workbook
from .written import Written

DESCRIPTIONS_LEFT_OUT = "Descriptions, and intents that have no examples, are left out."


class ExportFormat(NamedTuple):
    title: str
    suffix: str
    write: Callable[[Sequence[Example], str, str], Written]  # examples, project name, language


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
    "dialogflow": ExportFormat("Dialogflow ES", ".zip", dialogflow.write),
    "watson": ExportFormat("Watson CSV", ".csv", watson_csv.write),
    "clu": ExportFormat("Azure CLU", ".json", clu.write),
}
