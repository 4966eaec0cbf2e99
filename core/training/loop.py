"""The training loop: pull each intent's vectors together and push the intents apart."""

from collections.abc import Callable, Sequence
from math import sqrt
from time import perf_counter

import numpy as np
import torch

from ..augment.corpus import Corpus
from ..augment.mixemb import blend
from ..model.device import is_out_of_memory, out_of_memory_error
from ..progress import Report, Step
from .curriculum import STAGE_NAMES, STAGES, Group, batches, steps_per_stage
from .loss import triplet_loss
from .recipe import Recipe

Embed = Callable[[list[int]], torch.Tensor]  # positions in the corpus -> their vectors

WARM_UP_SHARE = 0.1
MIN_KEPT_SHARE = 0.55


def run_curriculum(
    corpus: Corpus, recipe: Recipe, embed: Embed, weights: Sequence[torch.Tensor], report: Report
) -> None:
    random = np.random.default_rng(recipe.seed)
    stage_length = steps_per_stage(corpus, recipe)
    total = stage_length * len(STAGES)
    optimizer = torch.optim.AdamW(weights, fused=True)
    # A long run overfits its few examples. It does better with bolder steps, and then a retreat
    # part of the way to the pretrained weights, which still know about everything else.
    kept_share = max(MIN_KEPT_SHARE, recipe.min_steps / total)
    peak_rate = recipe.learning_rate / sqrt(kept_share)
    pretrained = [tensor.detach().clone() for tensor in weights] if kept_share < 1 else []
    room = recipe.batch_size  # how many of a batch's groups fit in memory
    started = perf_counter()

    for stage in STAGES:
        task = f"Stage {stage + 1} of {len(STAGES)}: {STAGE_NAMES[stage]}"
        stage_batches = batches(corpus, stage, recipe, random)
        for step in range(stage * stage_length, (stage + 1) * stage_length):
            groups = next(stage_batches)
            while (loss := _backward(groups[:room], embed, recipe.margin, optimizer)) is None:
                room = min(room, len(groups)) // 2
                if room < 2:
                    raise out_of_memory_error()
            if loss > 0:
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimizer.param_groups[0]["lr"] = peak_rate * _rate_share(step, total)
                optimizer.step()

            done = step + 1
            seconds_left = (perf_counter() - started) / done * (total - done)
            ends_stage = done % stage_length == 0
            report(
                Step(
                    task,
                    done,
                    total,
                    stage=stage,
                    loss=loss,
                    ends_stage=ends_stage,
                    seconds_left=seconds_left,
                )
            )
    optimizer.zero_grad()
    for tensor, start in zip(weights, pretrained, strict=False):
        tensor.detach().lerp_(start, 1 - kept_share)


def batch_vectors(groups: Sequence[Group], embed: Embed) -> tuple[torch.Tensor, torch.Tensor]:
    """Encode each text once, append the mixes, and label each row with its group."""
    texts = [text for group in groups for text in group.texts]
    labels = [label for label, group in enumerate(groups) for _ in group.texts]
    vectors = embed(texts)  # (texts, width)
    if mixes := [mix for group in groups for mix in group.mixes]:
        firsts = [texts.index(mix.first) for mix in mixes]
        seconds = [texts.index(mix.second) for mix in mixes]
        shares = vectors.new_tensor([[mix.weight] for mix in mixes])
        vectors = torch.cat([vectors, blend(vectors[firsts], vectors[seconds], shares)])
        labels += [labels[row] for row in firsts]
    return vectors, torch.tensor(labels, device=vectors.device)


def _backward(
    groups: Sequence[Group], embed: Embed, margin: float, optimizer: torch.optim.Optimizer
) -> float | None:
    """Fill in the gradients and return the loss, or None if the batch does not fit in memory."""
    optimizer.zero_grad()
    try:
        objective, loss = triplet_loss(*batch_vectors(groups, embed), margin)
        if loss.item() > 0:  # with every triplet solved there is no gradient to compute
            torch.autograd.backward(objective)
    except RuntimeError as error:
        if is_out_of_memory(error):
            return None
        raise
    return loss.item()


def _rate_share(step: int, total: int) -> float:
    """Rise linearly to the full learning rate, then fall linearly towards zero."""
    warm_up = max(1, round(WARM_UP_SHARE * total))
    return min((step + 1) / warm_up, (total - step) / max(1, total - warm_up))
