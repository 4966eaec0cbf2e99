"""Read any file or pasted text. The pages, the commands and the Python API all come here."""

import re
import warnings
from dataclasses import replace
from os import PathLike
from pathlib import Path, PurePath

from ..errors import TenshotError
from ..examples.example import Example
from ..examples.limits import MAX_FILE_BYTES, check_counts, check_size
from .bundle import Bundle, is_gzip, is_zip, read_folder, untar, unzip, zip_files
from .decoding import Warn, decode, lines_of
from .documents import NotJsonError, parse_json, parse_yaml
from .platforms.registry import (
    PLATFORMS,
    read_platform_bundle,
    read_platform_json,
    read_platform_markdown,
    read_platform_yaml,
)
from .reading import SHOWN, AmbiguousFileError, Original, Reading, ReadingWarning, ReadOptions
from .tables.delimited import read_delimited
from .tables.fasttext import is_fasttext, read_fasttext
from .tables.parquet import is_parquet, read_parquet
from .tables.records import read_records
from .tables.two_requests import leave_out_two_requests
from .tables.workbook import is_workbook, read_workbook
from .typed_lines import are_typed_lines, read_typed_lines

NO_OPTIONS = ReadOptions()
PASTED_HEADER = re.compile(r"\s*(text *[,;|\t] *intent|intent *[,;|\t] *text)\s", re.IGNORECASE)
STRUCTURED_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".yml", ".yaml")
OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"


def read_file(
    path: str | PathLike[str], options: ReadOptions = NO_OPTIONS, *, labelled: bool = True
) -> Reading:
    """Read a file, or a folder of a platform's files. Warns of what was left out or is in doubt."""
    reading = _read_path(Path(path), options, labelled)
    skipped = reading.skipped if labelled else []
    sentences = reading.first_warnings
    sentences += [f"Skipped “{what[:60]}” ({place}). {why}" for place, what, why in skipped[:SHOWN]]
    if more := len(skipped[SHOWN:]):
        sentences.append(f"Skipped {more} more; tenshot convert --json lists them all.")
    for sentence in sentences:
        warnings.warn(sentence, ReadingWarning, stacklevel=3)
    return reading


def _read_path(path: Path, options: ReadOptions, labelled: bool) -> Reading:
    try:
        if path.is_dir():
            return _read_bundle(read_folder(path), f"{path.resolve().name}.zip", options, labelled)
        check_size(path.stat().st_size)
        with path.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)  # a pipe has no size to check
    except OSError as error:
        raise TenshotError(
            f"“{path}” cannot be read ({error.strerror}); check the path."
        ) from error
    return read_bytes(data, path.name, options, labelled=labelled)


def read_bytes(
    data: bytes, name: str, options: ReadOptions = NO_OPTIONS, *, labelled: bool = True
) -> Reading:
    """Read examples or, if not `labelled`, texts that may come without intents."""
    check_size(len(data))
    if data.startswith(OLD_OFFICE_MARK):
        raise TenshotError(
            "The file is an old .xls workbook or has a password; save it as a plain .xlsx or as CSV."
        )
    if is_parquet(data):
        return _checked(read_parquet(data, options, labelled), options, labelled)
    if is_gzip(data):
        return _read_bundle(untar(data), f"{PurePath(name).stem}.zip", options, labelled)
    if is_zip(data):
        files = unzip(data)
        if not is_workbook(files):
            return _read_bundle(files, name, options, labelled, data)
        return _checked(read_workbook(data, files, options, labelled), options, labelled)
    doubts: list[str] = []
    text, encoding = decode(data, name, doubts.append, options.encoding)
    reading = _read_text(text, name, options, labelled, doubts.append)
    reading.encoding, reading.warnings = encoding, doubts + reading.warnings
    if reading.format in PLATFORMS:
        reading.original = Original(reading.format, name, data)
    return _checked(reading, options, labelled)


def read_pasted(text: str, intent: str = "", *, test_set: bool = False) -> Reading:
    """Read typed lines, cells from a spreadsheet, or texts that all have one `intent`."""
    options = ReadOptions(test_set=test_set)
    try:
        if intent.strip() or are_typed_lines(text):
            reading = read_typed_lines(text, intent)
        else:
            reading = _read_pasted_cells(text, options)
    except AmbiguousFileError as error:  # the box for pasting has no options to answer with
        raise TenshotError(
            f"{error.cause}; paste the lines under a first row that says “text” and “intent”, "
            "in the order that they have."
        ) from error
    return _checked(reading, options, labelled=True)


