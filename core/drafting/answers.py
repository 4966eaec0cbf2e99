"""Read the drafts out of whatever an assistant answers."""

from collections.abc import Iterator

import regex

from ..errors import TenshotError
from ..examples.example import OUT_OF_SCOPE, Example, name_as_words
from ..formats.tables.grid import header_key
from .lines import KNOWN_KEYS, NAME_KEYS, TEXT_KEYS, Line, read_lines, unwrapped
from .request import DraftKind, DraftRequest

MAX_ANSWER_LENGTH = 500_000
MAX_NAME_WORDS = 5
SEPARATOR = regex.compile(r"\s*(?:[:：,;(\[]|\s[-–—]\s|[—→]|->|=>)\s*")
REMARK = regex.compile(
    r"(?i)(?:sure|certainly|of course)[,!.]|here(?:['’]s| is| are) (?:\d|a list|some|the|your|ten)"
    r"|let me know if you|would you like|i hope (?:this|these|that) help|feel free to"
    r"|(?:i['’]m sorry|sorry), (?:but )?i can(?:['’]|no)t (?:help|assist)|as an ai\b"
)


def read_answer(answer: str, request: DraftRequest) -> list[Example]:
    """Return the drafts in order. One whose intent the answer leaves unclear has the intent ""."""
    if len(answer) > MAX_ANSWER_LENGTH:
        raise TenshotError(
            f"The answer has more than the limit of {MAX_ANSWER_LENGTH:,} characters; "
            "use a part of it."
        )
    if answer.split() == request.prompt().split():
        raise TenshotError(
            "That is the prompt itself; give it to an assistant, and paste its answer."
        )
    lines = read_lines(answer)
    if request.kind == DraftKind.INTENTS:
        return _read_intents(lines)
    is_refused = request.kind == DraftKind.NEAR_MISSES
    rows = _read_messages(lines, request)
    return [Example(text, OUT_OF_SCOPE if is_refused else intent) for text, intent in rows]


def _read_messages(lines: list[Line], request: DraftRequest) -> Iterator[Example]:
    names = _IntentFinder([*request.intents, OUT_OF_SCOPE])
    default = request.targets[0] if len(request.targets) == 1 else ""
    has_list = any(line.is_listed and not names.heading(line) for line in lines)
    current, heading_style = default, ""
    header: list[str] = []
    for line in lines:
        text = line.cells[0]
        if name := names.heading(line, current):
            current, heading_style, header = name, line.heading, []
        elif _is_header(line.cells, names):
            header = line.cells
        elif len(line.cells) > 1:
            yield from _table_row(line.cells, header, names, current)
        elif line.heading:
            if line.heading == heading_style:  # so not a subheading, but an unknown intent
                current = default
        elif line.is_listed or not (has_list or REMARK.match(text)):
            yield names.labelled(text, needs_label=not current) or Example(text, current)


class _IntentFinder:
    """Finds the project's intents, however an assistant spells them."""

    def __init__(self, intents: list[str]) -> None:
        self._by_key = {_letters(name): name for name in intents} | {name: name for name in intents}

    def find(self, words: str) -> str:
        words = regex.sub(r"(?i)^intent(?: \d+)? ?: ?", "", words)
        return self._by_key.get(words) or self._by_key.get(_letters(words), "")

    def heading(self, line: Line, current: str = "") -> str:
        """Return the intent that a line announces, or ""."""
        if len(line.cells) > 1:
            return ""
        [text] = line.cells
        name = self.find(text) or self.find(regex.sub(r" \([^()]*\):?$", "", text))
        if line.heading:  # such as “Messages for track_order:”
            named = {self.find(word) for word in text.split() if _is_identifier(word)} - {""}
            return name or (named.pop() if len(named) == 1 else "")
        # In a list, “track order” is a terse message and “track_order” is a name.
        is_name = line.is_bold or _is_identifier(text) or regex.match(r"(?i)intent\b", text)
        return name if is_name or not line.is_listed or text == name != current else ""

    def labelled(self, text: str, *, needs_label: bool) -> Example | None:
        """Return the example in a line such as “intent: text” or “text, intent”."""
        cuts = list(SEPARATOR.finditer(text))
        for cut in cuts[:1] + cuts[-1:]:
            before, after = text[: cut.start()], text[cut.end() :]
            for label, words in (before, after), (after.rstrip(")]"), before):
                # Under a heading, an everyday word beside a comma is likelier part of the message.
                is_label = needs_label or _is_identifier(label)
                if is_label and (name := self.find(unwrapped(label))) and unwrapped(words):
                    return Example(unwrapped(words), name)
        return None


def _table_row(
    cells: list[str], header: list[str], names: _IntentFinder, current: str
) -> Iterator[Example]:
    columns = dict(zip(header, cells, strict=False))
    if any(map(names.find, columns)):  # a column for each intent
        for title, cell in columns.items():
            if cell and (name := names.find(title)):
                yield Example(cell, name)
        return
    label = next((cell for title, cell in columns.items() if header_key(title) in NAME_KEYS), "")
    label = label or next((c for c in sorted(cells, key=_is_identifier)[::-1] if names.find(c)), "")
    titled = [cell for title, cell in columns.items() if header_key(title) in TEXT_KEYS]
    others = [cell for cell in cells if cell != label and not cell.isdigit()]
    if text := titled[0] if titled else max(others, key=len, default=""):
        yield Example(text, names.find(label) if label else current)


def _is_header(cells: list[str], names: _IntentFinder) -> bool:
    titles = [header_key(title) for cell in cells for title in cell.split(",")]
    if len(cells) == 1:
        return len(titles) > 1 and KNOWN_KEYS.issuperset(titles)
    worded = [cell for cell in cells if regex.search(r"\p{L}", cell)]
    intents = {names.find(cell) for cell in worded} - {""}
    return len(intents) > 1 or (not intents and not KNOWN_KEYS.isdisjoint(titles))


def _read_intents(lines: list[Line]) -> list[Example]:
    """Return each intent's description and name. The description may be on the line below."""
    has_list = any(line.is_listed for line in lines)
    rows: list[Example] = []
    for line in lines:
        cells = [cell for cell in line.cells if cell and not cell.isdigit()]
        if len(cells) == 1:
            cells = SEPARATOR.split(regex.sub(r"(?i)^(intent|name) ?: ", "", cells[0]), maxsplit=1)
        label, words = unwrapped(cells[0]), unwrapped("".join(cells[1:2]))
        words = words.removesuffix(")") if "(" not in words else words
        if header_key(label) in NAME_KEYS or REMARK.match(line.cells[0]):
            continue
        is_short = len(label.split()) <= MAX_NAME_WORDS * (2 if words and line.is_listed else 1)
        is_item = line.is_listed or not (has_list or line.heading)
        is_name = _is_identifier(label) or (is_short and is_item)
        is_description = header_key(label) in TEXT_KEYS
        if is_name and not is_description and (name := name_as_words(label).replace(" ", "_")):
            rows.append(Example(words, name))
        elif rows and not rows[-1].text and not line.heading:
            rows[-1] = rows[-1]._replace(text=words if is_description else line.cells[0])
    return rows


def _letters(name: str) -> str:
    return str(regex.sub(r"[\W_]+", "", name.casefold())) or name


def _is_identifier(word: str) -> bool:
    return " " not in word and bool(regex.search(r"\w[_./]\w|\p{Ll}\p{Lu}", word))
