"""Show users' text as typed. Streamlit would read it as Markdown, so it goes out as escaped HTML."""

import re
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import streamlit as st

from core.examples.entities import Span, pieces_of
from core.figures.sentences import intent_html
from core.figures.style import GREY, Colours, text_width, wrapped
from core.model.prediction import Entity, Neighbour
from core.workspace.runs import Run


def as_markdown(message: str) -> str:
    """Escape a message for a widget that takes only Markdown. Users' text is in “quotes”."""

    def literal(part: str) -> str:
        if (
            part.startswith("“")
            and part.endswith("”")
            and not re.fullmatch(r"“([\w ,%’+]|\b-\b)*”", part)
        ):
            # Only a code span is safe from emoji codes, arrows and links.
            fence = "`" * (1 + max(map(len, re.findall("`+", part)), default=0))
            return f"{fence} {part[1:-1]} {fence}"
        return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", part)

    return "".join(map(literal, re.split("(“.*?”)", " ".join(message.split()))))


def as_name(name: str) -> str:
    """Return a user's name for something, escaped to be a widget's whole label."""
    if re.fullmatch(r"[^\W_]+([_ ][^\W_]+)*", name):
        return name
    return as_markdown(f"“{name.replace('”', chr(34))}”")


def error(message: str) -> None:
    st.error(as_markdown(message), icon=":material/error:")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def excerpt(content: str, length: int = 60) -> str:
    """Return the start of a user's text in “quotes”, for one of our messages."""
    content = content.strip().replace("“", '"').replace("”", '"')
    if len(content) > length:
        content = re.sub(r"(?<=\S)\s+\S{0,12}$", "", content[:length])[: length - 1] + "…"
    return f"“{content}”"


def shortened(name: str) -> str:
    """Return a long name without its middle, as names often differ only at their ends."""
    return wrapped(name, 36, 1)[0]


def percent(share: float) -> str:
    """Return a share as a percentage that is never rounded to 0% or 100%."""
    return ">99%" if share >= 0.995 else "<1%" if share < 0.005 else f"{share:.0%}"


def megabytes(runs: Iterable[Run]) -> str:
    return f"{sum(run.disk_bytes() for run in runs) / 1e6:,.0f} MB"


def trained_models(runs: list[Run]) -> str:
    return f"{counted(len(runs), 'trained model')} ({megabytes(runs)})"


def file_name(name: str, suffix: str) -> str:
    return (re.sub(r"[^\w-]+", "_", name).strip("_") or "project") + suffix


def typed(content: str) -> str:
    return f'<span class="typed">{escape(content)}</span>'


def marked(
    content: str, spans: Iterable[Span | Entity], between: Callable[[str], str] = escape
) -> str:
    """Return a text as HTML with its entities highlighted. `between` renders the rest."""
    drawn = (
        f'<span class="entity">{escape(words)}<small>{escape(_entity_label(words, entity, value))}'
        "</small></span>"
        if entity
        else between(words)
        for words, entity, value in _pieces(content, spans)
    )
    return f'<span class="typed">{"".join(drawn)}</span>'


def entity_cell(content: str, spans: Iterable[Span | Entity]) -> str:
    """Return a text's entities for a table, such as “size: large, drink: latte”."""
    pieces = _pieces(content, spans)
    return ", ".join(f"{entity}: {value or words}" for words, entity, value in pieces if entity)


def _pieces(content: str, spans: Iterable[Span | Entity]) -> list[tuple[str, str, str]]:
    return pieces_of(content, [span if isinstance(span, Span) else span.span for span in spans])


def _entity_label(words: str, entity: str, value: str) -> str:
    return entity if value in ("", words) else f"{entity} = {value}"


intent = intent_html


def bars(rows: Iterable[tuple[str, float, str]], colours: Colours) -> None:
    """Show a bar for each row, which has an intent, how full its bar is, and a figure to print."""
    drawn = (
        f'<div class="bar">{intent(name, colours)}<span>{escape(figure)}</span>'
        f'<i style="--colour:{colours.get(name, GREY)};--share:{min(share, 1):.1%}"></i></div>'
        for name, share, figure in rows
    )
    st.html(f'<div class="bars">{"".join(drawn)}</div>')


def stage(title: str, caption: str, colour: str, *, is_dimmed: bool = False) -> str:
    return (
        f'<div class="stage {"waiting" * is_dimmed}" style="--colour:{colour}">'
        f"<b>{title}</b><div>{caption}</div></div>"
    )


def name_width(names: Iterable[object], least: int = 150) -> int:
    """Return the pixels that a table's column needs to show these names to their ends."""
    return max(least, min(600, 24 + 7 * max((text_width(str(name)) for name in names), default=0)))


def share_column(title: str, width: int | None = None) -> Any:
    return st.column_config.ProgressColumn(
        title, width=width, min_value=0, max_value=1, format="percent", color="violet"
    )


def lines(rows: Iterable[str]) -> None:
    st.html(f'<div class="lines">{"".join(f"<div>{row}</div>" for row in rows)}</div>')


def neighbours(nearest: Iterable[Neighbour], colours: Colours) -> None:
    lines(
        f'<div class="pair">{typed(row.text)}<span class="faint">{max(0, row.similarity):.0%} alike</span>'
        f'</div><div class="faint">{intent(row.intent, colours)}</div>'
        for row in nearest
    )
