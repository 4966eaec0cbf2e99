"""Write examples as a new file, for a spreadsheet or for a chatbot platform."""

import csv
import io
import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..disk import disk_errors, write_whole
from ..errors import TenshotError
from ..examples.entities import NO_ANNOTATIONS, Annotations, Marked, Span, with_role
from ..examples.example import OUT_OF_SCOPE, Example, intents_of
from ..text.language import main_language
from .cell_markup import from_cell, to_cell
from .files import read_bytes
from .into.exports import note_upload_size, write_clu, write_dialogflow, write_rasa
from .into.fitting import Export, fit_annotations, fit_export
from .into.notes import Notes
from .platforms import watson
from .platforms.rules import Rules
from .reading import NO_REPLIES, ReadOptions, Replies, Written
from .tables.delimited import write_csv
from .tables.table import cells_hold_lists
from .tables.workbook import write_workbook

WATSON_CSV_RULES = replace(watson.RULES, has_replies=False, has_spans=False, has_lists=False)


class ExportFormat(NamedTuple):
    title: str
    suffix: str
    writer: Callable[[Export, Notes], bytes]
    names_language: bool = False

    def write(
        self,
        examples: Sequence[Example],
        name: str,
        language: str,
        replies: Replies = NO_REPLIES,
        annotations: Annotations = NO_ANNOTATIONS,
    ) -> Written:
        """Return the file, and a sentence for each thing that had to change to suit its format."""
        notes = Notes(shown=3)
        data = self.writer(Export(examples, name, language, replies, annotations), notes)
        return Written(data, notes.sentences)


def lost_descriptions(descriptions: Sequence[Example], examples: Sequence[Example]) -> list[str]:
    """Return notes on the descriptions and the intents without examples, which no format holds."""
    notes, empty = Notes(), set(intents_of(descriptions)) - set(intents_of(examples))
    notes.add_left_out("exported", "descriptions", sum(bool(text) for text, _ in descriptions))
    notes.add_left_out("exported", "intents without examples", len(empty))
    return notes.sentences


def _write_table(title: str, write: Callable[..., bytes], export: Export, notes: Notes) -> bytes:
    """Return a table with spans as markup, and each reply in its intent's first row."""
    texts = {text: text for text, _ in export.examples}
    multiline = sum("\n" in text for text, _ in export.examples)
    if multiline and cells_hold_lists(multiline, [intent for _, intent in export.examples]):
        texts = {text: " ".join(text.split()) for text in texts}
        notes.add("Line breaks became spaces, or each line would read back as an example.")
    rules = Rules(
        title,
        clean_entity_name=_name_for_markup,
        entity_name_length=100,
        has_roles=True,
        can_mark=_fits_a_cell,
        has_lists=False,
    )
    spans = dict(fit_annotations(export.annotations, texts, rules, notes).marked)
    cells = {old: to_cell(Marked(new, spans.get(new, ()))) for old, new in texts.items()}
    replies = dict(export.replies)
    rows = [(cells[text], intent, replies.pop(intent, "")) for text, intent in export.examples]
    if refusal := replies.get(OUT_OF_SCOPE):
        rows.append(("", OUT_OF_SCOPE, refusal))
    if any(reply for *_, reply in rows):
        return write((*Example._fields, "reply"), rows)
    return write(Example._fields, [row[:2] for row in rows])


def _name_for_markup(name: str) -> str:
    entity, role = ("_".join(re.findall(r"[\w@.-]+", part)) for part in name.partition("/")[::2])
    return with_role(entity, role)


def _fits_a_cell(text: str, span: Span) -> bool:
    marked = Marked(text, (span,))
    return from_cell(to_cell(marked)) == marked


