"""Make an encoder more intent-aware (Sung et al. 2023), and save the change as its adapter.

A run starts from the shipped adapter, if there is one.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from safetensors import safe_open
from safetensors.torch import load, save_file
from torch.nn.functional import cross_entropy

from core.encoder.adapters import FOLDER, merge_adapter
from core.encoder.cache import CachedEncoder
from core.encoder.encoder import Encoder, load_encoder
from core.encoder.roles import RoleTagger, pseudo_name
from core.graph.bert import encoder_graph
from core.graph.int8 import PEAKS, measure_peaks
from core.recipe import MULTILINGUAL, PRESETS
from core.text.sameness import wording

from . import intents as corpus
from .compose import Composer
from .intents import Intent
from .low_rank import LowRank

RANK = 32
PEAK_SAMPLES = 100
TEMPERATURE, TEACHER_TEMPERATURE = 0.05, 0.07
PSEUDO_NAME_WEIGHT = 1
DESCRIPTION_SHARE = 0.25  # how often the description stands in for the name
# A batch is a few runs of neighbouring intents, which are each other's hard negatives.
RUN_LENGTH, WRITTEN_RUNS, PUBLIC_RUN_LENGTH, CONVERSATION_INTENTS = 14, 3, 6, 3
WRAPPED_SHARE = 0.15  # of the second texts, which get filler around them
DECLINED_PER_BATCH, DECLINED_LIKENESS = 3, 0.6  # a request and its negation may be this alike
FAST, ACCURATE = PRESETS["fast"].encoder, PRESETS["accurate"].encoder


class Plan(NamedTuple):
    encoder: str
    top_share: float  # of the layers, which are the ones changed
    steps: int
    rate: float
    kept: float  # this share of the run's change is added. A run kept whole forgets too much.
    stored_rank: int = RANK
    teaching: float = 0.0  # the weight of agreeing with `accurate` on which texts are alike


PLANS = {
    "minilm": Plan(FAST, 1.0, 1700, 1.2e-3, 0.55, stored_rank=64, teaching=1.0),
    "mpnet": Plan(ACCURATE, 0.5, 300, 8e-4, 0.7, stored_rank=48),
    "multilingual-minilm": Plan(MULTILINGUAL[FAST], 1.0, 450, 1e-3, 0.5, stored_rank=48),
    "multilingual-mpnet": Plan(MULTILINGUAL[ACCURATE], 0.5, 130, 8e-4, 0.7),
}


class Material(NamedTuple):
    sources: list[tuple[list[Intent], int]]  # and how many intents a batch takes from each
    pseudo_names: dict[str, str]
    teacher: dict[str, torch.Tensor]  # its vector for each text, name and description
    composer: Composer


def draw_intents(sources: list[tuple[list[Intent], int]], random: Random) -> list[Intent]:
    """From each source, so many intents that stand near one another."""
    drawn = {}
    for source, length in sources:
        start = random.randrange(len(source))
        for offset in random.sample(range(round(1.2 * length)), length):
            intent = source[(start + offset) % len(source)]
            drawn[intent.name] = intent
    return list(drawn.values())


def contrast(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    """InfoNCE, both ways: each row must pick out its partner."""
    scores = first @ second.T / TEMPERATURE
    partners = torch.arange(len(scores), device=scores.device)
    return (cross_entropy(scores, partners) + cross_entropy(scores.T, partners)) / 2


def disagreement(own: torch.Tensor, teachers: torch.Tensor) -> torch.Tensor:
    """How far each text's likeness to the others is from that which the teacher sees."""
    itself = 1e4 * torch.eye(len(own), device=own.device)
    seen, taught = (one @ one.T / TEACHER_TEMPERATURE - itself for one in (own, teachers))
    return cross_entropy(seen, taught.softmax(dim=1))


