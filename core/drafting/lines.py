"""Cut an assistant's answer into lines that are free of its Markdown or JSON."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import regex

from ..formats.tables.grid import DESCRIPTION_NAMES, INTENT_NAMES, TEXT_NAMES, header_key

MAX_DRAFT_LENGTH = 1000
THINKING_TAG = r"(?:think|thinking|thoughts?|reasoning)"
# A server may leave out the opening tag, and an answer that was cut off lacks the closing one.
THINKING = regex.compile(
    rf"(?s)\A.*(?:</{THINKING_TAG}>|\[/THINK\])|(?:<{THINKING_TAG}>|\[THINK\]).*"
)
FENCE = regex.compile(r"(?m)^[ \t]*(?:```|~~~)[\w-]*[ \t]*$")
MARKER = regex.compile(
    r"(?:[-*+–—]\s+|[•◦▪·]\s*|\**\(?\d{1,3}(?:[.):]\**\s+|[.)、．](?=[^\d\s])))+"
)
HEADING = regex.compile(r"#{1,6}\s")
ALL_BOLD = regex.compile(r"(\*\*|__)(?:(?!\1).)+\1:?")
WRAPPED = regex.compile(r"""(["“„«「])([^"“”«»「」]*)["”“»」][,.]?|(['‘*_])(.*)['’*_],?""")
QUOTED_THEN_REMARK = regex.compile(r"""(["“][^"“”]+["”])\s*(?:\(.*\)|[*_]\(.*\)[*_])""")
OPENS_CODE = regex.compile(r"(?:[\[{]|: ?\|-?)$")
NAME_KEYS = (*INTENT_NAMES, "name")
TEXT_KEYS = (*TEXT_NAMES, *DESCRIPTION_NAMES)
KNOWN_KEYS = {*NAME_KEYS, *TEXT_KEYS}


class Line(NamedTuple):
    cells: list[str]  # several only in a table
    is_listed: bool = False  # in a list, a table or a code block, so no mere remark
    heading: str = ""  # how it stands out, if it does: “##”, “**” or “:”
    is_bold: bool = False


def read_lines(answer: str) -> list[Line]:
    lines = []
    for number, block in enumerate(FENCE.split(THINKING.sub("", "\n".join(answer.splitlines())))):
        if (json_lines := _json_document_lines(block)) is not None:
            lines += json_lines
        else:
            for raw in filter(str.strip, block.splitlines()):
                lines += _from_text(raw.strip().lstrip("> "), is_code=number % 2 == 1)
    short = (line for line in lines if sum(map(len, line.cells)) <= MAX_DRAFT_LENGTH)
    return [line for line in short if regex.search(r"[\p{L}\p{So}]", "".join(line.cells))]


def unwrapped(text: str) -> str:
    """Return the text without emphasis, the quotes around it, or unprintable characters."""
    text = " ".join(regex.sub(r"[\p{Cc}\p{Cs}]", " ", regex.sub(r"\*\*|`", "", text)).split())
    if match := QUOTED_THEN_REMARK.fullmatch(text):
        text = match[1]
    for _ in range(2):  # quotes in italics
        if match := WRAPPED.fullmatch(text):
            text = (match[2] or match[4] or "").strip()
    return text.replace("\\_", "_")


def _from_text(raw: str, *, is_code: bool) -> list[Line]:
    if raw.startswith("{") and (json_lines := _json_document_lines(raw.rstrip(","))) is not None:
        return json_lines  # JSON Lines, or a list of objects that was cut off
    if OPENS_CODE.search(raw):
        return []
    marks = raw.split()[0] if HEADING.match(raw) else ""
    raw = raw.removeprefix(marks).strip()
    marker = MARKER.match(raw)
    rest = raw[marker.end() :] if marker else raw
    if "\t" in rest or rest.startswith("|") or " | " in rest:
        cells = regex.split(r"\t|(?<!\\)\|", rest.strip("|"))
        return [Line([unwrapped(cell.replace("\\|", "|")) for cell in cells], True)]
    text = unwrapped(rest)
    heading = marks or ("**" if ALL_BOLD.fullmatch(raw) else ":" * text.endswith((":", "：")))
    return [Line([text], bool(marker) or is_code, heading, bool(ALL_BOLD.fullmatch(rest)))]


def _json_document_lines(text: str) -> list[Line] | None:
    """Return the lines of the one JSON document that a text holds among remarks, or else None."""
    if not (start := regex.search(r"(?m)^[^\S\n]*+(?=[\[{])", text)):
        return None
    try:
        value, end = json.JSONDecoder(strict=False).raw_decode(text, start.end())
        return list(_from_json(value)) if value and "{" not in text[end:] else None
    except (ValueError, RecursionError):
        return None


def _from_json(value: Any, name: str = "") -> Iterator[Line]:
    if isinstance(value, str):
        yield Line([*filter(None, [name]), unwrapped(value)], True)
    elif isinstance(value, list):
        for item in value:
            yield from _from_json(item, name)
    elif isinstance(value, dict):
        fields = {header_key(key): item for key, item in value.items()}
        named = next((fields[key] for key in NAME_KEYS if isinstance(fields.get(key), str)), "")
        texts = [fields[key] for key in TEXT_KEYS if key in fields]
        if named or texts:
            lists = [item for item in value.values() if isinstance(item, list)]
            content = next(iter([*lists, *texts] if named else texts), "")
            yield from _from_json(content, unwrapped(named) or name)
        else:
            for key, item in value.items():
                is_wrapper = header_key(key) in KNOWN_KEYS
                yield from _from_json(item, name if is_wrapper else unwrapped(key))
