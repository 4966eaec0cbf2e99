"""Train the entity tagger on the tuned encoder's word states, which are read once."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from ..encoder.encoder import Encoder
from ..examples.example import Example
from ..model.known_values import Kinds
from ..model.span_tagger import MAX_SPAN_WORDS, ROLES, SHAPES, SpanTagger, role_matrix
from ..progress import Progress, Report
from ..recipe import Recipe
from ..vectors import Vectors
from .adam import WEIGHT_DECAY, Adam
from .entity_examples import TaggedPassage, entity_lessons

TASK = "Learning the entities"
# The work grows with that of training the intents, so that it stays in proportion.
LESSONS_PER_STEP, MAX_LESSONS = 80, 5000
MIN_STEPS, EPOCHS = 200, 5
BATCH_SIZE = 16
RATE, DROPOUT = 0.01, 0.5
MARGIN = 3.0  # in log odds, by which a marked span must win
# How far a step moves each kind of weight.
STATE_SCALE, SHAPE_SCALE, LENGTH_SCALE, SHARED_SCALE = 0.05, 1.0, 5.0, 3.0
IMPOSSIBLE = -1e4


def fit_tagger(
    encoder: Encoder, examples: Sequence[Example], recipe: Recipe, kinds: Kinds, report: Report
) -> SpanTagger | None:
    """Return the tagger, or None if no example has a mark to learn from."""
    most = min(LESSONS_PER_STEP * recipe.steps_for(len(examples)), MAX_LESSONS)
    lessons = entity_lessons(examples, recipe.annotations, kinds, most, recipe.seed)
    marked = {(intent, entity) for _, intent, spans in lessons for *_, entity in spans}
    if not marked:
        return None
    entities = sorted({entity for _, entity in marked})
    by_intent = defaultdict(list)
    for intent, entity in sorted(marked):
        by_intent[intent].append(entities.index(entity))
    lessons = [lesson for lesson in lessons if lesson.intent in by_intent]
    counts = (Counter(entity for *_, entity in lesson.spans) for lesson in lessons)
    repeating = {entities.index(name) for uses in counts for name in uses if uses[name] > 1}

    steps = max(MIN_STEPS, EPOCHS * len(lessons) // BATCH_SIZE)
    features: list[torch.Tensor] = []
    passages = [lesson.passage for lesson in lessons]
    with encoder.mixed_precision():  # reading them takes most of the time
        for passage, states in zip(passages, encoder.word_states(passages), strict=True):
            if len(features) % 100 == 0:
                report(Progress(TASK, len(features), 2 * len(lessons)))
            features.append(torch.from_numpy(passage.features(states)).half())
    network = _SpanWeights(features, entities, by_intent, recipe.seed)
    optimizer = Adam(([network.weights, network.lengths], RATE), weight_decay=WEIGHT_DECAY)
    for step, rows in zip(range(steps), _batches(lessons, recipe.seed), strict=False):
        if step % 20 == 0:
            report(Progress(TASK, steps + step, 2 * steps))
        optimizer.zero_grad()
        network.loss([lessons[row] for row in rows], [features[row] for row in rows]).backward()
        optimizer.step(min((step + 1) / 10, 1 - step / steps))
    return SpanTagger(entities, dict(by_intent), sorted(repeating), *network.arrays())


class _SpanWeights:
    """An entity's weights are its own plus the last row, which all share."""

    def __init__(
        self,
        features: list[torch.Tensor],
        entities: list[str],
        by_intent: dict[str, list[int]],
        seed: int,
    ) -> None:
        self._numbers, self._by_intent = {name: n for n, name in enumerate(entities)}, by_intent
        self._random = torch.Generator().manual_seed(seed)
        sample = torch.cat(features[:: 1 + len(features) // 500]).float()
        self._centre = sample.mean(dim=0)
        self._scale = STATE_SCALE / (sample.std(dim=0, correction=0) + 0.05)
        self._centre[-SHAPES:], self._scale[-SHAPES:] = 0, SHAPE_SCALE
        rows = len(entities) + 1
        self.weights = torch.zeros(rows, len(ROLES), len(self._scale), requires_grad=True)
        self.lengths = torch.zeros(rows, MAX_SPAN_WORDS, requires_grad=True)

    def loss(self, lessons: list[TaggedPassage], features: list[torch.Tensor]) -> torch.Tensor:
        """Return the mean negative log-likelihood of the marked spans, which must win by a margin."""
        x = pad_sequence([words - self._centre for words in features], batch_first=True)
        texts, words, width = x.shape
        kept = torch.rand(texts, 1, width, generator=self._random) >= DROPOUT
        x *= kept * self._scale / (1 - DROPOUT)
        # The lessons are of one intent, so only its own entities are scored.
        entities = self._by_intent[lessons[0].intent]
        weights = self.weights[entities] + SHARED_SCALE * self.weights[-1]
        lengths = self.lengths[entities] + SHARED_SCALE * self.lengths[-1]
        by_word = (x @ weights.flatten(0, 1).T).unflatten(2, (len(entities), -1))
        scores = torch.from_numpy(role_matrix(words)) @ by_word.transpose(2, 3).flatten(1, 2)
        scores = scores.unflatten(1, (words, -1)) + LENGTH_SCALE * lengths.T
        is_marked = np.zeros(scores.shape, np.float32)  # (texts, last word, further words, entity)
        for row, lesson in enumerate(lessons):
            for last, further, entity in lesson.spans:
                is_marked[row, last, further, entities.index(self._numbers[entity])] = 1
        scores = scores - MARGIN * torch.from_numpy(is_marked)
        ends, sizes = torch.arange(words)[:, None], torch.tensor(list(map(len, features)))
        is_outside = (ends < torch.arange(MAX_SPAN_WORDS)) | (ends >= sizes[:, None, None])
        # The forward algorithm. Column k is the log of all the ways to tag up to k words ago.
        ways = torch.zeros(texts, MAX_SPAN_WORDS)
        for ending in scores.logsumexp(dim=3).masked_fill(is_outside, IMPOSSIBLE).unbind(dim=1):
            now = torch.logaddexp(ways[:, 0], (ways + ending).logsumexp(dim=1))
            ways = torch.cat([now[:, None], ways[:, :-1]], dim=1)
        marked: torch.Tensor = (scores * torch.from_numpy(is_marked)).sum()
        return (ways[:, 0].sum() - marked) / texts

    def arrays(self) -> tuple[Vectors, Vectors]:
        """Return the weights for unscaled features, the last of which is always one."""
        weights = (self.weights[:-1] + SHARED_SCALE * self.weights[-1]).detach()
        lengths = (self.lengths[:-1] + SHARED_SCALE * self.lengths[-1]).detach()
        weights *= self._scale
        weights[..., -1] -= weights @ self._centre
        return weights.numpy(), LENGTH_SCALE * lengths.numpy()


def _batches(lessons: list[TaggedPassage], seed: int) -> Iterator[list[int]]:
    """Yield batches for ever, each of one intent and of like length."""
    random = np.random.default_rng(seed)
    while True:
        sizes = [len(row.passage.words) for row in lessons] + 8 * random.random(len(lessons))
        by_intent = defaultdict(list)
        for row in np.argsort(sizes).tolist():
            by_intent[lessons[row].intent].append(row)
        batches = [
            rows[start : start + BATCH_SIZE]
            for rows in by_intent.values()
            for start in range(0, len(rows), BATCH_SIZE)
        ]
        yield from (batches[n] for n in random.permutation(len(batches)))
