"""Run the steps of a quality check that need an encoder."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from ..augment.guards import Guard
from ..augment.variant import Rejection
from ..encoder.encoder import Encoder, encoder_for
from ..examples.example import (
    OUT_OF_SCOPE,
    Example,
    first_of_each_intent,
    names_as_examples,
    rows_by_intent,
)
from ..model.classifier import Classifier
from ..progress import Report
from ..recipe import Recipe
from ..text.words import FUNCTION_WORDS, split_words, without_word
from ..training.pipeline import fit
from ..vectors import Vectors, unit
from .check import AccidentalWord, ExamplePatterns, Fold, HeldOut
from .wrong_labels import find_wrong_labels

READ_PER_INTENT = 30
NARROW_SIMILARITY = 0.85
ACCIDENTAL_SHARE = 0.6  # of its intent's examples have the word
ACCIDENTAL_SHARE_ELSEWHERE = 0.05
ON_TOPIC = 0.08  # how much nearer than other intents a word must be to count as the intent's own
PROBES_PER_WORD = 12


def find_patterns(
    report: Report, device: str, examples: list[Example], recipe: Recipe
) -> ExamplePatterns:
    encoder = encoder_for(recipe, device, report)
    examples = list(dict.fromkeys(examples))
    names = names_as_examples(examples, recipe.descriptions)
    vectors = encoder.encode([example.text for example in [*examples, *names]], report)
    wrong_labels = find_wrong_labels(examples, names, vectors)
    in_scope = (example for example in examples if example.intent != OUT_OF_SCOPE)
    sample = first_of_each_intent(in_scope, READ_PER_INTENT)
    row_of = {example: row for row, example in enumerate(examples)}
    narrow, centres = [], {}
    for intent, rows in rows_by_intent(example.intent for example in sample).items():
        cluster = vectors[[row_of[sample[row]] for row in rows]]
        centres[intent] = unit(cluster.mean(axis=0))
        similarities = (cluster @ cluster.T)[np.triu_indices(len(rows), 1)]
        if len(rows) > 2 and similarities.mean() > NARROW_SIMILARITY:
            narrow.append(intent)
    accidental_words = [
        word
        for word in _concentrated_words(sample)
        # A narrow intent's examples share most of their words.
        if word.intent not in narrow and not _is_on_topic(word, sample, centres, encoder)
    ]
    return ExamplePatterns(narrow, accidental_words, wrong_labels)


def train_and_test(
    report: Report,
    device: str,
    kept: list[Example],
    left_out: list[Example],
    recipe: Recipe,
    rejected: frozenset[Rejection],
    accidental_words: list[AccidentalWord],
) -> Fold:
    encoder = encoder_for(recipe, device, report)
    classifier = fit(encoder, kept, recipe, report, rejected=rejected, with_tagger=False).classifier
    answers = classifier.predict_lazily([example.text for example in left_out])
    rows = [
        HeldOut(row, *answer.ranking[0], dict(answer.ranking).get(row.intent, 0), answer.trust)
        for row, answer in zip(left_out, answers, strict=True)
    ]
    return Fold(rows, [_pull(classifier, accidental, left_out) for accidental in accidental_words])


def _concentrated_words(examples: Sequence[Example]) -> list[AccidentalWord]:
    guard = Guard(examples)
    sizes = Counter(example.intent for example in examples)
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    for text, intent in examples:
        for key in dict.fromkeys(word.key for word in split_words(text)):
            uses[key][intent] += 1
    return [
        AccidentalWord(word, intent)
        for word, counts in uses.items()
        for intent, count in counts.most_common(1)
        if count >= max(3, ACCIDENTAL_SHARE * sizes[intent])
        and counts.total() - count <= ACCIDENTAL_SHARE_ELSEWHERE * (len(examples) - sizes[intent])
        and (word == "please" or word not in FUNCTION_WORDS)
        and not guard.is_deliberate(word, intent)
    ]


def _is_on_topic(
    accidental: AccidentalWord, rows: list[Example], centres: dict[str, Vectors], encoder: Encoder
) -> bool:
    """Return whether the word is nearer to the rest of its intent's texts than to other intents."""
    texts = [
        without_word(row.text, accidental.word) for row in rows if row.intent == accidental.intent
    ]
    word, *rest = encoder.encode([accidental.word, *texts])
    others = [word @ centre for intent, centre in centres.items() if intent != accidental.intent]
    return bool(word @ unit(np.mean(rest, axis=0)) - np.mean(others) > ON_TOPIC)


def _pull(classifier: Classifier, accidental: AccidentalWord, left_out: Sequence[Example]) -> float:
    """Return how much adding the word to other intents' texts raises its own intent's score."""
    texts = [text for text, intent in left_out if intent != accidental.intent][:PROBES_PER_WORD]
    if not texts:
        return 0.0
    column = classifier.intents.index(accidental.intent)
    with_word = classifier.scores([f"{text} {accidental.word}" for text in texts])
    return float((with_word - classifier.scores(texts))[:, column].mean())
