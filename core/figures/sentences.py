"""Write sentences, tables and whole pages as HTML, for the app and its files alike."""

from collections.abc import Iterable
from html import escape
from itertools import groupby

from ..assets import ASSETS
from ..augment.variant import Variant
from .style import GREY, Colours

PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'{allowed}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>{body}</body>
</html>
"""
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
    return markup_table("results", headings, (map(escape, row) for row in rows))


def markup_table(css_class: str, headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    """Return a table whose cells are HTML already."""
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table class="{css_class}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def web_page(title: str, body: str, style_files: Iterable[str], allowed: str = "") -> bytes:
    """Return a page that may load nothing. `allowed` adds to its Content-Security-Policy."""
    style = "".join((ASSETS / name).read_text(encoding="utf-8") for name in style_files)
    page = PAGE.format(title=escape(title), body=body, style=style, allowed=allowed)
    return page.encode(errors="replace")
