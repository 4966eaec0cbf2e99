"""Write examples for a spreadsheet or for a chatbot platform."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from ..disk import disk_errors, write_whole
from ..errors import TenshotError
from ..examples.entities import NO_ANNOTATIONS, Annotations, Marked, Span, with_role
from ..examples.example import OUT_OF_SCOPE, Example, intents_of
from ..text.language import main_language
from .cell_markup import from_cell, to_cell
from .platforms import clu_writer, dialogflow_writer, rasa_writer, watson_csv
from .platforms.entity_fitting import EntityRules, fit_entities, lost_lists
from .platforms.fitting import left_out
from .reading import NO_REPLIES, Replies, Written
from .tables.delimited import write_csv
from .tables.table import cells_hold_lists
from .tables.workbook import write_workbook


class Writer(Protocol):
    def __call__(
        self,
        examples: Sequence[Example],
        name: str,
        language: str,
        replies: Replies = ...,
        annotations: Annotations = ...,
    ) -> Written: ...


class ExportFormat(NamedTuple):
    title: str
    suffix: str
    write: Writer
    names_language: bool = False


def lost_descriptions(descriptions: Sequence[Example], examples: Sequence[Example]) -> list[str]:
    """No format carries them, nor an intent that has nothing but its name or description."""
    empty = set(intents_of(descriptions)) - set(intents_of(examples))
    return [
        *left_out("exported", "descriptions", sum(bool(text) for text, _ in descriptions)),
        *left_out("exported", "intents without examples", len(empty)),
    ]


def _markup_name(name: str) -> str:
    return "_".join(re.findall(r"[\w@.-]+", name))


def _table(title: str, writer: Callable[..., bytes]) -> Writer:
    rules = EntityRules(
        title,
        clean_name=lambda name: with_role(*map(_markup_name, name.partition("/")[::2])),
        name_length=100,
        can_mark=_fits_a_cell,
        has_lists=False,
        has_roles=True,
    )

    def write(
        examples: Sequence[Example],
        name: str,
        language: str,
        replies: Replies = NO_REPLIES,
        annotations: Annotations = NO_ANNOTATIONS,
    ) -> Written:
        multiline, changes = sum("\n" in example.text for example in examples), []
        texts = {text: text for text, _ in examples}
        if multiline and cells_hold_lists(multiline, [example.intent for example in examples]):
            texts = {text: " ".join(text.split()) for text in texts}
            changes = ["Line breaks became spaces, or each line would read back as an example."]
        spans = dict(fit_entities(annotations, texts, rules, changes).marked)
        cells = {old: to_cell(Marked(new, spans.get(new, ()))) for old, new in texts.items()}
        rows = [Example(cells[text], intent) for text, intent in examples]
        return Written(writer(*_with_replies(rows, replies)), changes)

    return write


def _fits_a_cell(text: str, span: Span) -> bool:
    marked = Marked(text, (span,))
    return from_cell(to_cell(marked)) == marked


def _write_json_lines(
    examples: Sequence[Example],
    name: str,
    language: str,
    replies: Replies = NO_REPLIES,
    annotations: Annotations = NO_ANNOTATIONS,
) -> Written:
    spans, lines = dict(annotations.marked), []
    for text, intent in examples:
        entities = [
            {key: field for key, field in span._asdict().items() if field != ""}
            for span in spans.get(text, ())
        ]
        record = {"text": text, "intent": intent, "entities": entities}
        lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    changes = left_out("JSON Lines", "replies", len(replies)) + lost_lists(
        annotations, "JSON Lines"
    )
    return Written("".join(lines).encode(), changes)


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
    "csv": ExportFormat("CSV", ".csv", _table("CSV", write_csv)),
    "xlsx": ExportFormat("Excel workbook", ".xlsx", _table("Excel", write_workbook)),
    "jsonl": ExportFormat("JSON Lines", ".jsonl", _write_json_lines),
    "rasa": ExportFormat("Rasa YAML", ".yml", rasa_writer.write),
    "dialogflow": ExportFormat(
        "Dialogflow ES", ".zip", dialogflow_writer.write, names_language=True
    ),
    "watson": ExportFormat("Watson CSV", ".csv", watson_csv.write),
    "clu": ExportFormat("Azure CLU", ".json", clu_writer.write, names_language=True),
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
    data, changes = FORMATS[to].write(
        examples, path.stem, language or detected, replies, annotations
    )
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
