"""Answer a message: split it into parts, score them, decide, and find its entities.

`reader.py` splits and scores, `decision.py` decides, and `entity_finder.py` adds the entities.
"""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import datetime
from functools import cached_property
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ..errors import TenshotError
from ..examples.example import OUT_OF_SCOPE, Example
from ..progress import TEXTS_PER_BLOCK, Report, blocks, silent
from ..recipe import Recipe
from ..threads import one_numpy_thread, usable_cores
from ..vectors import Vectors
from .calibration import Calibration
from .decision import decide
from .encoders import TextEncoder
from .entity_finder import EntityFinder
from .folder import HEAD, damaged, read_manifest, replacing
from .head import HEADS, Head, LinearHead
from .known_values import Kinds
from .part_features import Flags
from .prediction import Neighbour, Prediction, nearest_examples, trust_of
from .reader import Reader, Requests
from .scorer import Scored, Scorer
from .span_tagger import SpanTagger
from .traffic import Label, TrafficHead, as_examples, check_label_count

BLOCKS_AT_ONCE = 2  # so that the encoder works on one while Python works on another
STORED_KEYS = {"class_bias": "handicap"}  # of the fields that are stored under an older name


@dataclass(frozen=True, eq=False, repr=False)
class Classifier:
    encoder: TextEncoder
    head: Head  # scores the intents in order, then out_of_scope if it has learned that
    calibration: Calibration
    examples: list[Example]  # an intent that has none stands in with its name
    vectors: Vectors  # one per example
    recipe: Recipe
    self_labelled: int = 0  # how many unlabelled messages it also learned from
    replies: Mapping[str, str] = field(default_factory=dict)  # a refusal's is under out_of_scope
    tagger: SpanTagger | None = None  # if any example has a marked entity
    traffic: TrafficHead | None = None  # if real messages have been labelled
    entity_kinds: Kinds = ()

    @property
    def intents(self) -> list[str]:
        return self.traffic.intents if self.traffic else self.scorer.intents

    @property
    def labels(self) -> list[Label]:
        return self.traffic.labels if self.traffic else []

    @property
    def learned(self) -> list[Example]:
        """The examples and the labelled messages, on which no score is fair."""
        return [*self.examples, *as_examples(self.labels)]

    def predict(
        self,
        texts: str | Sequence[str],
        report: Report = silent,
        *,
        among: Collection[str] | None = None,
        now: datetime | None = None,
    ) -> list[Prediction]:
        """Return an answer for each text, in order.

        `among` names the only intents allowed. `now` is the moment that “tomorrow” counts from.
        """
        listed = [texts] if isinstance(texts, str) else list(texts)
        return list(self.predict_lazily(listed, report, among=among, now=now))

    def predict_lazily(
        self,
        texts: Sequence[str],
        report: Report = silent,
        *,
        among: Collection[str] | None = None,
        now: datetime | None = None,
    ) -> Iterator[Prediction]:
        """Yield `predict`'s answers, for when there are more than are worth holding in memory."""
        allowed = None if among is None else self.allowed_intents(among)
        if not isinstance(now := now or datetime.now(), datetime):
            raise TenshotError(f"“now” is {str(now)[:40]!r}; give a datetime.")
        for block, requests in self._read_in_blocks(texts, allowed, report, "Predicting"):
            yield from self.answers_to(block, requests, allowed, now)

    def read(self, texts: Sequence[str], allowed: Flags | None = None) -> Requests:
        """Return the scored requests of a block of messages, which no label or strictness changes."""
        with one_numpy_thread:
            known = None if allowed is None else allowed[: len(self.scorer.intents)]
            return self.reader.read(texts, known)

    def read_main(self, texts: Sequence[str], report: Report, task: str) -> Scored:
        """Return the main request of each of any number of messages."""
        read = self._read_in_blocks(texts, None, report, task)
        return Scored.joined([requests.main for _, requests in read])

    def _read_in_blocks(
        self, texts: Sequence[str], allowed: Flags | None, report: Report, task: str
    ) -> Iterator[tuple[Sequence[str], Requests]]:
        """Yield each block with its requests, in order, while threads read the next ones."""
        if len(texts) <= TEXTS_PER_BLOCK or usable_cores() == 1 or self.encoder.kind == "student":
            yield from ((block, self.read(block, allowed)) for block in blocks(texts, report, task))
            return
        with ThreadPoolExecutor(BLOCKS_AT_ONCE) as pool:
            unread, started = blocks(texts, silent, task), deque[Future[Requests]]()
            for block in blocks(texts, report, task):
                for ahead in islice(unread, BLOCKS_AT_ONCE + 1 - len(started)):
                    started.append(pool.submit(self.read, ahead, allowed))
                yield block, started.popleft().result()

    def answers_to(
        self,
        texts: Sequence[str],
        requests: Requests,
        allowed: Flags | None = None,
        now: datetime | None = None,
    ) -> list[Prediction]:
        """Return the answers that the messages' scored requests give."""
        truncates, strictness = self.encoder.tokens.truncates, self.recipe.strictness
        with one_numpy_thread:
            answers = [
                replace(
                    answer,
                    strictness=strictness,
                    truncated=truncates(answer.request),
                    replies=self.replies,
                )
                for answer in decide(texts, requests, self.intents, self.traffic, allowed)
            ]
        return self.entity_finder.add_to(answers, now) if self.recipe.annotations else answers

    def held_out_answers(self) -> list[Prediction]:
        """Return the answer to each labelled message, had its label not been given."""
        texts = [label.text for label in self.labels]
        return self.answers_from(texts, self.traffic.held_out) if self.traffic else []

    def answers_from(self, texts: Sequence[str], confidences: Vectors) -> list[Prediction]:
        """Return the answers that these confidences give, with no further requests or entities."""
        rows = zip(texts, confidences.tolist(), trust_of(confidences).tolist(), strict=True)
        return [
            Prediction(text, self.intents, chances, trust, self.recipe.strictness)
            for text, chances, trust in rows
        ]

    def allowed_intents(self, among: Collection[str]) -> Flags:
        """Return whether each intent is among these. An unknown name is an error."""
        names = {among} if isinstance(among, str) else set(among)
        if unknown := names - {*self.intents, OUT_OF_SCOPE}:
            raise TenshotError(f"The model has no intent “{min(unknown)[:100]}”; check the name.")
        if not names:
            raise TenshotError("No intent is allowed; name at least one, or leave out “among”.")
        return np.array([intent in names for intent in self.intents])

    def scores(self, texts: Sequence[str]) -> Vectors:
        """Return raw scores, which still move when a confidence is near 1."""
        scored = self.scorer.score_roughly(texts)
        return self.traffic.scores(scored) if self.traffic else scored.scores

    def nearest(self, text: str, count: int = 5) -> list[Neighbour]:
        """Return the examples and labelled messages that are closest in meaning to a text."""
        known = np.vstack([self.vectors, self.traffic.support]) if self.traffic else self.vectors
        [vector] = self.scorer.score_roughly([text]).vectors
        return nearest_examples(self.learned, known, vector, count)

    def with_replies(self, replies: Mapping[str, str]) -> Self:
        """Return the same model with these replies, by intent. They need no training."""
        known = {*self.intents, OUT_OF_SCOPE}
        return self._with(replies={i: text for i, text in replies.items() if i in known})

    def with_strictness(self, strictness: float) -> Self:
        return self._with(recipe=replace(self.recipe, strictness=strictness))

    def with_labels(
        self, labels: Sequence[Label], report: Report = silent, scored: Scored | None = None
    ) -> Self:
        """Return the model that has learned from these labels in place of any earlier ones.

        A caller that has read the messages already passes them as `scored`.
        """
        if not labels:
            return self._with(traffic=None)
        if self.encoder.kind == "student":
            raise TenshotError("A student takes no labels; give them to its teacher.")
        check_label_count(len(labels))
        texts = [label.text for label in labels]
        scored = scored or self.read_main(texts, report, "Reading the labelled messages")
        return self._with(traffic=TrafficHead.fit(labels, scored, self.scorer.intents))

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the model as JSON, safetensors and ONNX only."""
        parts = {
            **_stored_fields(self.head),
            "recipe": asdict(self.recipe),
            "calibration": self.calibration._asdict(),
            "examples": self.examples,
            "vectors": self.vectors,
            "self_labelled": self.self_labelled,
            "replies": dict(self.replies),
            "entity_kinds": self.entity_kinds,
            **_stored_fields(self.tagger, "tagger."),
            **_stored_fields(self.traffic, "traffic."),
        }
        try:
            with replacing(Path(folder), self.encoder.kind) as (scratch, manifest):
                parts |= self.encoder.save(scratch)
                arrays = {name: a for name, a in parts.items() if isinstance(a, np.ndarray)}
                manifest |= {name: part for name, part in parts.items() if name not in arrays}
                save_file({n: np.ascontiguousarray(a) for n, a in arrays.items()}, scratch / HEAD)
        except (OSError, SafetensorError) as error:
            raise TenshotError(
                f"The model could not be saved in “{folder}”; "
                "free some disk space, or choose a folder that you may write to."
            ) from error

    @cached_property
    def scorer(self) -> Scorer:
        parts = self.encoder, self.head, self.calibration, self.examples, self.vectors
        return Scorer(*parts, self.recipe, self.entity_kinds)

    @cached_property
    def entity_finder(self) -> EntityFinder:
        known = self.scorer.known_values
        return EntityFinder(self.recipe.annotations, known, self.tagger, self.encoder)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.scorer, self.examples)

    def _with(self, **changes: Any) -> Self:
        """Return a copy that shares the cached parts, which must not depend on the changes."""
        changed = copy(self)
        vars(changed).update(changes)
        return changed

    def __repr__(self) -> str:
        return f"<Classifier of {len(self.intents)} intents from {len(self.examples)} examples>"


def load_classifier(
    folder: Path, restore_encoder: Callable[[Path, dict[str, Any]], TextEncoder]
) -> Classifier:
    """Return the saved model. `restore_encoder` is given the folder and all that is stored there."""
    manifest = read_manifest(folder)
    try:
        stored: dict[str, Any] = manifest | load_file(folder / HEAD)
        recipe = Recipe.from_dict(manifest["recipe"])
        if "traffic.labels" in stored:
            stored["traffic.labels"] = [Label(*row) for row in stored["traffic.labels"]]
        head = LinearHead if manifest["kind"] == "student" else HEADS[recipe.head]
        classifier = Classifier(
            restore_encoder(folder, stored),
            _from_stored(head, stored),
            Calibration.from_dict(manifest["calibration"]),
            [Example(*row) for row in manifest["examples"]],
            stored["vectors"],
            recipe,
            manifest.get("self_labelled", 0),  # from version 3 on
            dict(manifest.get("replies", {})),  # from version 5 on
            _from_stored(SpanTagger, stored, "tagger.") if "tagger.weights" in stored else None,
            _from_stored(TrafficHead, stored, "traffic.") if "traffic.labels" in stored else None,
            manifest.get("entity_kinds", ()),  # from version 7 on
        )
        classifier.predict("Do the parts fit together?")
    except (TenshotError, ImportError):
        raise
    except Exception as error:  # the manifest has no checksum, so anything may be wrong in it
        raise damaged(folder, "its parts do not fit together") from error
    return classifier


def _stored_fields(part: Any, prefix: str = "") -> dict[str, Any]:
    """Return the fields of a dataclass, or nothing for None, under their stored keys."""
    names = [field.name for field in fields(part)] if part else []
    return {prefix + STORED_KEYS.get(name, name): getattr(part, name) for name in names}


def _from_stored(kind: Any, stored: dict[str, Any], prefix: str = "") -> Any:
    return kind(*(stored[prefix + STORED_KEYS.get(f.name, f.name)] for f in fields(kind)))
