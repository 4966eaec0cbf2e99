"""Measure a run. Improve, Ship, the report and the export all give the score from here."""

from dataclasses import dataclass
from functools import cached_property, partial

from core.evaluation.check import FOLDS, TOO_FEW, Check, can_estimate
from core.evaluation.gain import MIN_TEST_MESSAGES
from core.evaluation.measurement import EXAMPLES, TEST_SET, TRAFFIC, Measured, Measurement
from core.evaluation.renaming import renamed, renamed_examples
from core.evaluation.scores import Scores, score, split_overlap, unknown_intents
from core.examples.example import Example
from core.jobs.task_names import tasks
from core.model.prediction import Prediction
from core.model.traffic import RANDOM
from core.progress import Progress
from core.workspace.checks import stored_check
from core.workspace.entries import TRAINING, Entries
from core.workspace.messages import MessageLog
from core.workspace.project import Project
from core.workspace.runs import Run, fingerprint

from . import controls, session, steps, text, waiting


def measure(project: Project, entries: Entries, run: Run) -> Measurement | None:
    """Measure the run on the source with the most real messages or, failing that, the examples."""
    found = filter(None, (measure_on(kind, project, entries, run) for kind in (TRAFFIC, TEST_SET)))
    best = max(found, key=_reliability, default=None)
    if (best is None or len(best.labelled) < MIN_TEST_MESSAGES) and (
        check := _matching_check(project, entries, run)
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


def _matching_check(project: Project, entries: Entries, run: Run) -> Check | None:
    """Return the check of the examples, if it was of this run's examples and recipe."""
    stored, examples = stored_check(project), set(run.examples()) - set(entries.model_labelled)
    return stored.check if stored and stored.is_of(fingerprint(examples), run.recipe) else None


def _reliability(measurement: Measurement) -> tuple[bool, int]:
    count = len(measurement.labelled)
    return count >= MIN_TEST_MESSAGES, count - measurement.model_written


@dataclass(frozen=True)
class ScoredRun:
    """This holds a run's answers to the current test set, at its current strictness."""

    run: Run
    learned: list[Example]
    answers: dict[str, Prediction]  # by text
    fair: list[Example]  # the test rows that it did not learn from, and that were not picked

    def answers_to(self, rows: list[Example]) -> list[Prediction]:
        return [self.answers[row.text] for row in rows]

    @cached_property
    def scores(self) -> Scores | None:
        return score(self.fair, self.answers_to(self.fair), self.learned)


def score_run(run: Run, entries: Entries) -> ScoredRun:
    """Return the run with its answers to the test set, and wait for any that are not stored."""
    run = entries.taught(run)
    rows, learned = entries.test_set, run.learned()
    answers = waiting.answers(run, rows)
    if names := entries.new_names(run):
        answers = [renamed(answer, names) for answer in answers]
        learned = renamed_examples(learned, names)
    by_text = {answer.text: answer for answer in answers}
    return ScoredRun(run, learned, by_text, split_overlap(entries.fair_test_set, learned)[0])


def offer_check(project: Project, entries: Entries, label: str) -> None:
    """Show the button that starts the check of the examples, or its progress."""
    job = session.jobs().find(("check", project.id))
    if not can_estimate(entries.human_examples):
        steps.offer_examples(project, TOO_FEW)
    elif not waiting.is_running(job, status=_task_alone):
        method = f"It trains {FOLDS} times, and each time tests on examples that it left out."
        start = partial(session.jobs().check, project)
        controls.button(label, start, icon=":material/fact_check:", help=method)


def _task_alone(event: Progress) -> tuple[float, str]:
    return event.fraction, text.as_markdown(f"{event.task}…")
