"""The parts of a check that need an encoder."""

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
from ..vectors import unit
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
    sample = first_of_each_intent(
        (e for e in examples if e.intent != OUT_OF_SCOPE), READ_PER_INTENT
    )
    row_of = {example: row for row, example in enumerate(examples)}
    vectors = vectors[[row_of[example] for example in sample]]
    rows = rows_by_intent(example.intent for example in sample)
    narrow = []
    for intent, own in rows.items():
        pairs = (vectors[own] @ vectors[own].T)[np.triu_indices(len(own), 1)]
        if len(own) > 2 and pairs.mean() > NARROW_SIMILARITY:
            narrow.append(intent)
    centres = dict(
        zip(rows, unit(np.stack([vectors[own].mean(0) for own in rows.values()])), strict=True)
    )
    accidental_words = [
        accidental
        for accidental in _concentrated_words(sample)
        if accidental.intent not in narrow  # whose examples share most of their words
        and not _is_on_topic(
            accidental, [sample[row].text for row in rows[accidental.intent]], centres, encoder
        )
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
        HeldOut(
            example, *answer.ranking[0], dict(answer.ranking).get(example.intent, 0), answer.trust
        )
        for example, answer in zip(left_out, answers, strict=True)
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
    accidental: AccidentalWord, texts: list[str], centres: dict[str, np.ndarray], encoder: Encoder
) -> bool:
    word, *rest = encoder.encode(
        [accidental.word, *(without_word(text, accidental.word) for text in texts)]
    )
    others = [word @ centre for intent, centre in centres.items() if intent != accidental.intent]
    return bool(word @ unit(np.mean(rest, axis=0)) - np.mean(others) > ON_TOPIC)


def _pull(classifier: Classifier, accidental: AccidentalWord, left_out: Sequence[Example]) -> float:
    texts = [text for text, intent in left_out if intent != accidental.intent][:PROBES_PER_WORD]
    if not texts:
        return 0.0
    column = classifier.intents.index(accidental.intent)
    with_word = classifier.scores([f"{text} {accidental.word}" for text in texts])
    return float((with_word - classifier.scores(texts))[:, column].mean())
