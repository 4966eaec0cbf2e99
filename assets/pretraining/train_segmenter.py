"""Train the tagger that cuts a message into requests, declined requests and filler."""

import json
import re
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.numpy import save_file
from torch.nn import functional
from tqdm import trange

from core.encoder.encoder import load_encoder
from core.recipe import Recipe
from core.text import segments
from core.text.sameness import wording
from core.text.segments import NEGATOR, STARTS, WORD, neighbour_counts, score_words, word_key

from . import intents as corpus
from .compose import Composer, Part, read_lines
from .provenance import provenance, training_parser

COMMON_WORDS, WORD_WIDTH, WIDTH = 14_000, 80, 112
MIN_USES_TO_TUNE = 12  # a rarer word keeps the encoder's vector, as the words never trained on do
STEPS, BATCH_SIZE, RATE = 6000, 48, 4e-3
DROPOUT, UNKNOWN_SHARE = 0.1, 0.06
REPLIES = (
    *("greeting", "how are you", "i am fine", "yes", "thats correct", "acknowledge", "no"),
    *("nothing else", "no problem", "thanks", "thanks thats all", "goodbye", "same to you"),
    *("apology", "praise", "name sentence", "laughter"),
)
# Such a text is not a request from end to end, or may be a declined one.
MIXED = re.compile(
    r"(?i)^\W*(hi+|hello|hey|yes|yeah|ok|okay|no|good|um|uh|oh|sorry|well|so|sure|dear)\b"
    r"|name is|this is|thank|(don'?t|do not|no longer) (want|need)|^(please )?(don'?t|do not|never)"
)


def request_pools(shared: Path, banned: set[str]) -> list[list[str]]:
    intents = [intent for intent in corpus.written_intents() if intent.is_request]
    written = [text for intent in intents for text in intent.texts]
    public = [t for intent in corpus.public_intents(shared, max_texts=300) for t in intent.texts]
    written, public = ([t for t in pool if not MIXED.search(t)] for pool in (written, public))
    terse = [text for text in written if text.count(" ") < 2] * 3 + [
        intent.name for intent in intents
    ]
    pools = (
        [written] * 6
        + [public] * 4
        + [
            read_lines(f"{kind}_requests")
            for kind in ("long", "long", "negative", "negative", "titled")
        ]
        + [terse]
    )
    return [[text for text in pool if wording(text) not in banned] for pool in pools]


def tagged(parts: list[Part]) -> list[tuple[str, int, bool]]:
    """Return each word's key, its role, and whether a segment starts with it."""
    words = []
    for text, role in parts:
        part_words = [
            (word_key(word), NEGATOR if number % 2 else role)
            for number, piece in enumerate(
                re.split(r"[\[\]]", text) if role == segments.DECLINED else [text]
            )
            for word in WORD.findall(piece)
        ]
        words += [(key, tag, not n) for n, (key, tag) in enumerate(part_words)]
    while len(words) > 1 and words[-1][0] in ".!?,;\n":
        words.pop()
    return words


def word_vectors(uses: Counter[str]) -> tuple[list[str], torch.Tensor]:
    """Return a vocabulary, and the default encoder's vector of each word, in fewer dimensions."""
    encoder = load_encoder(Recipe.encoder, intent_aware=False)
    numbers = encoder.tokens.tokenizer.get_vocab()
    pieces = sorted(numbers, key=numbers.__getitem__)
    common = [piece for piece in pieces if re.fullmatch("[a-z]+", piece)][:COMMON_WORDS]
    seen = [key for key, count in uses.items() if count > 2]
    vocabulary = list(dict.fromkeys([segments.UNKNOWN, *common, *seen]))
    vectors = torch.from_numpy(encoder.encode(vocabulary))
    vectors -= vectors.mean(dim=0)
    vectors = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:WORD_WIDTH].T
    return vocabulary, functional.normalize(vectors) * WORD_WIDTH**0.5


def new_weights() -> dict[str, torch.Tensor]:
    weights = {"input": torch.randn(WORD_WIDTH, WIDTH) / WORD_WIDTH**0.5}
    for layer in range(len(segments.DILATIONS)):
        weights[f"{layer}.weights"] = torch.randn(WIDTH, 3 * WIDTH) / (6 * WIDTH) ** 0.5
        weights[f"{layer}.bias"] = torch.zeros(WIDTH)
    weights |= {"output": torch.zeros(WIDTH, STARTS + 1), "output.bias": torch.zeros(STARTS + 1)}
    return {name: tensor.requires_grad_() for name, tensor in weights.items()}


def main() -> None:
    options = training_parser(__doc__).parse_args()
    shared, recipe = options.shared, {"steps": STEPS, "word_vectors": Recipe.encoder}
    metadata = provenance(options, recipe, corpus.data_files(shared))
    banned = corpus.benchmark_wordings(shared)
    pools = request_pools(shared, banned)
    replies = [
        t for intent in corpus.written_intents() if intent.name in REPLIES for t in intent.texts
    ]
    torch.manual_seed(0)
    composer = Composer(pools, Random(0), [text for text in replies if wording(text) not in banned])
    texts = {*(text for pool in pools for text in pool), *composer.lines()}
    uses = Counter(word_key(word) for text in texts for word in WORD.findall(text))
    vocabulary, fixed = word_vectors(uses)
    row_of = {key: row for row, key in enumerate(vocabulary)}
    tuned = [row for row, key in enumerate(vocabulary) if uses[key] >= MIN_USES_TO_TUNE or not row]
    change_of = torch.zeros(len(vocabulary), dtype=torch.long)  # 0 is no change
    change_of[tuned] = torch.arange(len(tuned)) + 1
    changes = torch.zeros(len(tuned) + 1, WORD_WIDTH, requires_grad=True)
    weights = new_weights()
    optimizer = torch.optim.AdamW([changes, *weights.values()], RATE, weight_decay=0.1, fused=True)

    def vectors_of(rows: torch.Tensor) -> torch.Tensor:
        return fixed[rows] + functional.embedding(change_of[rows], changes, padding_idx=0)

    def noise(x: torch.Tensor) -> torch.Tensor:
        return x * (torch.rand(x.shape) > DROPOUT) / (1 - DROPOUT)

    for step in trange(STEPS, disable=None):
        batch = [
            words
            for _ in range(BATCH_SIZE)
            if (words := tagged(composer.punctuated(composer.message())))
        ]
        keys, roles, starts = zip(*(word for words in batch for word in words), strict=True)
        rows = torch.tensor([row_of.get(key, 0) for key in keys])
        rows *= (torch.rand(len(rows)) > UNKNOWN_SHARE) | (torch.tensor(roles) == NEGATOR)
        before, after = map(torch.from_numpy, neighbour_counts(list(map(len, batch))))
        scores = score_words(vectors_of(rows), before, after, weights, noise)
        loss = functional.cross_entropy(
            scores[:, :STARTS], torch.tensor(roles), label_smoothing=0.02
        )
        loss = loss + 2 * functional.binary_cross_entropy_with_logits(
            scores[:, STARTS], torch.tensor(starts).float()
        )
        optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / 100, 1 - step / STEPS)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(list(weights.values()), 1.0)
        optimizer.step()

    arrays = {name: tensor.detach().numpy() for name, tensor in weights.items()}
    arrays["words"] = vectors_of(torch.arange(len(vocabulary))).detach().numpy().astype(np.float16)
    save_file(arrays, options.output, metadata | {"vocabulary": json.dumps(vocabulary)})


if __name__ == "__main__":
    main()
