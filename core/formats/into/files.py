"""Write a user's changes into a copy of a platform's file, for the page, the command and Python."""

import io
import os
import shutil
import warnings
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from ...disk import disk_errors, staging, write_whole
from ...errors import TenshotError
from ...examples.example import Example
from ..bundle import Bundle, is_zip, open_zip, unzip
from ..files import read_bytes, read_file
from ..reading import Original, ReadingWarning
from ..writing import FORMATS
from . import editing
from .bot import Bot
from .clu import Clu
from .comparison import compare
from .content import Baseline, Content
from .dialogflow import Dialogflow
from .dialogflow_cx import DialogflowCx
from .editing import BotChange, Editor
from .intents_json import IntentsJson
from .notes import Notes, quote_all
from .rasa import Rasa
from .watson import Watson

BOTS: dict[str, type[Bot]] = {
    "Rasa YAML": Rasa,
    "Dialogflow ES": Dialogflow,
    "Dialogflow CX": DialogflowCx,
    "Watson JSON": Watson,
    "Azure CLU": Clu,
    "intents.json": IntentsJson,
}
SUMMARY_WORDS = {
    editing.NEW_INTENT: ("intent", "intents", "added"),
    editing.RENAMED: ("intent", "intents", "renamed"),
    editing.MERGED: ("intent", "intents", "merged into another"),
    editing.DELETED: ("intent", "intents", "deleted"),
    editing.REMOVED: ("example", "examples", "removed"),
    editing.MOVED: ("example", "examples", "moved"),
    editing.REWORDED: ("example", "examples", "reworded"),
    editing.MARKED: ("example", "examples", "marked differently"),
    editing.ADDED: ("example", "examples", "added"),
    editing.REPLY: ("reply", "replies", "changed"),
    editing.VALUE: ("listed value", "listed values", "added"),
}


class Updated(NamedTuple):
    data: bytes
    changes: list[BotChange]  # in the order of SUMMARY_WORDS
    warnings: list[str]  # what is lost, was not written, or is left for the user to do

    @property
    def summary(self) -> str:
        counts = Counter(change.kind for change in self.changes)
        parts = [
            f"{counts[kind]:,} {singular if counts[kind] == 1 else plural} {done}"
            for kind, (singular, plural, done) in SUMMARY_WORDS.items()
            if counts[kind]
        ]
        return f"{', '.join(parts)}." if parts else "Nothing in the file changes."


def write_into(
    original: Original, baseline: Baseline, content: Content, languages: Collection[str] = ()
) -> Updated:
    """Return a copy of the original, with what differs between the baseline and the content.

    Only examples in `languages` change; by default, in those of the baseline's examples.
    """
    reading = read_bytes(original.data, original.name)
    reading.encoding = None  # it holds a title by now, and each file’s is detected again
    files = unzip(original.data) if is_zip(original.data) else {original.name: original.data}
    try:
        bot = BOTS[original.format](files, reading, Notes())
        editor = Editor(bot, baseline, content, languages)
        editor.run()
        edited = bot.edited_files()
    except (AttributeError, LookupError, TypeError) as error:  # in a part that no import reads
        raise _cannot_write(original, "a part is missing or of the wrong kind") from error
    data = original.data
    if edited != files:
        if guessed := [n for n in files if edited.get(n) != files[n] and not _is_unicode(files[n])]:
            raise _cannot_write(original, f"{quote_all(guessed)} is not in UTF-8")
        data = _rezipped(data, files, edited) if is_zip(data) else edited[original.name]
        _check_reads_back(original._replace(data=data), editor.expected)
    changes = sorted(editor.changes, key=lambda change: list(SUMMARY_WORDS).index(change.kind))
    return Updated(data, changes, bot.notes.sentences)


