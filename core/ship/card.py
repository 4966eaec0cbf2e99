"""Write an exported model's card: what it knows, how it was made, its score, and how to call it."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ..evaluation.renaming import SAME_NAMES
from ..evaluation.scores import Scores
from ..examples.example import count_by_intent
from ..model.classifier import Classifier


class Int8Cost(NamedTuple):
    points: float  # of accuracy
    largest_shift: float  # in any confidence


class Summary(NamedTuple):
    precision: str
    scores: Scores | None  # of the exported model itself
    int8_cost: Int8Cost | None
    model_written: int = 0  # among the test messages that were scored

    def sentences(self) -> list[str]:
        sentences = [self.scores.sentences()] if self.scores else []
        if self.scores and self.model_written:
            sentences.append(flattery(self.model_written, self.scores.rows))
        if cost := self.int8_cost:
            sentences.append(
                f"int8 costs about {cost.points:.2f} points of accuracy, and moved no confidence "
                f"by more than {cost.largest_shift:.2f}."
            )
        return sentences


def flattery(model_written: int, rows: int) -> str:
    return (
        f"Model-written: {model_written:,} of these {rows:,} messages. "
        "Real ones are usually harder, so the score may flatter."
    )


CARD = """# Intent classifier

It sorts a message into one of {count} intents, or refuses it. Exported by Tenshot, in {precision}.

## Use it

You need Python 3.11 or newer, and neither torch nor Tenshot. In this folder, run
`pip install -r requirements.txt`, and then:

```python
from tenshot_model import load

model = load()
for answer in model.predict(["your message", "another one"]):
    print(answer.intent, answer.confidence, answer.reply)  # the intent is None for a refusal
```

With Tenshot installed, `tenshot serve` and `tenshot predict` take this folder too.

## Quality

{quality}

`answer.action` says what to do: `answer`, `ask` which of `answer.choices` was meant, or `hand_over`.
`answer.confidence` is the chance that the intent is right. A message is refused unless its trust is
above {recipe.strictness}. Near misses from the intents' own domain often get an answer.
A long message is read in parts, and `answer.also` lists any further requests.

## Intents

| Intent | Examples |
|---|---|
{intents}
{renames}{entities}
## Recipe

| Setting | Value |
|---|---|
| Encoder, whose licence covers these weights | {encoder} |
| Seed | {recipe.seed} |
| Variants per example | {recipe.variants}, at rate {recipe.rate} |
| Labelled real messages | {labels:,} |
| Model-labelled messages from a log | {self_labelled:,} |

`tenshot.json` has every setting. It also holds the replies, examples and value lists, so share this
folder as you would share them.
"""

ALSO_INT8 = ", with a copy in int8 that answers all but the close calls"
UNMEASURED = "Its quality was not measured: export again with test messages."

RENAMES = """
Some were renamed or merged after training. The model answers with the old names, and its score
counts each as the new one.

| The model's answer | Its name now |
|---|---|
"""

ENTITIES = """
## Entities

`answer.entities` lists those in a message. Each has its `entity`, its `value`, its `start` and
`end` in characters, and its `role` or None.

Built-in dates and times count from this computer's clock. To count from the writer's, pass a
`datetime`: `model.predict(texts, now=datetime.now(ZoneInfo("Europe/Berlin")))`.

| Entity | Found by |
|---|---|
"""


def model_card(
    model: Classifier,
    summary: Summary,
    estimate: str | None,
    new_names: Mapping[str, str] = SAME_NAMES,
) -> str:
    counts = count_by_intent(model.learned)
    unmeasured = None if summary.scores else UNMEASURED
    return CARD.format(
        count=len(model.intents),
        precision=summary.precision + ALSO_INT8 * bool(model.encoder.in_int8()),
        quality=" ".join(filter(None, [estimate or unmeasured, *summary.sentences()])),
        intents="\n".join(f"| {_cell(name)} | {counts[name]:,} |" for name in model.intents),
        renames=_renames(new_names),
        entities=_entities(model),
        recipe=model.recipe,
        encoder=_cell(model.recipe.encoder),
        labels=len(model.learned) - len(model.examples),
        self_labelled=model.self_labelled,
    )


def _renames(new_names: Mapping[str, str]) -> str:
    lines = [f"| {_cell(old)} | {_cell(new)} |\n" for old, new in new_names.items()]
    return RENAMES + "".join(lines) if lines else ""


def _entities(model: Classifier) -> str:
    marked, values, patterns, built_in = model.recipe.annotations
    texts = {example.text for example in model.examples}
    sources = {
        "Marks in the examples: {:,}": Counter(
            span.entity for text, spans in marked if text in texts for span in spans
        ),
        "Listed values: {:,}": Counter(row.entity for row in values),
        "Patterns: {:,}": Counter(row.entity for row in patterns),
        "Built in": Counter(built_in),
    }
    lines = []
    for name in sorted(set().union(*sources.values())):
        ways = (words.format(counts[name]) for words, counts in sources.items() if counts[name])
        lines.append(f"| {_cell(name)} | {'. '.join(ways)} |\n")
    return ENTITIES + "".join(lines) if lines else ""


def _cell(text: str) -> str:
    """Return a code span, so that a name is never read as Markdown."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}".replace("|", r"\|")
