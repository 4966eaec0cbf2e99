r"""Write spans in a cell as `[words](entity)`, and text that only looks so as `[words]\(entity)`."""

import re

from ..examples.entities import Marked, from_markup, join_pieces, pieces_of, to_markup

_LABEL = r"(?=\((?!\w+://|www\.)[^\s():]{1,100}(?::[^()\n]{1,500})?\))"
_LOOKALIKE = re.compile(rf"(\[[^\[\]\n]{{1,500}}\])(\\{{0,50}}){_LABEL}")


def from_cell(cell: str) -> Marked:
    marked = from_markup(cell)
    if "]\\" not in cell:
        return marked
    return join_pieces(
        (_LOOKALIKE.sub(lambda found: found[1] + found[2][1:], words), entity, value)
        for words, entity, value in pieces_of(*marked)
    )


def to_cell(marked: Marked) -> str:
    escaped = join_pieces(
        (_LOOKALIKE.sub(r"\1\2\\", words), entity, value)
        for words, entity, value in pieces_of(*marked)
    )
    return to_markup(*escaped)
