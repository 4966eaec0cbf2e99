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
from .intents import Intent
from .low_rank import LowRank

TEMPERATURE = 0.05
PSEUDO_NAME_WEIGHT = 2
DESCRIPTION_SHARE = 0.25  # how often the description stands in for the name
# A batch is a few runs of neighbouring intents, which are each other's hard negatives.
RUN_LENGTH, WRITTEN_RUNS, PUBLIC_RUNS = 12, 3, 1


class Plan(NamedTuple):
    name: str
    rank: int
    top_share: float
    steps: int
    rate: float


PLANS = {"fast": Plan("minilm", 32, 1.0, 400, 1e-3), "accurate": Plan("mpnet", 32, 0.5, 130, 8e-4)}


def draw_intents(written: list[Intent], public: list[Intent], random: Random) -> list[Intent]:
    drawn = {}
    for source in [written] * WRITTEN_RUNS + [public] * PUBLIC_RUNS:
        start = random.randrange(len(source))
        for offset in random.sample(range(2 * RUN_LENGTH), RUN_LENGTH):
            intent = source[(start + offset) % len(source)]
            drawn[intent.name] = intent
    return list(drawn.values())


def contrast(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """InfoNCE, both ways: each row must pick out its partner."""
    scores = first @ second.T / TEMPERATURE
    partners = torch.arange(len(scores), device=scores.device)
    return (cross_entropy(scores, partners) + cross_entropy(scores.T, partners)) / 2


def batch_loss(
    encoder: Encoder, intents: list[Intent], pseudo_names: dict[str, str], random: Random
) -> torch.Tensor:
    texts, others = zip(*(random.sample(intent.texts, 2) for intent in intents), strict=True)
    names = [
        description if description and random.random() < DESCRIPTION_SHARE else name
        for name, description, _ in intents
    ]
    named = [row for row, text in enumerate(texts) if text in pseudo_names]
    everything = [*texts, *others, *names, *(pseudo_names[texts[row]] for row in named)]
    vectors = encoder.embed(encoder.tokens.split(everything))
    text, other, name, pseudo = vectors.split([len(texts)] * 3 + [len(named)])
    with_name = (contrast(text, name) + contrast(other, name)) / 2
    return with_name + contrast(text, other) + PSEUDO_NAME_WEIGHT * contrast(text[named], pseudo)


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

    plan, random = PLANS[options.preset], Random(0)
    encoder = load_encoder(PRESETS[options.preset].encoder, intent_aware=False)
    change = LowRank(encoder.network, plan.rank, plan.top_share)
    change.fit(
        lambda: batch_loss(encoder, draw_intents(written, public, random), pseudo_names, random),
        plan.steps,
        plan.rate,
    )
    change.save(FOLDER / f"intents-{plan.name}.safetensors", corpus.CREDITS)


if __name__ == "__main__":
    main()
