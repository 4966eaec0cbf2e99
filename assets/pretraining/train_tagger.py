"""Train the role tagger, and print its span F1 on the tenth of the rows that it never saw."""

import argparse
import json
from pathlib import Path
from random import Random

import torch

from core.encoder.adapters import FOLDER
from core.encoder.encoder import load_encoder
from core.encoder.roles import ROLES, TAGS, RoleSpan, RoleTagger, TaggedWord
from core.recipe import Recipe

from .low_rank import LowRank

CREDIT = "Role labels by Sung et al. 2023 (Apache-2.0), on Schema-Guided Dialogue (CC BY-SA 4.0)"
RANK, STEPS, BATCH_SIZE, RATE = 8, 400, 24, 3e-3


def tag_of(word: TaggedWord, spans: list[RoleSpan]) -> int:
    for role, start, end in spans:
        if start <= word.start < end:
            return TAGS.index(f"{'B' if word.start == start else 'I'}-{role}")
    return 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    lines = (parser.parse_args().shared / "pretraining" / "intent_roles.jsonl").read_bytes()
    labelled = {
        row["text"]: [RoleSpan(**span) for span in row["spans"]]
        for row in map(json.loads, lines.splitlines())
    }
    random = Random(0)
    texts = random.sample(list(labelled), len(labelled))
    held_out, training = texts[: len(texts) // 10], texts[len(texts) // 10 :]

    encoder = load_encoder(Recipe.encoder, intent_aware=False)
    change = LowRank(encoder.network, RANK)
    tagger = RoleTagger(encoder)
    change.tensors |= dict(tagger.output.named_parameters())

    def next_loss() -> torch.Tensor:
        batch = random.sample(training, BATCH_SIZE)
        words, scores = tagger.score_words(batch)
        tags = [
            tag_of(w, labelled[text]) for text, own in zip(batch, words, strict=True) for w in own
        ]
        return torch.nn.functional.cross_entropy(scores, torch.tensor(tags, device=scores.device))

    change.fit(next_loss, STEPS, RATE)
    change.save(FOLDER / "roles-minilm.safetensors", [CREDIT], 1, RANK)

    spans = RoleTagger.shipped().spans(held_out)
    found = {(text, span) for text, own in zip(held_out, spans, strict=True) for span in own}
    true = {(text, span) for text in held_out for span in labelled[text]}
    for role in (*ROLES, None):
        ours, theirs = (
            {one for one in both if role in (one[1].role, None)} for both in (found, true)
        )
        f1 = 200 * len(ours & theirs) / (len(ours) + len(theirs))
        print(f"{role or 'All'}: F1 {f1:.1f} on {len(theirs)} spans")


if __name__ == "__main__":
    main()
