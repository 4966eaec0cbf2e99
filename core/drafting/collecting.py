"""Get drafts from a connection, or from an answer that was pasted."""

from collections.abc import Sequence
from typing import NamedTuple

from ..errors import TenshotError
from ..examples.example import Example
from ..progress import Progress, Report
from .answers import read_answer
from .connection import Connection
from .request import DraftKind, DraftRequest


class Collected(NamedTuple):
    kind: DraftKind
    rows: list[Example]
    problems: Sequence[str] = ()  # why some drafts are missing


def from_answer(request: DraftRequest, answer: str) -> Collected:
    if rows := read_answer(answer, request):
        return Collected(request.kind, rows)
    raise TenshotError("No drafts were found in that; paste the assistant’s whole answer.")


def from_connection(request: DraftRequest, connection: Connection, report: Report) -> Collected:
    """Send each part's prompt. If the server fails on the way, the drafts so far are kept."""
    parts = request.parts()
    rows: list[Example] = []
    problems = []
    for done, part in enumerate(parts):
        report(Progress("Waiting for the language model", done, len(parts) if parts[1:] else 0))
        try:
            found = read_answer(connection.ask(part.prompt()), part)
        except TenshotError as error:
            if not rows:
                raise
            place = f"“{part.targets[0]}”, prompt {done + 1} of {len(parts)}"
            problems += [f"It stopped at {place}.", str(error)]
            break
        rows += found[: part.count * (2 if part.kind == DraftKind.CONTRAST else 1)]
        if not found:
            problems.append(f"The answer for “{''.join(part.targets[:1])}” held no drafts.")
    if not rows:
        raise TenshotError(
            f"The answer of “{connection.model}” held no drafts; try again, or use another model."
        )
    return Collected(request.kind, rows, problems)
