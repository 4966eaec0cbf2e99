"""Draw small projects from validation data, each with messages it should answer and refuse.

Whole intents are held out to stand for messages that are near the topic but out of scope.
"""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from core import OUT_OF_SCOPE, Example, read_examples
from core.encoder.encoder import load_encoder
from core.examples.example import first_of_each_intent, intents_of
from core.examples.samples import SAMPLES
from core.recipe import Recipe
from core.vectors import unit

from .bots import CHAT_SETS, bots
from .splits import held_out_rows, off_topic_rows, training_rows

MAX_QUERIES = 600
# Set, intents kept, intents held out, examples per intent (0 for uneven), out-of-scope examples.
TOPICAL = [
    *[("clinc150", 10, 5, 10, 0)] * 4,
    ("clinc150", 3, 2, 10, 0),
    ("clinc150", 6, 3, 3, 0),
    ("clinc150", 12, 4, 40, 0),
    ("clinc150", 10, 5, 10, 20),
    ("clinc150", 15, 5, 0, 0),
    ("clinc150", 150, 0, 10, 0),
    *[("banking77", 10, 5, 10, 0)] * 2,
    ("banking77", 20, 6, 0, 10),
    ("banking77", 62, 15, 10, 0),
    *[("hwu64", 10, 5, 10, 0)] * 2,
    ("hwu64", 2, 2, 1, 0),
    ("hwu64", 20, 6, 5, 0),
    ("hwu64", 52, 12, 10, 0),
    ("snips", 5, 2, 10, 0),
]
FOREIGN = [
    *[("de_massive", 12, 8, 6)] * 2,
    ("de_massive", 36, 17, 6),
    ("zh_xsid", 10, 5, 6),
    ("ru_hwu20", 14, 6, 3),
]


class Episode(NamedTuple):
    name: str
    examples: list[Example]
    answerable: list[Example]
    near: list[str]
    far: list[str]
    name_only: tuple[str, ...] = ()  # intents whose examples are withheld


def episodes(data: Path) -> list[Episode]:
    """Return the English episodes. Those of the usual size come again with names for examples."""
    drawn = list(_with_examples(data))
    usual = [episode for episode in drawn if len(episode.examples) == 100]
    by_name = [_by_name(episode, 3 if n % 3 == 1 else 1) for n, episode in enumerate(usual)]
    return [*drawn, *by_name, *_typed_chat(data), *_of_bots(data)]


def foreign_episodes(data: Path) -> Iterator[Episode]:
    """Yield episodes in other languages. Having no validation rows, they hold examples back."""
    random = Random(0)
    for name, kept, held_out, shots in FOREIGN:
        rows = training_rows(data, name)
        rows = random.sample(rows, len(rows))
        intents = random.sample(intents_of(rows), kept + held_out)
        inside = [row for row in rows if row.intent in intents[:kept]]
        examples = first_of_each_intent(inside, shots)
        near = [row.text for row in rows if row.intent in intents[kept:]]
        answerable = [row for row in inside if row not in examples]
        yield Episode(f"{name} {kept}", examples, answerable, near, [])


def _of_bots(data: Path) -> Iterator[Episode]:
    for name, examples, traffic in bots(data, "valid"):
        near = [text for text, intent in traffic if intent == OUT_OF_SCOPE]
        yield Episode(
            name, examples, [row for row in traffic if row.intent != OUT_OF_SCOPE], near, []
        )


def _typed_chat(data: Path) -> Iterator[Episode]:
    """Yield each chat set with two draws of examples. Its off-topic turns are the near misses."""
    random = Random(0)
    far = [row.text for row in off_topic_rows(data, "clinc150", "valid")]
    for name in CHAT_SETS:
        near = [row.text for row in off_topic_rows(data, name, "valid")]
        pool = [
            row
            for row in read_examples(data / name / "train_full.csv")
            if row.intent != OUT_OF_SCOPE
        ]
        for examples in (
            training_rows(data, name),
            first_of_each_intent(random.sample(pool, len(pool)), 10),
        ):
            yield Episode(
                name, examples, held_out_rows(data, name, "valid"), near, random.sample(far, 50)
            )


def _by_name(episode: Episode, every: int) -> Episode:
    withheld = tuple(intents_of(episode.examples)[::every])
    examples = [example for example in episode.examples if example.intent not in withheld]
    name = f"{episode.name}, {len(withheld)} by name"
    return episode._replace(name=name, examples=examples, name_only=withheld)


def _with_examples(data: Path) -> Iterator[Episode]:
    random = Random(0)
    reported = {
        example.text
        for name in ("test", "near_oos_test", "oos_test")
        for example in read_examples(data / "clinc_banking" / f"{name}.csv")
    }
    off_topic = [row.text for row in read_examples(data / "clinc150" / "oos_valid.csv")]
    off_topic = [text for text in off_topic if text not in reported]

    def episode(
        name: str, pool: list[Example], queries: list[Example], near: list[str], taught: int = 0
    ) -> Episode:
        kept = set(intents_of(pool)) - set(near)
        queries = [query for query in queries if query.text not in reported]
        answerable = [query for query in queries if query.intent in kept]
        far = random.sample(off_topic, len(off_topic))
        examples = [example for example in pool if example.intent in kept]
        return Episode(
            f"{name} {len(kept)}",
            [*examples, *(Example(text, OUT_OF_SCOPE) for text in far[:taught])],
            random.sample(answerable, min(len(answerable), MAX_QUERIES)),
            [query.text for query in queries if query.intent in near],
            [*far[taught:], *(_gibberish(random) for _ in range(20))],
        )

    encode = load_encoder(Recipe.encoder, intent_aware=False).encode
    centres = {}
    for name, kept, held_out, shots, taught in TOPICAL:
        rows = training_rows(data, name)
        intents = intents_of(rows)
        if name not in centres:
            vectors, labels = encode([row.text for row in rows]), np.array([r.intent for r in rows])
            centres[name] = unit(
                np.stack([vectors[labels == intent].mean(axis=0) for intent in intents])
            )
        closest = np.argsort(-centres[name] @ random.choice(centres[name]))[: kept + held_out]
        topic = random.sample([intents[index] for index in closest], len(closest))
        rows += read_examples(data / name / "train_full.csv")
        pool = [
            example
            for intent in topic
            for example in first_of_each_intent(
                (row for row in rows if row.intent == intent and row.text not in reported),
                shots or random.choice([2, 5, 5, 10, 20, 60]),
            )
        ]
        yield episode(name, pool, held_out_rows(data, name, "valid"), topic[kept:], taught)

    for name in ("sofmattress", "sofmattress", "trec6"):
        pool, queries = training_rows(data, name), held_out_rows(data, name, "valid")
        near = random.sample(intents_of(pool), len(intents_of(pool)) // 4 * (name != "trec6"))
        found = episode(name, pool, queries + [row for row in pool if row.intent in near], near)
        # Any question fits trec6, so only gibberish is far from it.
        yield found._replace(far=found.far[-20:]) if name == "trec6" else found
    for sample in SAMPLES.values():
        pool = read_examples(sample.examples_file)
        near = random.sample(intents_of(pool), 1)
        yield episode(sample.key, pool, read_examples(sample.test_file), near)


def _gibberish(random: Random) -> str:
    words = (
        random.choices(ascii_lowercase, k=random.randint(3, 8)) for _ in range(random.randint(1, 3))
    )
    return " ".join(map("".join, words))
