"""Checks of drafted examples."""

from ...drafting.review import better_intents
from ...examples.example import Example
from ...progress import Report
from ...recipe import Recipe
from .loaded import loaded_encoder


def draft_fits(
    report: Report, device: str, rows: list[Example], examples: list[Example], recipe: Recipe
) -> list[str | None]:
    encoder = loaded_encoder(recipe, device)
    return better_intents(
        rows, examples, recipe.descriptions, lambda texts: encoder.encode(texts, report)
    )