def _write_json_lines(export: Export, notes: Notes) -> bytes:
    notes.add_left_out("JSON Lines", "replies", len(export.replies))
    rules = Rules("JSON Lines", has_roles=True, has_lists=False)
    texts = {text: text for text, _ in export.examples}
    spans, lines = dict(fit_annotations(export.annotations, texts, rules, notes).marked), []
    for text, intent in export.examples:
        entities = [
            {key: field for key, field in span._asdict().items() if field != ""}
            for span in spans.get(text, ())
        ]
        record = {"text": text, "intent": intent, "entities": entities}
        lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    return "".join(lines).encode()


def _write_watson_csv(export: Export, notes: Notes) -> bytes:
    examples = fit_export(export, WATSON_CSV_RULES, notes).examples
    spans = dict(export.annotations.marked)
    mark_count = sum(len(spans.get(text, ())) for text, _ in export.examples)
    notes.add_left_out("Watson", "entity marks", mark_count)
    as_read = [Example(from_cell(text).text, intent) for text, intent in examples]
    misread = [old.text for old, new in zip(examples, as_read, strict=True) if old != new]
    notes.add("If imported here again, brackets would be read as entity marks in", *misread)
    # With no header to go by, a reader has to guess; quotes settle at least the separator.
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
        csv.writer(buffer := io.StringIO(), quoting=quoting).writerows(examples)
        if _reads_back(data := buffer.getvalue().encode(), as_read):
            break
    else:
        notes.add(
            "Watson allows no header, and Tenshot cannot tell this file's columns apart without "
            "one; to import it here again, add a first line “text,intent”."
        )
    note_upload_size(len(data), 10, "Watson", notes)
    return data


def _reads_back(data: bytes, examples: list[Example]) -> bool:
    try:
        return read_bytes(data, "intents.csv", ReadOptions(test_set=True)).examples == examples
    except TenshotError:
        return False


FORMATS = {
    "csv": ExportFormat("CSV", ".csv", partial(_write_table, "CSV", write_csv)),
    "xlsx": ExportFormat("Excel workbook", ".xlsx", partial(_write_table, "Excel", write_workbook)),
    "jsonl": ExportFormat("JSON Lines", ".jsonl", _write_json_lines),
    "rasa": ExportFormat("Rasa YAML", ".yml", write_rasa),
    "dialogflow": ExportFormat("Dialogflow ES", ".zip", write_dialogflow, names_language=True),
    "watson": ExportFormat("Watson CSV", ".csv", _write_watson_csv),
    "clu": ExportFormat("Azure CLU", ".json", write_clu, names_language=True),
}


def write_file(
    examples: Sequence[Example],
    path: Path,
    to: str | None,
    language: str | None,
    replies: Replies = NO_REPLIES,
    annotations: Annotations = NO_ANNOTATIONS,
) -> list[str]:
    """Write the file and return what had to change. One already at `path` survives any failure."""
    suffix = path.suffix.lower().replace(".yaml", ".yml")
    to = to or next((key for key in FORMATS if FORMATS[key].suffix == suffix), None)
    if to not in FORMATS:
        raise TenshotError(
            f"It is not clear which format “{path.name}” should have; "
            f"pass --to with one of {', '.join(FORMATS)}."
        )
    chosen, detected = FORMATS[to], "en"
    if chosen.names_language and not language:
        detected = main_language([text for text, _ in examples])
    data, changes = chosen.write(examples, path.stem, language or detected, replies, annotations)
    if detected != "en":
        changes.append(f"The texts seem to be in the language “{detected}”, so the file says so.")
    with disk_errors(f"“{path}” cannot be written", "check the path"):
        # Excel wants the mark on a download, but scripts that read this file trip over it.
        write_whole(path, data.removeprefix(BOM_UTF8))
    return changes


def template() -> bytes:
    """Return a small CSV file that shows a new user the layout."""
    rows = [
        ("Where is my order?", "track_order"),
        ("Has my parcel been sent yet?", "track_order"),
        ("I want my money back", "ask_refund"),
        ("How do I get a refund?", "ask_refund"),
    ]
    return write_csv(Example._fields, rows)
