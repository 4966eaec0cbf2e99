"""Train the role tagger, and print its span F1 on the tenth of the rows that it never saw."""

import json
from random import Random

import torch
from safetensors.torch import save_file

from core.encoder.adapters import weights_checksum
from core.encoder.encoder import load_encoder
from core.encoder.roles import ROLES, TAGS, RoleSpan, RoleTagger, TaggedWord
from core.recipe import Recipe

from .low_rank import LowRankChange
from .provenance import provenance, training_parser

RANK, STEPS, BATCH_SIZE, LEARNING_RATE = 8, 400, 24, 3e-3


def tag_of(word: TaggedWord, spans: list[RoleSpan]) -> int:
    for role, start, end in spans:
        if start <= word.start < end:
            return TAGS.index(f"{'B' if word.start == start else 'I'}-{role}")
    return 0


def main() -> None:
    options = training_parser(__doc__).parse_args()
    file = options.shared / "pretraining" / "intent_roles.jsonl"
    recipe = {"rank": RANK, "steps": STEPS, "learning_rate": LEARNING_RATE}
    metadata = provenance(options, recipe, [file])
    labelled = {
        row["text"]: [RoleSpan(**span) for span in row["spans"]]
        for row in map(json.loads, file.read_bytes().splitlines())
    }
    random = Random(0)
    texts = random.sample(list(labelled), len(labelled))
    held_out, training = texts[: len(texts) // 10], texts[len(texts) // 10 :]

    encoder = load_encoder(Recipe.encoder, intent_aware=False)
    change, tagger = LowRankChange(encoder.network, RANK), RoleTagger(encoder)

    def next_loss() -> torch.Tensor:
        batch = random.sample(training, BATCH_SIZE)
        words, scores = tagger.score_words(batch)
        tagged = zip(batch, words, strict=True)
        tags = [tag_of(word, labelled[text]) for text, sentence in tagged for word in sentence]
        return torch.nn.functional.cross_entropy(scores, torch.tensor(tags, device=scores.device))

    change.fit(next_loss, STEPS, LEARNING_RATE, tagger.output.parameters())
    output = {name: tensor.half().cpu() for name, tensor in tagger.output.state_dict().items()}
    metadata["base"] = weights_checksum(encoder.network)
    save_file(change.stored() | output, options.output, metadata)

    answers = zip(held_out, tagger.spans(held_out), strict=True)
    found = {(text, span) for text, spans in answers for span in spans}
    true = {(text, span) for text in held_out for span in labelled[text]}
    for role in (*ROLES, None):
        ours, theirs = (
            {(text, span) for text, span in side if role in (span.role, None)}
            for side in (found, true)
        )
        f1 = 200 * len(ours & theirs) / (len(ours) + len(theirs))
        print(f"{role or 'All'}: F1 {f1:.1f} on {len(theirs)} spans")


if __name__ == "__main__":
    main()
