"""Make a preset's encoder intent-aware (Sung et al. 2023), and save the change as an adapter."""

import argparse
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from torch.nn.functional import cross_entropy

from core.encoder.adapters import FOLDER
from core.encoder.encoder import Encoder, load_encoder
from core.encoder.roles import RoleTagger, pseudo_name
from core.recipe import PRESETS
from core.text.sameness import wording

from . import intents as corpus
from .compose import Composer
from .intents import Intent
from .low_rank import LowRank, save_sum

TEMPERATURE = 0.05
PSEUDO_NAME_WEIGHT = 1
DESCRIPTION_SHARE = 0.25  # how often the description stands in for the name
# A batch is a few runs of neighbouring intents, which are each other's hard negatives.
RUN_LENGTH, WRITTEN_RUNS, PUBLIC_RUN_LENGTH, CONVERSATION_INTENTS = 14, 3, 6, 5
WRAPPED_SHARE = 0.15  # of the second texts, which get filler around them
DECLINED_PER_BATCH, DECLINED_LIKENESS = 4, 0.6  # a request and its negation may be this alike


class Plan(NamedTuple):
    name: str
    rank: int
    top_share: float
    steps: tuple[int, ...]  # of each run
    rate: float
    # The adapter is this share of each run's change. One long run, kept whole, forgets too much.
    kept: float


PLANS = {
    "fast": Plan("minilm", 32, 1.0, (1500, 500), 1e-3, 0.4),
    "accurate": Plan("mpnet", 32, 0.5, (130,), 8e-4, 1.0),
}


def draw_intents(runs: list[tuple[list[Intent], int]], random: Random) -> list[Intent]:
    """From each source, so many intents that stand near one another."""
    drawn = {}
    for source, length in runs:
        start = random.randrange(len(source))
        for offset in random.sample(range(round(1.5 * length)), length):
            intent = source[(start + offset) % len(source)]
            drawn[intent.name] = intent
    return list(drawn.values())


def contrast(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """InfoNCE, both ways: each row must pick out its partner."""
    scores = first @ second.T / TEMPERATURE
    partners = torch.arange(len(scores), device=scores.device)
    return (cross_entropy(scores, partners) + cross_entropy(scores.T, partners)) / 2


def batch_loss(
    encoder: Encoder,
    intents: list[Intent],
    pseudo_names: dict[str, str],
    composer: Composer,
    random: Random,
) -> torch.Tensor:
    texts, others = zip(*(random.sample(intent.texts, 2) for intent in intents), strict=True)
    wrapped = [
        composer.wrapped(other) if intent.is_request and random.random() < WRAPPED_SHARE else other
        for intent, other in zip(intents, others, strict=True)
    ]
    names = [
        one.description if one.description and random.random() < DESCRIPTION_SHARE else one.name
        for one in intents
    ]
    named = [row for row, text in enumerate(texts) if text in pseudo_names and row % 2]
    declined, affirmed = zip(*(composer.negation() for _ in range(DECLINED_PER_BATCH)), strict=True)
    groups = texts, wrapped, names, [pseudo_names[texts[row]] for row in named], declined, affirmed
    device = encoder.device
    with torch.autocast(torch.device(device.name).type, torch.bfloat16, device.bfloat16):
        vectors = encoder.embed(encoder.tokens.split([text for group in groups for text in group]))
    text, other, name, pseudo, no, yes = vectors.split(list(map(len, groups)))
    loss = (contrast(text, name) + contrast(other, name)) / 2 + 2 * contrast(text, other)
    loss = loss + PSEUDO_NAME_WEIGHT * contrast(text[named], pseudo)
    too_alike: torch.Tensor = ((no * yes).sum(dim=1) - DECLINED_LIKENESS).relu().mean()
    return loss + too_alike


def train_once(
    preset: str,
    seed: int,
    steps: int,
    written: list[Intent],
    public: list[Intent],
    pseudo_names: dict[str, str],
) -> LowRank:
    plan, random = PLANS[preset], Random(seed)
    moves = [intent for intent in written if not intent.is_request]
    runs = [(written, RUN_LENGTH)] * WRITTEN_RUNS + [
        (public, PUBLIC_RUN_LENGTH),
        (moves, CONVERSATION_INTENTS),
    ]
    composer = Composer([[text for one in written if one.is_request for text in one.texts]], random)
    encoder = load_encoder(PRESETS[preset].encoder, intent_aware=False)
    change = LowRank(encoder.network, plan.rank, plan.top_share, seed)
    change.fit(
        lambda: batch_loss(encoder, draw_intents(runs, random), pseudo_names, composer, random),
        steps,
        plan.rate,
    )
    return change


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("preset", choices=PLANS)
    options = parser.parse_args()
    banned = corpus.benchmark_wordings(options.shared)
    written = corpus.without(banned, corpus.written_intents())
    public = corpus.without(banned, corpus.public_intents(options.shared))
    texts = [text for intent in written + public for text in intent.texts]
    pseudo_names = {
        text: name
        for text, spans in zip(texts, RoleTagger.shipped().spans(texts), strict=True)
        if (name := pseudo_name(text, spans)) and wording(name) not in banned
    }
    print(f"{len(written)} + {len(public)} intents, {len(texts)} texts, {len(pseudo_names)} named")

    plan = PLANS[options.preset]
    changes = [
        train_once(options.preset, seed, steps, written, public, pseudo_names)
        for seed, steps in enumerate(plan.steps)
    ]
    save_sum(changes, plan.kept, FOLDER / f"intents-{plan.name}.safetensors", corpus.CREDITS)


if __name__ == "__main__":
    main()
