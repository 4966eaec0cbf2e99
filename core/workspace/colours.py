"""Store each intent's colour, so that no edit changes it."""

from contextlib import suppress

from ..errors import TenshotError
from ..figures.style import ColourNumbers, colour_numbers
from .project import Project


def kept_colours(project: Project, intents: list[str]) -> ColourNumbers:
    """Return the intents' colours. A new name takes one just given up, so a rename keeps its own."""
    stored: ColourNumbers = project.settings().get("colours", {})
    numbers = colour_numbers(intents, stored, preferred=stored.values())
    if numbers != stored:
        with suppress(TenshotError):  # a full disk must not stop a page from being read
            project.change_settings(colours=numbers)
    return numbers
