"""One list of what to do next. What an edit has settled since the run or check is left out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..discovery.findings import Message, MissingIntent
from ..evaluation.check import Check
from ..evaluation.todo import NEW_EXAMPLES, Item, added_since, todo_list
from ..examples.example import OUT_OF_SCOPE, Example, count_by_intent, intents_of
from ..text.sameness import wording
from .failures import FailedMessage, describe
from .questions import LARGE_GROUP, Questions

FIRST = "conflict", "wrong_label", "no_examples"  # they take a moment, and mislead every run
MAX_GROUPS = 5  # smaller ones are seldom a missing intent


class Advice(NamedTuple):
    item: Item
    failures: Sequence[FailedMessage] = ()
    to_label: Sequence[Message] = ()  # of the log, with those that have been dealt with
    group: MissingIntent | None = None


class RunEvidence(NamedTuple):
    """What a run made of the test set and, if there is one, of the log."""

    learned: Sequence[Example]
    tested: Sequence[Example]  # the test set, less what the run or the next one learns from
    failures: Sequence[FailedMessage]
    questions: Questions | None = None
    groups: Sequence[MissingIntent] = ()


def what_next(
    examples: Sequence[Example],
    descriptions: Sequence[Example],
    check: Check | None,
    run: RunEvidence | None,
    is_open: Callable[[str], bool],
    model_labelled: Sequence[Example] = (),
) -> list[Advice]:
    """After the flaws that come first, those that affect the largest share of messages.

    `is_open` says whether a message of the log is yet to be labelled or set aside.
    """
    everything = [*examples, *model_labelled]
    items = [*todo_list(examples, check), *_without_examples(everything, descriptions)]
    found = list(map(Advice, items))
    if run:
        found += _of_tests_and_doubts(run, added_since(run.learned, everything), is_open)
        found += _of_groups(run, model_labelled, is_open)
    return sorted(found, key=lambda one: (one.item.kind not in FIRST, -one.item.share))


def _without_examples(
    examples: Sequence[Example], descriptions: Sequence[Example]
) -> Iterator[Item]:
    counts = count_by_intent(examples)
    for name in intents_of(descriptions):
        if not counts[name]:
            yield Item("no_examples", f"“{name}” has a name, but no examples yet.", [name])


def _of_tests_and_doubts(
    run: RunEvidence, added: Counter[str], is_open: Callable[[str], bool]
) -> Iterator[Advice]:
    failed: dict[str, list[FailedMessage]] = defaultdict(list)
    for failure in run.failures:
        failed[failure.row.intent].append(failure)
    intent_of: dict[str | None, str] = {one.row.text: one.row.intent for one in run.failures}
    alike: dict[str, list[Message]] = defaultdict(list)
    others: dict[str, list[Message]] = defaultdict(list)
    for message, intent, like in run.questions.asked if run.questions else ():
        (alike[intent_of[like]] if like in intent_of else others[intent]).append(message)

    totals, learned = count_by_intent(run.tested), {OUT_OF_SCOPE, *intents_of(run.learned)}
    for intent, failures in failed.items():
        to_label = alike[intent]
        if not any(is_open(message.text) for message in to_label):
            if added[intent] >= (1 if to_label else min(len(failures), NEW_EXAMPLES)):
                continue
            to_label = []  # they were skipped, or of other intents: examples must be written
        words, count = describe(failures, totals[intent], intent in learned), len(failures)
        item = Item("failed", words, [intent], failures[0].row.text, affects=count)
        yield Advice(item._replace(share=count / len(run.tested)), failures, to_label)
    for intent, to_label in others.items():
        if run.questions and any(is_open(message.text) for message in to_label):
            yield Advice(_unsure(intent, to_label[0], run.questions), to_label=to_label)


def _unsure(intent: str, first: Message, questions: Questions) -> Item:
    item = Item("unsure", "", [intent], first.text, affects=questions.unsure[intent])
    if intent == OUT_OF_SCOPE:  # with no share, as most are refused rightly
        return item._replace(message="These are like none of the examples. Are they off topic?")
    words = f"These read most like “{intent}”, but the model is not sure."
    return item._replace(message=words, share=item.affects / questions.messages)


def _of_groups(
    run: RunEvidence, model_labelled: Sequence[Example], is_open: Callable[[str], bool]
) -> Iterator[Advice]:
    taken = {wording(example.text) for example in model_labelled}
    for group in run.groups[:MAX_GROUPS]:
        is_taken = not taken.isdisjoint(map(wording, group.typical))
        if run.questions and any(map(is_open, group.typical)) and not is_taken:
            words = f"Messages like “{group.typical[0]}” are refused. An intent may be missing."
            item = Item("missing", words, [], group.typical[0], affects=group.size)
            share = group.size / run.questions.messages
            # A small group's messages say much the same, and teach less than the chosen ones.
            yield Advice(item._replace(share=share * (share >= LARGE_GROUP)), group=group)
