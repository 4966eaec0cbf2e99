"""Sentences and tables as HTML, for the pages and the lessons file alike."""

from collections.abc import Iterable
from html import escape
from itertools import groupby

from ..augment.variant import Variant
from .style import GREY, Colours

LONG_NAME = 20
TAGS = {"kept": "{}", "changed": "<mark>{}</mark>", "removed": "<del>{}</del>"}


def intent_html(name: str, colours: Colours) -> str:
    colour, shown = colours.get(name, GREY), escape(name)
    if len(name) > LONG_NAME:  # it then breaks between its words
        shown = shown.replace("_", "_<wbr>")
    return f'<span class="intent" style="--colour:{colour}"><span>{shown}</span></span>'


def variant_html(variant: Variant) -> str:
    """Return the variant with its new words highlighted and its lost words struck out."""
    stretches = (
        ("".join(piece for piece, _ in pieces), change)
        for change, pieces in groupby(variant.changes(), lambda piece: piece[1])
    )
    words = "".join(
        " " * stretch.startswith(" ") + TAGS[change].format(escape(stretch.strip()))
        for stretch, change in stretches
    )
    return f'<span class="typed">{words.lstrip()}</span>'


def table_html(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Return a table of plain texts, whose cells wrap so that nothing is cut off."""
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(
        f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in rows
    )
    return f'<table class="results"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
