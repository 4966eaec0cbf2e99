"""The triplet loss on cosine distance."""

import torch
from torch.nn.functional import normalize, relu


def triplet_loss(
    vectors: torch.Tensor, labels: torch.Tensor, margin: float
) -> tuple[torch.Tensor, torch.Tensor]:
    """max(0, d(anchor, positive) − d(anchor, negative) + margin), over every triplet in the batch.

    Returns two means. The first, over triplets that are still wrong, is the one to descend: it
    keeps its strength as most triplets get solved. The second, over all of them, is the one to plot.
    """
    vectors = normalize(vectors)
    distance = 1 - vectors @ vectors.T  # (n, n)
    same = labels[:, None] == labels[None, :]
    positive = same & ~torch.eye(len(labels), dtype=torch.bool, device=same.device)
    triplet = positive[:, :, None] & ~same[:, None, :]  # (anchor, positive, negative)
    losses = relu(distance[:, :, None] - distance[:, None, :] + margin) * triplet
    total = losses.sum()
    return total / (losses > 0).sum().clamp(min=1), total.detach() / triplet.sum().clamp(min=1)