def batch_loss(encoder: Encoder, plan: Plan, material: Material, random: Random) -> torch.Tensor:
    sources, pseudo_names, teacher, composer = material
    intents = draw_intents(sources, random)
    texts, others = zip(*(random.sample(intent.texts, 2) for intent in intents), strict=True)
    wrapped = [
        composer.wrapped(other) if intent.is_request and random.random() < WRAPPED_SHARE else other
        for intent, other in zip(intents, others, strict=True)
    ]
    names = [
        one.description if one.description and random.random() < DESCRIPTION_SHARE else one.name
        for one in intents
    ]
    named = [row for row, text in enumerate(texts) if text in pseudo_names]
    declined, affirmed = zip(*(composer.negation() for _ in range(DECLINED_PER_BATCH)), strict=True)
    groups = texts, wrapped, names, [pseudo_names[texts[row]] for row in named], declined, affirmed
    with encoder.mixed_precision():
        vectors = encoder.embed(encoder.tokens.split([text for group in groups for text in group]))
    text, other, name, pseudo, no, yes = vectors.split(list(map(len, groups)))
    loss = (contrast(text, name) + contrast(other, name)) / 2 + 2 * contrast(text, other)
    if named:
        loss = loss + PSEUDO_NAME_WEIGHT * contrast(text[named], pseudo)
    if plan.teaching:
        taught = torch.stack([teacher[one] for one in (*texts, *others, *names)]).to(vectors)
        loss = loss + plan.teaching * disagreement(vectors[: len(taught)], taught)
    too_alike: torch.Tensor = ((no * yes).sum(dim=1) - DECLINED_LIKENESS).relu().mean()
    return loss + too_alike


def sources_for(plan: Plan, shared: Path, banned: set[str]) -> list[tuple[list[Intent], int]]:
    """The model-written English intents come first."""
    written = corpus.without(banned, corpus.written_intents())
    sources = [(written, RUN_LENGTH)] * WRITTEN_RUNS
    if plan.encoder in MULTILINGUAL.values():
        foreign = corpus.without(banned, corpus.written_intents("languages"))
        sources[1:] = [([one._replace(is_request=False) for one in foreign], RUN_LENGTH)] * 2
    return [
        *sources,
        (corpus.without(banned, corpus.public_intents(shared)), PUBLIC_RUN_LENGTH),
        ([intent for intent in written if not intent.is_request], CONVERSATION_INTENTS),
    ]


def pseudo_names_of(texts: Sequence[str], banned: set[str]) -> dict[str, str]:
    return {
        text: name
        for text, spans in zip(texts, RoleTagger.shipped().spans(texts), strict=True)
        if (name := pseudo_name(text, spans)) and wording(name) not in banned
    }


def train_once(plan: Plan, material: Material, random: Random) -> LowRank:
    encoder = load_encoder(plan.encoder, intent_aware=False)
    change = LowRank(encoder.network, RANK, plan.top_share, purpose="intents")
    change.fit(lambda: batch_loss(encoder, plan, material, random), plan.steps, plan.rate)
    return change


def store_peaks(path: Path, plan: Plan, texts: list[str]) -> None:
    """Add what int8 needs to know of the adapted encoder. Training barely changes it."""
    encoder = load_encoder(plan.encoder, "cpu", intent_aware=False)
    merge_adapter(encoder.network, path)
    twin, tokens = encoder.without_torch(), encoder.tokens
    assert twin
    samples = tokens.lay_out(tokens.split(Random(0).sample(texts, PEAK_SAMPLES)))
    peaks = torch.from_numpy(measure_peaks(encoder_graph(twin.network), samples))
    with safe_open(path, "pt") as stored:
        metadata = stored.metadata()
    save_file(load(path.read_bytes()) | {PEAKS: peaks.half()}, path, metadata)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("adapter", choices=PLANS)
    parser.add_argument("--steps", type=int)
    options = parser.parse_args()
    plan, random = PLANS[options.adapter], Random(0)
    plan = plan._replace(steps=options.steps or plan.steps)
    banned = corpus.benchmark_wordings(options.shared)
    sources = sources_for(plan, options.shared, banned)
    written, public = sources[0][0], sources[-2][0]
    texts = [text for intent in written + public for text in intent.texts]
    print(f"{len(written)} + {len(public)} English intents, {len(texts)} texts")
    teacher = {}
    if plan.teaching:
        read = texts + [text for one in written + public for text in (one.name, one.description)]
        vectors = torch.from_numpy(CachedEncoder(load_encoder(ACCURATE)).encode(read))
        teacher = dict(zip(read, vectors, strict=True))
    composer = Composer([[text for one in written if one.is_request for text in one.texts]], random)
    tagged = texts[::2] if plan.encoder in (FAST, ACCURATE) else []
    material = Material(sources, pseudo_names_of(tagged, banned), teacher, composer)
    path = FOLDER / f"intents-{options.adapter}.safetensors"
    train_once(plan, material, random).save(path, corpus.CREDITS, plan.kept, plan.stored_rank)
    store_peaks(path, plan, texts)


if __name__ == "__main__":
    main()
