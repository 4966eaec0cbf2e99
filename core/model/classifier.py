"""A model: an encoder, a head, and the examples it learned from. Every interface answers through it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property, partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ..errors import TenshotError
from ..examples.example import OUT_OF_SCOPE, Example, intents_of
from ..progress import Report, blocks, silent
from ..recipe import Recipe
from ..text.segments import shipped_segmenter
from ..threads import one_numpy_thread
from ..vectors import Encode, Vectors
from .calibration import Calibration, Clusters
from .encoders import TextEncoder, can_round
from .entity_finder import EntityFinder
from .exact_matches import ExactMatches
from .folder import HEAD, damaged, read_manifest, replacing
from .head import HEADS, Head, LinearHead
from .judgement import Judgement, close_calls
from .prediction import Neighbour, Prediction, nearest_examples
from .requests import Candidate, Verdict, candidates_of, choose, courtesy_intents
from .span_tagger import SpanTagger
from .spelling import Speller, speller_for
from .tokens import with_case_of

EXACT_CONFIDENCE = 0.99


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

    def with_replies(self, replies: Mapping[str, str]) -> Self:
        """The same model with these replies, by intent. They need no training."""
        known = {*self.intents, OUT_OF_SCOPE}
        return replace(self, replies={i: text for i, text in replies.items() if i in known})

    def predict(self, texts: str | Sequence[str], report: Report = silent) -> list[Prediction]:
        """One answer per text, in order."""
        return list(self.predict_lazily([texts] if isinstance(texts, str) else list(texts), report))

    def predict_lazily(self, texts: Sequence[str], report: Report = silent) -> Iterator[Prediction]:
        """Like `predict`, for more answers than are worth holding in memory."""
        strictness, cuts = self.recipe.strictness, self.encoder.tokens.cuts
        for block in blocks(texts, report, "Predicting"):
            _, confidences, trust, parts = self.judge(block)
            rows = zip(block, confidences.tolist(), trust.tolist(), parts, strict=True)
            answers = []
            for text, shares, sure, own in rows:
                is_cut = cuts(text[slice(*own.main)])
                answers.append(
                    Prediction(
                        text, self.intents, shares, sure, strictness, is_cut, own, self.replies
                    )
                )
            yield from self.entity_finder.add_to(answers) if self.recipe.annotations else answers

    def judge(self, texts: Sequence[str]) -> Judgement:
        """The answers to one block of messages. Each part that may be a request is judged.

        An encoder that can reads in int8, and again in float32 where that could tip an answer.
        """
        with one_numpy_thread:
            plans = [
                # An example typed again is not taken apart.
                candidates_of(text, [] if self._exact_matches.intents_for(text) else segments)
                for text, segments in zip(texts, shipped_segmenter().split(texts), strict=True)
            ]
            judged = self._judge_plans(plans, self._quick_encode or self.encoder.encode)
            if self._quick_encode and (close := close_calls(judged, self.recipe.strictness)):
                again = self._judge_plans([plans[row] for row in close], self.encoder.encode)
                judged.put(close, again)
        return judged

    def judge_all(self, texts: Sequence[str], report: Report, task: str) -> Judgement:
        *arrays, parts = zip(*map(self.judge, blocks(texts, report, task)), strict=True)
        vectors, confidences, trust = (np.concatenate(one, dtype=np.float32) for one in arrays)
        return Judgement(vectors, confidences, trust, list(chain.from_iterable(parts)))

    def evidence(
        self, texts: Sequence[str], encode: Encode | None = None
    ) -> tuple[Vectors, Vectors, Vectors]:
        """The vectors, the head's raw scores, and the signs of how far to trust those."""
        repaired = [self.speller.repair(text) for text in texts]
        vectors = (encode or self.encoder.encode)(list(map(with_case_of, texts, repaired)))
        # Letters that a strange word shares with the examples say nothing of its meaning.
        spelled = ["" if self.speller.is_strange(text) else text for text in repaired]
        scores, spelling = self.head.scores(spelled, vectors)
        return vectors, scores, self._clusters.signs(vectors, scores, spelling)

    def scores(self, texts: Sequence[str]) -> Vectors:
        """Raw scores, which still move when a confidence is near 1."""
        return self.evidence(texts)[1]

    def nearest(self, text: str, count: int = 5) -> list[Neighbour]:
        """The training examples closest in meaning to a text."""
        return nearest_examples(self.examples, self.vectors, self.evidence([text])[0][0], count)

    def save(self, folder: str | PathLike[str]) -> None:
        """Write it as JSON, safetensors and ONNX only."""
        parts = {one.name: getattr(self.head, one.name) for one in fields(self.head)}
        parts |= {
            "recipe": asdict(self.recipe),
            "calibration": self.calibration._asdict(),
            "examples": self.examples,
            "vectors": self.vectors,
            "self_labelled": self.self_labelled,
            "replies": dict(self.replies),
        }
        parts |= self.tagger.stored() if self.tagger else {}
        try:
            with replacing(Path(folder), self.encoder.kind) as (scratch, manifest):
                parts |= self.encoder.save(scratch)
                arrays = {
                    name: part for name, part in parts.items() if isinstance(part, np.ndarray)
                }
                manifest |= {name: part for name, part in parts.items() if name not in arrays}
                save_file({n: np.ascontiguousarray(a) for n, a in arrays.items()}, scratch / HEAD)
        except (OSError, SafetensorError) as error:
            raise TenshotError(
                f"The model could not be saved in “{folder}”; "
                "free some disk space, or choose a folder that you may write to."
            ) from error

    def _judge_plans(self, plans: list[list[Candidate]], encode: Encode) -> Judgement:
        """Each plan is one message's candidates."""
        candidates = list(chain.from_iterable(plans))
        vectors, confidences, verdicts = self._judge_candidates(candidates, encode)
        rows, trust, parts, first = [], [], [], 0
        for plan in plans:
            main, sure, own = choose(plan, verdicts[first : first + len(plan)], self._courtesies)
            rows.append(first + main)
            trust.append(sure)
            parts.append(own)
            first += len(plan)
        return Judgement(vectors[rows], confidences[rows], np.array(trust), parts)

    def _judge_candidates(
        self, candidates: list[Candidate], encode: Encode
    ) -> tuple[Vectors, Vectors, list[Verdict]]:
        """The vectors, the confidences and a verdict, of each candidate by itself."""
        vectors, scores, signs = self.evidence([one.text for one in candidates], encode)
        confidences, trust = self.calibration.apply(scores, signs, len(self.intents))
        negated = {}
        for row, candidate in enumerate(candidates):
            if (allowed := self._exact_matches.intents_for(candidate.text)) is not None:
                trust[row] = bool(allowed)
            elif self.speller.is_lookalike(candidate.text):
                trust[row] = 0
            elif candidate.segment and candidate.segment.affirmed:
                negated[row] = candidate.segment.affirmed
            if allowed:
                among = (confidences[row] + 1e-12) * [name in allowed for name in self.intents]
                confidences[row] *= 1 - EXACT_CONFIDENCE
                confidences[row] += EXACT_CONFIDENCE * among / among.sum()
        best = confidences.argmax(axis=1).tolist()
        # An intent is declined if it fits as well without the negation. So “don't cancel it” is
        # no cancellation, but “don't send me mail” still unsubscribes.
        affirmed = self.evidence(list(negated.values()), encode)[1] if negated else scores[:0]
        declined = {
            row
            for row, other in zip(negated, affirmed, strict=True)
            if other[best[row]] >= scores[row, best[row]]
            and self.intents[best[row]] not in self._courtesies
        }
        figures = zip(best, confidences.max(axis=1).tolist(), trust.tolist(), strict=True)
        verdicts = [
            Verdict(self.intents[intent], confidence, sure, row in declined)
            for row, (intent, confidence, sure) in enumerate(figures)
        ]
        return vectors, confidences, verdicts

    @cached_property
    def _quick_encode(self) -> Encode | None:
        return partial(self.encoder.encode, exact=False) if can_round(self.encoder) else None

    @cached_property
    def _courtesies(self) -> set[str]:
        return courtesy_intents(self.examples)

    @cached_property
    def intents(self) -> list[str]:
        return intents_of(self.examples)

    @cached_property
    def speller(self) -> Speller:
        return speller_for(self.recipe, self.examples, self.encoder.tokens.knows)

    @cached_property
    def entity_finder(self) -> EntityFinder:
        return EntityFinder(self.recipe.annotations, self.examples, self.tagger, self.encoder)

    @cached_property
    def _clusters(self) -> Clusters:
        return Clusters(self.examples, self.vectors)

    @cached_property
    def _exact_matches(self) -> ExactMatches:
        return ExactMatches(self.examples)

    def __repr__(self) -> str:
        return f"<Classifier of {len(self.intents)} intents from {len(self.examples)} examples>"


def load_classifier(
    folder: Path, restore_encoder: Callable[[Path, dict[str, Any]], TextEncoder]
) -> Classifier:
    """`restore_encoder` is given the folder and all that is stored there, its `kind` included."""
    manifest = read_manifest(folder)
    try:
        stored: dict[str, Any] = manifest | load_file(folder / HEAD)
        recipe = Recipe.from_dict(manifest["recipe"])
        head = LinearHead if manifest["kind"] == "student" else HEADS[recipe.head]
        classifier = Classifier(
            restore_encoder(folder, stored),
            head(**{one.name: stored[one.name] for one in fields(head)}),
            Calibration.from_dict(manifest["calibration"]),
            [Example(*row) for row in manifest["examples"]],
            stored["vectors"],
            recipe,
            manifest.get("self_labelled", 0),  # from version 3 on
            dict(manifest.get("replies", {})),  # from version 5 on
            SpanTagger.restore(stored),
        )
        classifier.predict("Do the parts fit together?")
    except (TenshotError, ImportError):
        raise
    except Exception as error:  # the manifest has no checksum, so anything may be wrong in it
        raise damaged(folder, "its parts do not fit together") from error
    return classifier
