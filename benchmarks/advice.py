"""What 100 actions from the list of what to do next gain, beside 100 labels at random.

An action is one message labelled or one example looked at, always with its true label.
"""

from argparse import Namespace
from random import Random
from statistics import fmean

from core import Example
from core.advice.failures import failures_of
from core.advice.questions import choose_questions, in_large_groups
from core.advice.ranking import RunEvidence, what_next
from core.api import analyse_log
from core.evaluation.check import Check
from core.evaluation.folds import find_patterns
from core.evaluation.scores import is_handled, split_overlap
from core.examples.example import GOAL_PER_INTENT
from core.examples.log import without
from core.model.classifier import Classifier
from core.progress import silent
from core.recipe import Recipe

from .models import data_parser, trained
from .splits import held_out_rows, log_rows, off_topic_rows, training_rows

SETS = ("sofmattress", "chat_airline", "chat_fastfood", "chat_software", "hwu64")
ACTIONS = 100


def follow(model: Classifier, tested: list[Example], truth: dict[str, str]) -> list[Example]:
    """The labels given by going down the list. Fixes that need writing are passed over."""
    examples = model.examples
    analysis = analyse_log(model, dict.fromkeys(truth, 1), silent)
    failures = failures_of(tested, model.predict([row.text for row in tested]))
    barred, failed = [row.text for row in tested], [one.row.text for one in failures]
    findings = analysis.findings(silent, barred)
    questions = choose_questions(analysis, failed, [*barred, *in_large_groups(findings)], silent)
    run = RunEvidence(examples, tested, failures, questions, findings.missing)
    check = Check([], find_patterns(silent, "auto", examples, model.recipe))
    seen: dict[str, None] = {}
    for item, _, to_label, group in what_next(examples, [], check, run, truth.__contains__):
        texts = group.typical[:GOAL_PER_INTENT] if group else [one.text for one in to_label]
        # A doubted label turns out to be the set's own, which costs an action and gains nothing.
        seen |= dict.fromkeys([item.text or ""] if item.kind == "wrong_label" else texts)
    return [Example(text, truth[text]) for text in list(seen)[:ACTIONS] if text in truth]


def gains(options: Namespace, name: str) -> str:
    data, examples = options.data, training_rows(options.data, name)
    held_out = held_out_rows(data, name, "test")
    has_off_topic = (data / name / "oos_test.csv").exists()
    off_topic = off_topic_rows(data, name, "test") if has_off_topic else []
    if name == "sofmattress":  # its few spare rows are the log, which leaves no test set
        log, tested = held_out_rows(data, name, "valid"), []
    else:
        log, tested = log_rows(data, name), held_out_rows(data, name, "valid")
        tested += off_topic_rows(data, name, "valid") if has_off_topic else []
    tested, _ = split_overlap(tested, examples)
    known = [row.text for row in [*examples, *tested, *held_out, *off_topic]]
    left = without({row.text: 1 for row in log}, known)
    truth = {text: intent for text, intent in log if text in left}

    def handled(labels: list[Example]) -> tuple[float, float]:
        """In percent: of the rows that have an intent, and of those and the off-topic ones."""
        model, _ = trained([*examples, *labels], Recipe(), options.keep)
        rows = [*held_out, *off_topic]
        answers = model.predict([row.text for row in rows])
        right = [100 * is_handled(row.intent, one) for row, one in zip(rows, answers, strict=True)]
        return fmean(right[: len(held_out)]), fmean(right)

    labels = follow(trained(examples, Recipe(), options.keep)[0], tested, truth)
    pool = [Example(*row) for row in sorted(truth.items())]
    draws = [handled(Random(seed).sample(pool, ACTIONS)) for seed in range(options.draws)]
    figures = zip(handled([]), handled(labels), map(fmean, zip(*draws, strict=True)), strict=True)
    cells = [f"{was:.1f} | {led - was:+.1f} | {drawn - was:+.1f}" for was, led, drawn in figures]
    return f"| {name} | {len(labels)} | {' | '.join(cells)} |"


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--draws", type=int, default=3, help="of random labels")
    options = parser.parse_args()
    print("| Set | Labels | Handled | List | Random | With off-topic rows | List | Random |")
    for name in options.sets:
        print(gains(options, name), flush=True)


if __name__ == "__main__":
    main()