def write_file_into(
    content: Content,
    source: Path,
    output: Path,
    *,
    add_only: bool = False,
    replace: bool = False,
    passed_over: Collection[Example] = (),
) -> Updated:
    """Write a copy of `source`. If the content lacks a part of it, one of the two flags is needed."""
    with warnings.catch_warnings(action="ignore", category=ReadingWarning):  # what is skipped stays
        reading = read_file(source)
    if reading.original is None or reading.format not in BOTS:
        raise TenshotError(
            f"“{source}” was read as {reading.format}, which cannot be written into; "
            f"choose an export of {', '.join(BOTS)}."
        )
    original = reading.original
    is_folder = source.is_dir() and is_zip(original.data) and output.suffix.lower() != ".zip"
    with disk_errors(f"“{output}” cannot be written", "check the path"):
        _check_output(output, source, "" if is_folder else Path(original.name).suffix)
        baseline, content, languages, notes = compare(
            reading, content, add_only=add_only, replace=replace, passed_over=passed_over
        )
        updated = write_into(original, baseline, content, languages)
        if is_folder:
            _copy_folder(source, output, unzip(original.data), unzip(updated.data))
        else:
            write_whole(output, updated.data)
    if source.is_dir() and not is_folder:
        notes.append("The copy has only the folder’s YAML, JSON and Markdown files.")
    return updated._replace(warnings=[*updated.warnings, *notes])


def _check_output(output: Path, source: Path, suffix: str) -> None:
    """Refuse a place in the original, and a name that promises another format than `suffix`."""
    places = [output, *output.resolve().parents]
    if any(place.exists() and place.samefile(source) for place in places):
        raise TenshotError(
            f"The output would overwrite or be inside “{source}”; choose a place outside it."
        )
    given, needed = (end.lower().replace(".yaml", ".yml") for end in (output.suffix, suffix))
    if given != needed and (needed or given in {kind.suffix for kind in FORMATS.values()}):
        remedy = f"end its name in {suffix}" if suffix else "name a new folder, or a .zip"
        raise TenshotError(
            f"The copy keeps the format of “{source}”, so it cannot be “{output.name}”; {remedy}."
        )


def _check_reads_back(result: Original, expected: set[Example]) -> None:
    """Read the result back, so that no slip in editing it reaches a live bot."""
    if not expected:
        raise TenshotError(f"No examples would be left in “{result.name}”; add some first.")
    try:
        found = set(read_bytes(result.data, result.name).examples)
    except TenshotError as error:
        raise _cannot_write(result, "the copy could not be read back") from error
    if missing := sorted(example.text for example in expected - found):
        raise _cannot_write(result, f"the copy would lack {quote_all(missing)}")


def _is_unicode(data: bytes) -> bool:
    """Return whether it is UTF-8 or UTF-16. A wrong guess at another would garble unedited texts."""
    is_utf16 = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    return is_utf16 or data.decode(errors="ignore").encode() == data


def _cannot_write(original: Original, cause: str) -> TenshotError:
    return TenshotError(
        f"The changes cannot be written safely into “{original.name}”, as {cause}; "
        "export the examples as a new file instead."
    )


def _rezipped(data: bytes, files: Bundle, edited: Bundle) -> bytes:
    """Return the edited zip. Its members keep their order, and those that no reader sees stay."""
    source, buffer, waiting = open_zip(io.BytesIO(data)), io.BytesIO(), dict(edited)
    folders = {name[: at + 1] for name in edited for at, char in enumerate(name) if char == "/"}
    with ZipFile(buffer, "w", ZIP_DEFLATED) as target:
        for member in source.infolist():
            name = member.filename.replace("\\", "/")
            if name in waiting:
                target.writestr(member, waiting.pop(name))
            elif member.is_dir() and name not in folders and any(n.startswith(name) for n in files):
                continue  # the folder of an intent that is gone
            elif name not in files:
                target.writestr(member, source.read(member))
        for name, content in waiting.items():
            target.writestr(name, content)
    return buffer.getvalue()


def _copy_folder(source: Path, output: Path, files: Bundle, edited: Bundle) -> None:
    if output.exists():
        raise TenshotError(f"“{output}” is there already; name a new folder.")
    stale = {source / name for name in files if edited.get(name) != files[name]}
    with staging(output.parent) as scratch:
        copy = scratch / output.name
        shutil.copytree(
            source,
            copy,
            symlinks=True,
            ignore=lambda folder, names: [name for name in names if Path(folder, name) in stale],
        )
        for name, content in edited.items():
            if content != files.get(name):
                (copy / name).parent.mkdir(parents=True, exist_ok=True)
                (copy / name).write_bytes(content)
        for name in files.keys() - edited.keys():
            with suppress(OSError):  # it goes up until a folder is not empty
                os.removedirs((copy / name).parent)
        copy.rename(output)  # in one step, with its links and empty folders
