"""Lay out the map of the examples, and find what is near on a map."""

from ...augment.corpus import build_corpus
from ...augment.variant import Variant
from ...examples.example import Example
from ...maps.layout import AugmentationMap, map_augmentation
from ...maps.nearness import NEIGHBOURS, Pair, closest_pairs
from ...model.prediction import Neighbour, nearest_examples
from ...progress import Progress, Report
from ...recipe import Recipe
from ...workspace.runs import RunModel
from .loaded import loaded_encoder, loaded_model


def augmentation_map(
    report: Report, device: str, shown: list[Example], variants: list[Variant], recipe: Recipe
) -> AugmentationMap:
    corpus = build_corpus(shown, variants, recipe)
    vectors = loaded_encoder(recipe, device).encode(corpus.readable, report)
    report(Progress(f"Laying out {len(vectors):,} points"))
    return map_augmentation(corpus, vectors)


def closest_pairs_of_run(report: Report, device: str, run: RunModel) -> list[Pair]:
    report(Progress("Opening the model"))
    model = loaded_model(run, device)
    return closest_pairs(model.vectors, [example.intent for example in model.examples])


def nearest_before_training(
    report: Report, device: str, drawn: list[Example], recipe: Recipe, message: str
) -> list[Neighbour]:
    vectors = loaded_encoder(recipe, device).encode([*(row.text for row in drawn), message], report)
    return nearest_examples(drawn, vectors[:-1], vectors[-1], NEIGHBOURS)


def nearest_in_run(
    report: Report, device: str, drawn: list[Example], run: RunModel, message: str
) -> list[Neighbour]:
    model, on_map = loaded_model(run, device), set(drawn)
    ranked = model.nearest(message, len(model.learned))
    return [row for row in ranked if (row.text, row.intent) in on_map][:NEIGHBOURS]
