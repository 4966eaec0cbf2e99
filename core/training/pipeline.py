"""From examples to a classifier: augment, run the curriculum, fit the head, learn from a log."""

from collections.abc import Sequence

from ..augment.augmenters import make_variants
from ..augment.corpus import Corpus, build_corpus
from ..augment.variant import Variant
from ..examples.example import Example, check_trainable, with_stand_ins
from ..examples.log import Log
from ..model.calibration import shipped_calibration
from ..model.classifier import Classifier
from ..model.encoder import Encoder
from ..model.head import HEADS
from ..model.memory import Memory
from ..progress import Report, silent
from .learners import Learner, Projector, Tuner
from .loop import run_curriculum
from .recipe import Recipe
from .self_training import learn_from_log


def fit(
    encoder: Encoder,
    examples: Sequence[Example],
    recipe: Recipe,
    variants: Sequence[Variant] | None = None,
    report: Report = silent,
    log: Log | None = None,
) -> Classifier[Encoder]:
    """Change `encoder` in place. Pass `variants` to train on exactly those."""
    check_trainable(examples, recipe.descriptions)
    examples = list(dict.fromkeys(examples))
    if variants is None:
        variants = make_variants(examples, recipe, encoder.encode, report)
    corpus = build_corpus(examples, variants, recipe)
    learner, steps = prepare(Memory(encoder), corpus, recipe, report)
    run_curriculum(corpus, recipe, learner, steps, report)
    encoder.readout = learner.readout

    rows = [*examples, *corpus.names]
    vectors = encoder.encode([row.text for row in rows], report, "Finishing the classifier")
    head = HEADS[recipe.head].fit(rows, vectors)
    calibration = shipped_calibration(recipe.head)
    row_of = {row: number for number, row in enumerate(rows)}
    known = with_stand_ins(examples, recipe.descriptions)
    own_vectors = vectors[[row_of[example] for example in known]]
    classifier = Classifier(encoder, head, calibration, known, own_vectors, recipe)
    return learn_from_log(classifier, log, report) if log else classifier


def prepare(memory: Memory, corpus: Corpus, recipe: Recipe, report: Report) -> tuple[Learner, int]:
    """What to train, and for how many steps. Only a frozen recipe leaves the encoder unchanged."""
    steps = recipe.steps_for(corpus.originals + len(corpus.names))
    if recipe.frozen:
        return Projector(memory, corpus.readable, recipe, steps, report), steps
    return Tuner(memory.encoder, corpus.readable, recipe, steps), steps