def _read_pasted_cells(text: str, options: ReadOptions) -> Reading:
    try:
        return read_delimited(text, options, labelled=True)
    except AmbiguousFileError:
        if not PASTED_HEADER.match(text):
            raise
        settled = replace(options, intent_column="intent", cell_lines="keep")
        return read_delimited(text, settled, labelled=True)


def _read_text(text: str, name: str, options: ReadOptions, labelled: bool, warn: Warn) -> Reading:
    suffix = PurePath(name).suffix.lower()
    if not text or text.isspace():
        raise TenshotError("The file is empty; add one row per example, with a text and an intent.")
    if suffix not in STRUCTURED_SUFFIXES and is_fasttext(text):
        return read_fasttext(text, labelled and not options.test_set)
    if suffix == ".txt" and not labelled:
        return _read_lines(text)
    if suffix not in STRUCTURED_SUFFIXES and (reading := read_platform_markdown(text)):
        return reading
    if suffix in (".md", ".markdown"):
        text = _markdown_table(text)
    if suffix in (".yml", ".yaml") or re.search(r"(?m)^(nlu|beginDialog):\s*$", text[:2000]):
        documents = parse_yaml(text, name, warn)
        table = documents[0] if len(documents) == 1 else documents
        return read_platform_yaml(documents, name) or read_records(table, "YAML", options, labelled)
    is_json = suffix in (".json", ".jsonl", ".ndjson")
    if is_json or re.match(r"\s*[\[{]", text):
        try:
            return _read_json(text, name, options, labelled)
        except NotJsonError:
            if is_json:  # otherwise it is a table whose first text starts with a bracket
                raise
    return read_delimited(text, options, labelled)


def _markdown_table(text: str) -> str:
    """Return the table's rows separated by tabs, with every other line left empty."""
    lines = [line.strip() for line in lines_of(text)]
    rows = [line if line.startswith("|") and line.strip("|-: ") else "" for line in lines]
    if not any(rows):
        raise TenshotError(
            "The Markdown file has neither a table nor Rasa's “## intent:” headings; "
            "choose the file with the examples, which in Rasa is usually data/nlu.md."
        )
    return "\n".join(re.sub(r"(?<!\\)\|", "\t", row[1:]).replace("\\|", "|") for row in rows)


def _read_json(text: str, name: str, options: ReadOptions, labelled: bool) -> Reading:
    if re.match(r"\s*(\{.*\}|\[.*\])[ \t]*[\r\n]\s*[\[{]", text[:100_000]):
        # One array with a record on each of the same lines, so that errors name the right one.
        joined = re.sub(r"(?<=[}\]])(?=[ \t]*[\r\n])", ",", text.rstrip())
        return read_records(parse_json(f"[{joined}]", name), "JSON Lines", options, labelled)
    document = parse_json(text, name)
    return read_platform_json(document) or read_records(document, "JSON", options, labelled)


def _read_lines(text: str) -> Reading:
    """Read a message from each line. Blank lines stay, so that answers line up with the file."""
    check_counts(text.count("\n"))
    rows = [Example(line.strip(), "") for line in lines_of(text)]
    return Reading("Text, one per line", rows=rows, languages=[""] * len(rows))


def _read_bundle(
    files: Bundle, name: str, options: ReadOptions, labelled: bool, zipped: bytes | None = None
) -> Reading:
    if reading := read_platform_bundle(files, options.encoding):
        reading.original = Original(reading.format, name, zipped or zip_files(files))
        return _checked(reading, options, labelled)
    [only, *others] = list(files) or [""]
    if only.endswith(".json") and not others and files[only].startswith(b"{"):  # as Lex V1 exports
        return read_bytes(files[only], PurePath(only).name, options, labelled=labelled)
    raise TenshotError(
        "There is no Rasa, Dialogflow, Lex, Alexa, Botpress or Copilot Studio export in it; "
        "if it holds a table of examples, choose that file itself."
    )


def _checked(reading: Reading, options: ReadOptions, labelled: bool) -> Reading:
    """Return the reading without rows of several requests, or refuse it if it has no examples."""
    if labelled and not options.test_set and reading.format not in PLATFORMS:
        leave_out_two_requests(reading)
    check_counts(len(reading.rows), len({row.intent for row in reading.rows} - {""}))
    if labelled and reading.descriptions:
        return reading
    if not reading.rows:
        first = reading.skipped[0] if reading.skipped else None
        why = f" ({first.place}: {first.reason.rstrip('.')})" if first else ""
        raise TenshotError(
            f"The file was read as {reading.format} but has no examples{why}; choose one that has."
        )
    if labelled and not reading.examples:
        raise TenshotError(
            "The file has texts but no intent column; add one, under a header named “intent”. "
            "If it is a log of messages, add it on Improve, or use tenshot discover."
        )
    return reading
