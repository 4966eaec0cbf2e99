"""Define what to draft, and write the prompts, which are all that is ever sent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from ..errors import TenshotError
from ..examples.example import (
    GOAL_PER_INTENT,
    Example,
    first_of_each_intent,
    intents_of,
    rows_by_intent,
)

MAX_COUNT = 50
MAX_OTHER_INTENTS = 80  # named in a prompt for contrast
MAX_QUOTED_LENGTH = 300


class DraftKind(StrEnum):
    INTENTS = "intents"
    EXAMPLES = "examples"
    CONTRAST = "contrast"
    NEAR_MISSES = "near-misses"
    TEST = "test"


TASKS = {
    DraftKind.EXAMPLES: "Write {count} new messages that people might send for {subject}.",
    DraftKind.CONTRAST: "These two intents get mixed up. Write {count} new messages for each, in pairs "
    "that share most of their words, so that only what is asked for tells them apart. "
    "Every message must clearly belong to just one of the two.",
    DraftKind.NEAR_MISSES: "Write {count} messages that the bot must refuse: they use the words and "
    "subjects of these intents, but ask for something that none of them covers.",
    DraftKind.TEST: "Write {count} messages to test the bot with, for {subject}. Make them as untidy as "
    "real ones: some indirect, some with a greeting or a reason, a few with typos. "
    "Do not reword the examples.",
}
STYLE = (
    "Write as the bot’s users, in the language of the examples or, if there are none, of the "
    "intents. Vary the words, length and tone: questions, commands, complaints, a few words only. "
    "Put one request in each message, with made-up details and no placeholders."
)
ONE_LIST = "Answer with a numbered list of the {count} messages, and nothing else."
HEADED_LISTS = (
    "Answer with each intent’s exact name as a heading, a numbered list of its messages beneath "
    "it, and nothing else."
)


@dataclass(frozen=True)
class DraftRequest:
    kind: DraftKind
    examples: Sequence[Example] = ()
    descriptions: Sequence[Example] = ()
    chosen: Sequence[str] = ()  # the intents to draft for; none means all
    count: int = GOAL_PER_INTENT  # for each intent; in all, for intents and near misses
    about: str = ""  # a sentence on what the bot is for
    all_intents: Sequence[str] = ()  # for a part, which holds only its own intent's examples

    def __post_init__(self) -> None:
        if not 1 <= self.count <= MAX_COUNT:
            raise TenshotError(f"The count is {self.count}; ask for 1 to {MAX_COUNT} at a time.")
        if unknown := [name for name in self.chosen if name not in self.intents]:
            raise TenshotError(f"There is no intent “{unknown[0]}” to draft for; check its name.")
        if self.kind == DraftKind.INTENTS:
            if not self.about.strip():
                raise TenshotError("Say in a sentence what the bot is for, to draft its intents.")
        elif not self.intents:
            raise TenshotError("There are no intents to draft for; draft or name some first.")
        if self.kind == DraftKind.CONTRAST and len(set(self.chosen)) != 2:
            raise TenshotError("Choose the two intents that get mixed up.")

    @cached_property
    def intents(self) -> list[str]:
        return list(self.all_intents) or intents_of(self.examples, self.descriptions)

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(self.chosen or self.intents))

    def parts(self) -> list["DraftRequest"]:
        """Return a request for each intent where possible, as a small model loses track of several."""
        if self.kind not in (DraftKind.EXAMPLES, DraftKind.TEST):
            return [self]
        rows = rows_by_intent(example.intent for example in self.examples)
        return [
            replace(
                self,
                examples=[self.examples[row] for row in rows.get(name, [])],
                chosen=[name],
                all_intents=self.intents,
            )
            for name in self.targets
        ]

    def prompt(self) -> str:
        about = f" The bot: {self.about.strip()}" if self.about.strip() else ""
        opening = f"I am building a chatbot that sorts messages by intent.{about}"
        body = self._for_intents() if self.kind == DraftKind.INTENTS else self._for_messages()
        return "\n\n".join(filter(None, [opening, *body]))

    def _for_intents(self) -> list[str]:
        return [
            _list_names("It has these intents already, so leave them out", self.intents),
            f"List the {self.count} requests that its users would make most often. Each must be "
            "one thing that a user wants, and no two may overlap.",
            "Answer with a numbered list and nothing else. On each line put a short name in "
            "lower_case_with_underscores, a colon, and a few words on what the user wants, "
            "in the language that the bot is described in.",
        ]

    def _for_messages(self) -> list[str]:
        targets = self.targets
        # Test messages that copy the examples' wording would flatter the model.
        is_brief = self.kind == DraftKind.TEST or len(targets) > 2
        shown = first_of_each_intent(self.examples, 3 if is_brief else GOAL_PER_INTENT)
        others = [name for name in self.intents if name not in targets]
        subject = "each of these intents" if len(targets) > 1 else f"the intent {targets[0]}"
        is_one_list = self.kind == DraftKind.NEAR_MISSES or len(targets) == 1
        return [
            _list_names("No message may fit one of its other intents", others),
            *(self._describe_intent(name, shown) for name in targets),
            f"{TASKS[self.kind].format(count=self.count, subject=subject)} {STYLE}",
            ONE_LIST.format(count=self.count) if is_one_list else HEADED_LISTS,
        ]

    def _describe_intent(self, name: str, shown: list[Example]) -> str:
        meanings = [text for text, intent in self.descriptions if text and intent == name]
        lines = [f"Intent: {name}", *(f"Meaning: {_one_line(text)}" for text in meanings)]
        if texts := [f"- {_one_line(text)}" for text, intent in shown if intent == name]:
            lines += ["Examples so far:", *texts]
        return "\n".join(lines)


def _list_names(lead: str, names: list[str]) -> str:
    return f"{lead}: {', '.join(names[:MAX_OTHER_INTENTS])}." if names else ""


def _one_line(text: str) -> str:
    return " ".join(text.split())[:MAX_QUOTED_LENGTH]
