"""Train an adapter that makes an encoder intent-aware (Sung et al. 2023), from the base encoder."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from safetensors.torch import save_file
from torch.nn.functional import cross_entropy

from core.encoder.adapters import merge_adapter, weights_checksum
from core.encoder.encoder import Encoder, load_encoder
from core.encoder.roles import RoleTagger, pseudo_name
from core.graph.bert import encoder_graph
from core.graph.int8 import ACTIVATION_RANGES, measure_activation_ranges
from core.recipe import MULTILINGUAL, PRESETS
from core.text.sameness import wording

from . import intents as corpus
from .compose import Composer
from .intents import Intent
from .low_rank import LowRankChange
from .provenance import provenance, training_parser

CALIBRATION_TEXTS = 100  # on which the ranges for int8 are measured
TEMPERATURE = 0.05
DESCRIPTION_SHARE = 0.25  # how often the description stands in for the name
# A batch is a few runs of neighbouring intents, which are each other's hard negatives.
RUN_LENGTH, WRITTEN_RUNS, PUBLIC_RUN_LENGTH, CONVERSATION_INTENTS = 14, 3, 6, 3
WRAPPED_SHARE = 0.15  # of the second texts, which get filler around them
NEGATIONS_PER_BATCH, MAX_NEGATION_SIMILARITY = 3, 0.6
FAST, ACCURATE = PRESETS["fast"].encoder, PRESETS["accurate"].encoder


class AdapterRecipe(NamedTuple):
    encoder: str
    top_share: float  # of the layers, which are the ones changed
    rank: int
    steps: int
    learning_rate: float
    kept_share: float  # of the trained change. Kept whole, it would forget too much.


RECIPES = {
    "minilm": AdapterRecipe(FAST, 1.0, 64, 3600, 1e-3, 0.55),
    "mpnet": AdapterRecipe(ACCURATE, 0.5, 48, 430, 8e-4, 0.7),
    "multilingual-minilm": AdapterRecipe(MULTILINGUAL[FAST], 1.0, 48, 950, 1e-3, 0.6),
    "multilingual-mpnet": AdapterRecipe(MULTILINGUAL[ACCURATE], 0.5, 32, 130, 8e-4, 0.7),
}


class TrainingData(NamedTuple):
    sources: list[tuple[list[Intent], int]]  # and how many intents a batch takes from each
    english_texts: list[str]
    pseudo_names: dict[str, str]
    composer: Composer


def draw_intents(sources: list[tuple[list[Intent], int]], random: Random) -> list[Intent]:
    """Draw from each source its number of intents, which stand near one another."""
    drawn = {}
    for source, length in sources:
        start = random.randrange(len(source))
        for offset in random.sample(range(round(1.2 * length)), length):
            intent = source[(start + offset) % len(source)]
            drawn[intent.name] = intent
    return list(drawn.values())


def contrast(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """Return the InfoNCE loss in both directions: each row must pick out its partner."""
    scores = first @ second.T / TEMPERATURE
    partners = torch.arange(len(scores), device=scores.device)
    return (cross_entropy(scores, partners) + cross_entropy(scores.T, partners)) / 2


def batch_loss(encoder: Encoder, data: TrainingData, random: Random) -> torch.Tensor:
    sources, _, pseudo_names, composer = data
    intents = draw_intents(sources, random)
    texts, others = zip(*(random.sample(intent.texts, 2) for intent in intents), strict=True)
    wrapped = [
        composer.wrapped(other) if intent.is_request and random.random() < WRAPPED_SHARE else other
        for intent, other in zip(intents, others, strict=True)
    ]
    names = [
        description if description and random.random() < DESCRIPTION_SHARE else name
        for name, description, *_ in intents
    ]
    named = [row for row, text in enumerate(texts) if text in pseudo_names]
    declined, affirmed = zip(
        *(composer.negation() for _ in range(NEGATIONS_PER_BATCH)), strict=True
    )
    groups = texts, wrapped, names, [pseudo_names[texts[row]] for row in named], declined, affirmed
    with encoder.mixed_precision():
        vectors = encoder.embed(encoder.tokens.split([text for group in groups for text in group]))
    text, other, name, pseudo, no, yes = vectors.split(list(map(len, groups)))
    loss = (contrast(text, name) + contrast(other, name)) / 2 + 2 * contrast(text, other)
    if named:
        loss = loss + contrast(text[named], pseudo)
    too_alike: torch.Tensor = ((no * yes).sum(dim=1) - MAX_NEGATION_SIMILARITY).relu().mean()
    return loss + too_alike


def load_data(recipe: AdapterRecipe, shared: Path, random: Random) -> TrainingData:
    banned = corpus.benchmark_wordings(shared)
    written = corpus.without(banned, corpus.written_intents())
    public = corpus.without(banned, corpus.public_intents(shared))
    sources = [(written, RUN_LENGTH)] * WRITTEN_RUNS
    if is_multilingual := recipe.encoder in MULTILINGUAL.values():
        foreign = corpus.without(banned, corpus.written_intents("languages"))
        sources[1:] = [([intent._replace(is_request=False) for intent in foreign], RUN_LENGTH)] * 2
    small_talk = [intent for intent in written if not intent.is_request]
    sources += [(public, PUBLIC_RUN_LENGTH), (small_talk, CONVERSATION_INTENTS)]
    texts = [text for intent in written + public for text in intent.texts]
    requests = [text for intent in written if intent.is_request for text in intent.texts]
    pseudo_names = {} if is_multilingual else pseudo_names_of(texts[::2], banned)
    return TrainingData(sources, texts, pseudo_names, Composer([requests], random))


def pseudo_names_of(texts: Sequence[str], banned: set[str]) -> dict[str, str]:
    return {
        text: name
        for text, spans in zip(texts, RoleTagger.shipped().spans(texts), strict=True)
        if (name := pseudo_name(text, spans)) and wording(name) not in banned
    }


def train(recipe: AdapterRecipe, data: TrainingData, random: Random) -> LowRankChange:
    encoder = load_encoder(recipe.encoder, intent_aware=False)
    change = LowRankChange(encoder.network, recipe.rank, recipe.top_share)
    change.fit(lambda: batch_loss(encoder, data, random), recipe.steps, recipe.learning_rate)
    return change


def adapter_file(
    recipe: AdapterRecipe, change: LowRankChange, texts: list[str]
) -> tuple[dict[str, torch.Tensor], str]:
    """Return the adapter with the ranges that int8 needs, and its base encoder's checksum."""
    encoder = load_encoder(recipe.encoder, "cpu", intent_aware=False)
    tensors, base = change.stored(recipe.kept_share), weights_checksum(encoder.network)
    merge_adapter(encoder.network, tensors)
    trained, tokens = encoder.without_torch(), encoder.tokens
    assert trained
    samples = tokens.lay_out(tokens.split(Random(0).sample(texts, CALIBRATION_TEXTS)))
    ranges = torch.from_numpy(measure_activation_ranges(encoder_graph(trained.network), samples))
    return tensors | {ACTIVATION_RANGES: ranges.half()}, base


def main() -> None:
    parser = training_parser(__doc__)
    parser.add_argument("adapter", choices=RECIPES)
    parser.add_argument("--steps", type=int)
    options = parser.parse_args()
    recipe, random = RECIPES[options.adapter], Random(0)
    recipe = recipe._replace(steps=options.steps or recipe.steps)
    files = corpus.data_files(options.shared, recipe.encoder in MULTILINGUAL.values())
    metadata = provenance(options, recipe._asdict(), files)
    data = load_data(recipe, options.shared, random)
    tensors, base = adapter_file(recipe, train(recipe, data, random), data.english_texts)
    save_file(tensors, options.output, metadata | {"base": base})


if __name__ == "__main__":
    main()
