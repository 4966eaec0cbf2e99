"""The one score of a run, which Improve, Ship, the report and the export all give."""

from core.evaluation.check import Check
from core.evaluation.gain import MIN_TEST_MESSAGES
from core.evaluation.measurement import EXAMPLES, TEST_SET, TRAFFIC, Measured, Measurement
from core.evaluation.renaming import renamed, renamed_examples
from core.evaluation.scores import split_overlap, unknown_intents
from core.examples.example import Example
from core.jobs.task_names import tasks
from core.model.traffic import RANDOM
from core.workspace.checks import stored_check
from core.workspace.entries import TRAINING, Entries
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.runs import Run, fingerprint

from . import waiting


def measure(project: Project, entries: Entries, run: Run) -> Measurement | None:
    """Measure the run on the source with the most real messages or, failing that, the examples."""
    found = filter(None, (measure_on(kind, project, entries, run) for kind in (TRAFFIC, TEST_SET)))
    best = max(found, key=_reliability, default=None)
    if (best is None or len(best.labelled) < MIN_TEST_MESSAGES) and (
        check := check_of(project, entries, run)
    ):
        sample = [Measured(row.example.intent, row.prediction) for row in check.rows]
        drafted = entries.count_model_written((row.example for row in check.rows), TRAINING)
        return Measurement(EXAMPLES, sample, drafted).at(run.strictness())
    return best


def measure_on(source: str, project: Project, entries: Entries, run: Run) -> Measurement | None:
    """Measure the run, with the labels that it has, on the traffic or else on the test set."""
    names, learned = entries.new_names(run), run.learned()
    if source == TRAFFIC:
        if not any(label.source == RANDOM for label in entries.labels):
            return None
        log, labels = MessageLog(project).version(entries), entries.labels_for(run)
        sample = waiting.result_of(tasks.traffic_sample, run.model, log, labels)
        sample = [row._replace(intent=names.get(row.intent, row.intent)) for row in sample]
    else:
        rows = split_overlap(entries.fair_test_set, learned)[0]
        answers = waiting.answers(run, rows)
        sample = [Measured(row.intent, answer) for row, answer in zip(rows, answers, strict=True)]
    sample = [row._replace(answer=renamed(row.answer, names)) for row in sample]
    labelled = [Example(row.answer.text, row.intent) for row in sample if row.intent]
    unknown = unknown_intents(labelled, renamed_examples(learned, names))
    drafted = entries.count_model_written(labelled)
    return Measurement(source, sample, drafted, unknown) if labelled else None


def check_of(project: Project, entries: Entries, run: Run) -> Check | None:
    """Return the check of the examples, if it was of this run's examples and recipe."""
    stored, examples = stored_check(project), set(run.examples()) - set(entries.model_labelled)
    return stored.check if stored and stored.is_of(fingerprint(examples), run.recipe) else None


def _reliability(measurement: Measurement) -> tuple[bool, int]:
    count = len(measurement.labelled)
    return count >= MIN_TEST_MESSAGES, count - measurement.model_written
